//! One simulated player on a level's links. It opens what it can open, calls lifts, and waits for them.

use glam::Vec3;
use waysmith_level::{
    Activation, Control, DeviceId, DeviceState, Level, Link, Mechanism, Need, Place, Ride, Routes, Tag,
    WaypointId,
};
use waysmith_physics::{Player, UserCommand};
use waysmith_sim::Simulation;

/// The longest wait, in seconds, for a door, a lift, or the event queue to empty.
pub const LONGEST_WAIT: f32 = 40.0;
const AIM_SECONDS: f32 = 0.3;
const BUMP_SECONDS: f32 = 0.4;
/// A rider who ends up further than this from the link's end has not been taken there.
const RIDE_TOLERANCE: f32 = 48.0;

/// Something that a simulated player failed to do.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveFailure {
    /// For people to read. The wording may change.
    pub message: String,
    /// Where the player was.
    pub position: Vec3,
}

pub struct Walker<'a, 'b> {
    pub level: &'a Level,
    routes: &'b Routes<'a>,
    pub simulation: &'b mut Simulation<'a>,
    pub player: &'b mut Player,
    /// The waypoint that the player was last at.
    pub at: WaypointId,
    pub sprints: bool,
}

impl<'a, 'b> Walker<'a, 'b> {
    pub fn new(
        level: &'a Level,
        routes: &'b Routes<'a>,
        simulation: &'b mut Simulation<'a>,
        player: &'b mut Player,
        at: WaypointId,
    ) -> Self {
        Self { level, routes, simulation, player, at, sprints: false }
    }

    /// Fails at the player's position unless `holds`.
    pub fn ensure(&self, holds: bool, message: impl FnOnce() -> String) -> Result<(), MoveFailure> {
        if holds {
            Ok(())
        } else {
            Err(MoveFailure { message: message(), position: self.player.position.round() + 0.0 })
        }
    }

    pub fn stop(&mut self) {
        self.simulation.stop_at(self.player, self.level.waypoint(self.at).position);
    }

    pub fn is_met(&self, needs: &[Need]) -> bool {
        needs
            .iter()
            .filter_map(|need| self.level.states_needed(need))
            .all(|(device, states)| self.simulation.has_arrived(device, states))
    }

    /// Takes links in order. None of them may be a climb.
    pub fn follow(&mut self, links: &[&Link]) -> Result<(), MoveFailure> {
        for link in links {
            if self.level.waypoint(link.from).has(&Tag::Stop) {
                self.stop();
            }
            let has_arrived = match &link.ride {
                Some(ride) => self.ride(link, ride)?,
                None => {
                    self.satisfy(&link.needs)?;
                    self.simulation.take_link(self.player, self.level, link, self.sprints)
                }
            };
            self.arrive(link, has_arrived)?;
        }
        Ok(())
    }

    pub fn arrive(&mut self, link: &Link, has_arrived: bool) -> Result<(), MoveFailure> {
        self.at = link.to;
        self.ensure(has_arrived, || {
            format!("the {} from waypoint {} to {} failed", link.kind.name(), link.from.0, link.to.0)
        })
    }

