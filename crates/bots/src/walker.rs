//! One player on a level's links. It opens what it can open, calls lifts, and waits for them.

use glam::Vec3;
use waysmith_level::{
    Activation, Control, DeviceId, DeviceState, Level, Link, Mechanism, Need, Place, Ride, Routes, Tag,
    WaypointId,
};
use waysmith_physics::{Player, UserCommand};
use waysmith_sim::Simulation;

/// For a door or a lift, and for the wiring to come to rest.
pub const LONGEST_WAIT: f32 = 40.0;
const AIM_SECONDS: f32 = 0.3;
const BUMP_SECONDS: f32 = 0.4;
/// A rider who ends up further from the link's end has not been taken there.
const RIDE_LEEWAY: f32 = 48.0;

/// What a body failed at.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveFailure {
    /// Its wording may change.
    pub message: String,
    /// Where the player was.
    pub position: Vec3,
}

pub struct Walker<'a, 'b> {
    pub level: &'a Level,
    pub routes: &'b Routes<'a>,
    pub round: &'b mut Simulation<'a>,
    pub player: &'b mut Player,
    /// The waypoint that it was last at.
    pub at: WaypointId,
    pub hurries: bool,
}

impl<'a> Walker<'a, '_> {
    pub fn ensure(&self, holds: bool, message: impl FnOnce() -> String) -> Result<(), MoveFailure> {
        if holds {
            Ok(())
        } else {
            Err(MoveFailure { message: message(), position: self.player.position.round() + 0.0 })
        }
    }

    pub fn halt(&mut self) {
        self.round.stop_at(self.player, self.level.waypoint(self.at).position);
    }

    pub fn is_met(&self, needs: &[Need]) -> bool {
        needs
            .iter()
            .filter_map(|need| self.level.states_needed(need))
            .all(|(device, states)| self.round.has_arrived(device, states))
    }

    /// None of them is a climb.
    pub fn follow(&mut self, links: &[&Link]) -> Result<(), MoveFailure> {
        for link in links {
            if self.level.waypoint(link.from).has(&Tag::Stop) {
                self.halt();
            }
            let has_arrived = match &link.ride {
                Some(ride) => self.ride(link, ride)?,
                None => self
                    .meet(&link.needs)
                    .map(|()| self.round.take_link(self.player, self.level, link, self.hurries))?,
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

    /// The links to the nearest of some waypoints, by ways that are open now.
    fn way_to(&self, ends: impl IntoIterator<Item = WaypointId>) -> Option<Vec<&'a Link>> {
        let is_plain = |link: &Link| !link.kind.uses_lift_or_box() && self.is_met(&link.needs);
        let ways = self.routes.ways([self.at], |link| is_plain(link).then_some(0.0));
        ways.nearest(ends).map(|end| ways.links(end))
    }

    pub fn go_to(&mut self, ends: impl IntoIterator<Item = WaypointId>) -> Result<(), MoveFailure> {
        let way = self.way_to(ends);
        self.ensure(way.is_some(), || "no open way leads on".into())?;
        self.follow(&way.unwrap_or_default())
    }

    pub fn meet(&mut self, needs: &[Need]) -> Result<(), MoveFailure> {
        let level = self.level;
        needs
            .iter()
            .filter_map(|need| level.states_needed(need))
            .try_for_each(|(device, states)| self.bring_about(device, states))
    }

    fn bring_about(&mut self, device: DeviceId, states: &[DeviceState]) -> Result<(), MoveFailure> {
        if self.round.has_arrived(device, states) {
            return Ok(());
        }
        let (level, label) = (self.level, &self.level.devices[device.index()].label);
        let is_coming = |round: &Simulation| round.state(device).is_some_and(|state| states.contains(&state));
        self.halt();
        if states == [DeviceState::Gone] {
            self.smash(label.position);
        }
        // What has been set off may take a moment to begin.
        if !self.round.wait_until(self.player, LONGEST_WAIT, |round| is_coming(round) || round.is_at_rest())
            || !is_coming(self.round)
        {
            let works_it = |control: &&Control| control.effects.iter().any(|effect| effect.device == device);
            let controls = level.buttons.iter().chain(&level.triggers).filter(works_it);
            let ways = controls
                .filter_map(|control| Some((self.way_to(control.waypoints.iter().copied())?, control)));
            if let Some((way, control)) = ways.min_by_key(|(way, control)| (way.len(), control.effects.len()))
            {
                let home = self.at;
                self.follow(&way)?;
                self.work(control);
                self.round.wait_until(
                    self.player,
                    if way.is_empty() { 0.0 } else { LONGEST_WAIT },
                    |round| round.has_arrived(device, states),
                );
                self.go_to([home])?;
            }
        }
        let has_come =
            self.round.wait_until(self.player, LONGEST_WAIT, |round| round.has_arrived(device, states));
        self.ensure(has_come, || {
            format!("the {} at {} does not give way", label.class, Place::Position(label.position))
        })
    }

    /// It goes up to what is to be broken, and comes back.
    pub fn smash(&mut self, target: Vec3) {
        while !self.round.strike(self.player, target - self.round.eye(self.player))
            && self.round.step_towards(self.player, target)
        {}
        self.halt();
    }

    /// As the tag of its waypoint says.
    pub fn work(&mut self, control: &Control) {
        let level = self.level;
        let how = level.waypoint(self.at).tags.iter().find_map(|tag| {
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
        let Some((by, view)) = how else { return };
        // Coming here has set a trigger off.
        if by == Activation::Touch
            && matches!(
                level.devices[control.device.index()].mechanism,
                Mechanism::Trigger { .. } | Mechanism::Exit
            )
        {
            return;
        }
        self.halt();
        self.round.wait_until(self.player, AIM_SECONDS, |_| false);
        // The tag's aim is from the waypoint itself, so the player looks at the same point from where it is.
        let offset = self.player.position - level.waypoint(self.at).position;
        let view = (view * control.label.position.distance(self.round.eye(self.player) - offset) - offset)
            .normalize_or(view);
        match by {
            Activation::Use => self.round.press_use(self.player, view),
            Activation::Shoot => self.round.shoot(self.player, view),
            Activation::Touch | Activation::Box => self.bump(view),
        }
        self.round.tick(self.player, UserCommand::default());
    }

    fn bump(&mut self, view: Vec3) {
        let end = self.round.seconds() + BUMP_SECONDS;
        while self.round.seconds() < end && self.round.is_at_rest() {
            self.round.tick(
                self.player,
                UserCommand {
                    view: view.with_z(0.0).normalize_or_zero(),
                    forward: true,
                    ..UserCommand::default()
                },
            );
        }
        self.halt();
    }

    /// A press aboard has set the lift off already.
    fn ride(&mut self, link: &Link, ride: &Ride) -> Result<bool, MoveFailure> {
        let (level, end) = (self.level, self.level.waypoint(link.to).position);
        let is_there = |player: &Player| player.position.distance(end) <= RIDE_LEEWAY;
        if !self.round.is_riding() && !is_there(self.player) {
            self.meet(&link.needs)?;
            self.halt();
            let controls = ride.buttons.iter().map(|it| &level.buttons[*it as usize]);
            for control in controls.chain(ride.triggers.iter().map(|it| &level.triggers[*it as usize])) {
                if self.round.state(ride.device) != Some(ride.to) && self.round.is_at_rest() {
                    self.work(control);
                }
            }
            self.round.wait_until(self.player, LONGEST_WAIT, |round| round.is_riding() || round.is_at_rest());
        }
        self.round.wait_until(self.player, LONGEST_WAIT, |round| !round.is_riding());
        Ok(is_there(self.player))
    }
}
