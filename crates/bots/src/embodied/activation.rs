//! What a walker does to buttons, triggers and breakables.

use glam::Vec3;
use waysmith_level::{Activation, Control, DeviceId, DeviceState, Mechanism, Need, Tag};
use waysmith_physics::UserCommand;

use super::walker::{LONGEST_WAIT, Walker};

const AIM_SECONDS: f32 = 0.3;
/// A racing player presses a button that is this near without stopping.
const SURE_REACH: f32 = 72.0;
const BUMP_SECONDS: f32 = 0.4;

impl Walker<'_, '_> {
    /// Walks up to a breakable, breaks it, and comes back.
    pub fn break_down(&mut self, device: DeviceId) {
        let target = self.level.devices[device.index()].label.position;
        while self.simulation.state(device) != Some(DeviceState::Gone)
            && !self
                .simulation
                .strike_one_of(self.player, target - self.simulation.eye(self.player), |it| it == device)
            && self.simulation.step_towards(self.player, target)
        {}
        self.stop();
    }

    /// Like [`Self::activate`], but a player who `has_stayed` in a trigger fires it again.
    pub fn set_off(&mut self, control: &Control, has_stayed: bool) {
        if !(has_stayed && self.simulation.retrigger(self.player, control.device)) {
            self.activate(control);
        }
    }

    /// Activates a control in the way that the current waypoint's tag says. Does nothing if it has no such
    /// tag.
    pub fn activate(&mut self, control: &Control) {
        let level = self.level;
        let tagged = level.waypoint(self.at).tags.iter().find_map(|tag| {
            let (own, by, aim) = match *tag {
                Tag::Button { button, aim, .. } => (&level.buttons[button as usize], None, aim),
                Tag::SeeButton { button, aim, .. } => {
                    (&level.buttons[button as usize], Some(Activation::Shoot), aim)
                }
                Tag::Trigger { trigger, by, aim, .. } => (&level.triggers[trigger as usize], Some(by), aim),
                _ => return None,
            };
            let by = by.unwrap_or(if own.by.contains(&Activation::Use) {
                Activation::Use
            } else {
                Activation::Touch
            });
            (own.device == control.device && by != Activation::Box).then_some((by, aim.direction(), tag))
        });
        let Some((by, view, tag)) = tagged else { return };
        if matches!(tag, Tag::Trigger { from_outside: true, .. }) {
            let head = self.player.position.z + level.player.standing_height;
            let is_overhead = control.bounds.is_some_and(|[min, _]| min.z >= head - 1.0);
            return if is_overhead { self.jump_on_the_spot() } else { self.bump(view, control.device) };
        }
        // Arriving on the waypoint has fired the trigger already.
        if by == Activation::Touch
            && matches!(
                level.devices[control.device.index()].mechanism,
                Mechanism::Trigger { .. } | Mechanism::Exit
            )
        {
            return;
        }
        let is_in_passing = self.is_racing
            && by == Activation::Use
            && control.label.position.distance(self.simulation.eye(self.player)) <= SURE_REACH;
        if !is_in_passing {
            self.stop();
        }
        if self.is_racing {
            self.simulation.wait_until(self.player, LONGEST_WAIT, |it| !it.is_button_pressed(control.device));
        } else {
            self.simulation.wait(self.player, AIM_SECONDS);
        }
        // The tag's aim is from the waypoint itself, so the player looks at the same point from where it is.
        let offset = self.player.position - level.waypoint(self.at).position;
        let view = (view * control.label.position.distance(self.simulation.eye(self.player) - offset)
            - offset)
            .normalize_or(view);
        let mechanism = &level.devices[control.device.index()].mechanism;
        match by {
            Activation::Use if matches!(mechanism, Mechanism::Train { .. }) => {
                self.simulation.drive(self.player, control.device)
            }
            Activation::Use => {
                self.simulation.press_use(self.player, view);
                self.simulation.wait(self.player, mechanism.seconds_held());
            }
            Activation::Stay => self.simulation.stay_in(self.player, control.device),
            Activation::Shoot if matches!(mechanism, Mechanism::Characters { .. }) => {
                self.simulation.kill(self.player, view, control.device)
            }
            Activation::Shoot => {
                for need in tag.needs() {
                    if let Need::Break { device } = *need
                        && self.simulation.shoot_out(self.player, view, device)
                    {
                        self.simulation.wait(self.player, AIM_SECONDS);
                    }
                }
                self.simulation.shoot(self.player, view);
            }
            Activation::Touch | Activation::Box => self.bump(view, control.device),
        }
        self.simulation.tick(self.player, UserCommand::default());
    }

    fn jump_on_the_spot(&mut self) {
        self.stop();
        self.simulation.wait(self.player, AIM_SECONDS);
        self.simulation.tick(self.player, UserCommand { jump: true, ..UserCommand::default() });
        let end = self.simulation.seconds() + LONGEST_WAIT;
        while !self.player.on_ground && self.simulation.seconds() < end {
            self.simulation.tick(self.player, UserCommand::default());
        }
    }

    fn bump(&mut self, view: Vec3, device: DeviceId) {
        let end = self.simulation.seconds() + BUMP_SECONDS;
        while self.simulation.seconds() < end && !self.simulation.is_moving(device) {
            self.simulation.tick(
                self.player,
                UserCommand {
                    view: view.with_z(0.0).normalize_or_zero(),
                    forward: true,
                    ..UserCommand::default()
                },
            );
        }
        self.stop();
    }
}