    /// The route to the nearest of some waypoints, by links that are open now and need no box or lift.
    fn route_to(&self, ends: impl IntoIterator<Item = WaypointId>) -> Option<Vec<&'a Link>> {
        let is_plain = |link: &Link| !link.kind.uses_lift_or_box() && self.is_met(&link.needs);
        let paths = self.routes.shortest_paths([self.at], |link| is_plain(link).then_some(0.0));
        paths.nearest(ends).map(|end| paths.links(end))
    }

    pub fn go_to(&mut self, ends: impl IntoIterator<Item = WaypointId>) -> Result<(), MoveFailure> {
        let route = self.route_to(ends);
        self.ensure(route.is_some(), || "no open way leads on".into())?;
        self.follow(&route.unwrap_or_default())
    }

    /// Brings each device that a link needs into an acceptable state.
    pub fn satisfy(&mut self, needs: &[Need]) -> Result<(), MoveFailure> {
        for need in needs {
            if let Some((device, states)) = self.level.states_needed(need) {
                self.bring_about(device, states)?;
            }
        }
        Ok(())
    }

    /// Waits for a device if it is on its way. Otherwise goes to the nearest control for it, and comes back.
    fn bring_about(&mut self, device: DeviceId, states: &[DeviceState]) -> Result<(), MoveFailure> {
        if self.simulation.has_arrived(device, states) {
            return Ok(());
        }
        let level = self.level;
        let label = &level.devices[device.index()].label;
        let is_coming =
            |simulation: &Simulation| simulation.state(device).is_some_and(|state| states.contains(&state));
        self.stop();
        if states == [DeviceState::Gone] {
            self.break_down(label.position);
        }
        // A device that has been triggered may take a moment to start moving.
        self.simulation.wait_until(self.player, LONGEST_WAIT, |simulation| {
            is_coming(simulation) || simulation.is_at_rest()
        });
        if !is_coming(self.simulation) {
            let affects_it =
                |control: &&Control| control.effects.iter().any(|effect| effect.device == device);
            let controls = level.buttons.iter().chain(&level.triggers).filter(affects_it);
            let paths = controls
                .filter_map(|control| Some((self.route_to(control.waypoints.iter().copied())?, control)));
            if let Some((route, control)) =
                paths.min_by_key(|(route, control)| (route.len(), control.effects.len()))
            {
                let start = self.at;
                self.follow(&route)?;
                self.activate(control);
                self.simulation.wait_until(
                    self.player,
                    if route.is_empty() { 0.0 } else { LONGEST_WAIT },
                    |simulation| simulation.has_arrived(device, states),
                );
                self.go_to([start])?;
            }
        }
        let has_come = self
            .simulation
            .wait_until(self.player, LONGEST_WAIT, |simulation| simulation.has_arrived(device, states));
        self.ensure(has_come, || {
            format!("the {} at {} does not give way", label.class, Place::Position(label.position))
        })
    }

    /// Walks up to a breakable, breaks it, and comes back.
    pub fn break_down(&mut self, target: Vec3) {
        while !self.simulation.strike(self.player, target - self.simulation.eye(self.player))
            && self.simulation.step_towards(self.player, target)
        {}
        self.stop();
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
            (own.device == control.device && by != Activation::Box).then_some((by, aim.direction()))
        });
        let Some((by, view)) = tagged else { return };
        // Arriving on the waypoint has fired the trigger already.
        if by == Activation::Touch
            && matches!(
                level.devices[control.device.index()].mechanism,
                Mechanism::Trigger { .. } | Mechanism::Exit
            )
        {
            return;
        }
        self.stop();
        self.simulation.wait(self.player, AIM_SECONDS);
        // The tag's aim is from the waypoint itself, so the player looks at the same point from where it is.
        let offset = self.player.position - level.waypoint(self.at).position;
        let view = (view * control.label.position.distance(self.simulation.eye(self.player) - offset)
            - offset)
            .normalize_or(view);
        match by {
            Activation::Use => self.simulation.press_use(self.player, view),
            Activation::Shoot => self.simulation.shoot(self.player, view),
            Activation::Touch | Activation::Box => self.bump(view),
        }
        self.simulation.tick(self.player, UserCommand::default());
    }

    fn bump(&mut self, view: Vec3) {
        let end = self.simulation.seconds() + BUMP_SECONDS;
        while self.simulation.seconds() < end && self.simulation.is_at_rest() {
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

    /// Boards a lift, starts it unless a press has done so already, and returns whether it led to the link's
    /// end.
    fn ride(&mut self, link: &Link, ride: &Ride) -> Result<bool, MoveFailure> {
        let level = self.level;
        let end = level.waypoint(link.to).position;
        let is_there = |player: &Player| player.position.distance(end) <= RIDE_TOLERANCE;
        if !self.simulation.is_riding() && !is_there(self.player) {
            self.satisfy(&link.needs)?;
            self.stop();
            let controls = ride.buttons.iter().map(|it| &level.buttons[*it as usize]);
            for control in controls.chain(ride.triggers.iter().map(|it| &level.triggers[*it as usize])) {
                if self.simulation.state(ride.device) != Some(ride.to) && self.simulation.is_at_rest() {
                    self.activate(control);
                }
            }
            self.simulation.wait_until(self.player, LONGEST_WAIT, |simulation| {
                simulation.is_riding() || simulation.is_at_rest()
            });
        }
        self.simulation.wait_until(self.player, LONGEST_WAIT, |simulation| !simulation.is_riding());
        Ok(is_there(self.player))
    }
}
