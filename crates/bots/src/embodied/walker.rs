//! One simulated player on a level's links. It opens what it can open, calls lifts, and waits for them.

use waysmith_level::{
    Control, DeviceId, DeviceState, DoorRole, Level, Link, LinkKind, Need, Place, Ride, Routes, Tag,
    WaypointId,
};
use waysmith_physics::{Player, WaterLevel};
use waysmith_puzzle::describe_entity;
use waysmith_sim::{Harm, Simulation};

use super::failure::{FailureCause, MoveFailure};

/// The longest wait, in seconds, for an event queue to empty that has nothing far off in it.
pub const LONGEST_WAIT: f32 = 40.0;
/// The longest ride, and the longest wait for a mover that is on its way or for one event.
const LONGEST_TRIP: f32 = 1200.0;
/// While a door moves, the player looks this often whether there is room to pass.
const GLANCE_SECONDS: f32 = 0.2;
/// A rider who ends up further than this from the link's end has not been taken there.
const RIDE_TOLERANCE: f32 = 48.0;

/// A link that a player has got to the end of, and when.
#[derive(Clone, Copy)]
pub struct TakenLink<'a> {
    pub link: &'a Link,
    pub seconds: f32,
    /// The index of the box that the player brought along.
    pub brings: Option<usize>,
}

pub struct Walker<'a, 'b> {
    pub level: &'a Level,
    pub routes: &'b Routes<'a>,
    pub simulation: &'b mut Simulation<'a>,
    pub player: &'b mut Player,
    /// The waypoint that the player was last at.
    pub at: WaypointId,
    /// The player sprints, and has no time for second attempts.
    pub is_racing: bool,
    /// The player is on the way back from a teleport.
    is_coming_back: bool,
    pub taken: Vec<TakenLink<'a>>,
    /// The index of a box that the player pushes along.
    pub pushed_box: Option<usize>,
}

impl<'a, 'b> Walker<'a, 'b> {
    pub fn new(
        level: &'a Level,
        routes: &'b Routes<'a>,
        simulation: &'b mut Simulation<'a>,
        player: &'b mut Player,
        at: WaypointId,
    ) -> Self {
        Self {
            level,
            routes,
            simulation,
            player,
            at,
            is_racing: false,
            is_coming_back: false,
            taken: Vec::new(),
            pushed_box: None,
        }
    }

    /// Fails at the player's position if a player has died, or unless `holds`.
    pub fn ensure(&self, holds: bool, message: impl FnOnce() -> String) -> Result<(), MoveFailure> {
        let (cause, message) = match self.simulation.death() {
            Some(harm) => (FailureCause::Death(harm), self.describe_death(harm)),
            None if holds => return Ok(()),
            None => (FailureCause::Mismatch, message()),
        };
        Err(MoveFailure { message, position: self.player.position.round() + 0.0, cause, link: None })
    }

    fn describe_death(&self, harm: Harm) -> String {
        match harm {
            Harm::Hazard => "the player dies in a hazard".into(),
            Harm::Fall => "the player dies of a fall".into(),
            Harm::Drowning => "the player drowns".into(),
            Harm::Crushing(device) => format!(
                "the player is crushed by {}",
                describe_entity(&self.level.devices[device.index()].label)
            ),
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

    /// Waits until `is_done`, or until that is no longer to be expected. Returns whether it is done.
    pub fn wait_for(&mut self, is_done: impl Fn(&Simulation) -> bool) -> bool {
        // A queue that never empties always has something in it, so only a few events that are far off count.
        const MAX_LONG_DELAYS: usize = 3;
        const LONG_DELAY: f32 = 5.0;
        let is_over = |simulation: &Simulation| is_done(simulation) || simulation.is_at_rest();
        let mut seconds = LONGEST_WAIT;
        for _ in 0..=MAX_LONG_DELAYS {
            if self.simulation.wait_until(self.player, seconds, is_over) {
                break;
            }
            let last_event = self.simulation.seconds_to_last_event();
            if last_event < LONG_DELAY {
                break;
            }
            seconds = last_event.min(LONGEST_TRIP) + LONG_DELAY;
        }
        is_done(self.simulation)
    }

    /// Takes links in order, with one attempt at each.
    pub fn take_links(&mut self, links: &[&'a Link]) -> Result<(), MoveFailure> {
        let mut rest = links;
        while let Some((link, after)) = rest.split_first() {
            // In a race for a lift, the straight way may be the only one that is in time.
            if let Some(aboard) =
                rest.iter().position(|it| self.is_racing && self.place_on_departed(it).is_some())
                && self.chase_lift(rest[aboard])
            {
                self.arrive(rest[aboard], true)?;
                rest = &rest[aboard + 1..];
                continue;
            }
            rest = after;
            self.catch_breath();
            self.take_link(link)
                .map_err(|failure| MoveFailure { link: Some([link.from, link.to]), ..failure })?;
        }
        Ok(())
    }

    pub fn take_link(&mut self, link: &'a Link) -> Result<(), MoveFailure> {
        if let Some(teleport) = link.sent_by() {
            return self.be_sent(link, teleport);
        }
        if let Some(teleport) = self.simulation.sent_by() {
            self.come_back_from(teleport)?;
        }
        if self.chase_lift(link) {
            return self.arrive(link, true);
        }
        let is_in_danger = self.simulation.vitals().is_exposed();
        if self.level.waypoint(link.from).has(&Tag::Stop) && !is_in_danger {
            self.stop();
        }
        if let Some(ride) = &link.ride {
            let has_arrived = self.ride(link, ride)?;
            return self.arrive(link, has_arrived);
        }
        self.satisfy(link)?;
        // Under water, a sprint would use up the suit's air.
        let sprints = self.is_racing
            || ((link.damage > 0 || self.simulation.has_deadline())
                && link.kind == LinkKind::Walk
                && self.player.water < WaterLevel::Eyes);
        let has_arrived = self.simulation.take_link(self.player, self.level, link, sprints);
        // A trigger on the way may set a teleport off before the player is at the link's end.
        let leads_on =
            |teleport| self.routes.outgoing(link.to).iter().any(|next| next.sent_by() == Some(teleport));
        self.arrive(link, self.simulation.sent_by().map_or(has_arrived, leads_on))
    }

    /// Returns to the route after a teleport that the plan has no step for, as it leads to the same area.
    fn come_back_from(&mut self, teleport: DeviceId) -> Result<(), MoveFailure> {
        let start = self.at;
        let sent = self.routes.outgoing(start).iter().find(|link| link.sent_by() == Some(teleport));
        let Some(sent) = sent.filter(|_| !self.is_coming_back) else {
            return self.ensure(false, || "an output teleports the player off the route".into());
        };
        self.be_sent(sent, teleport)?;
        self.is_coming_back = true;
        let result = self.go_to([start]);
        self.is_coming_back = false;
        result?;
        self.ensure(self.simulation.sent_by().is_none(), || {
            "an output teleports the player back again".into()
        })
    }

    /// Sets a teleport off from the current waypoint, unless that has been done, and goes on from where it leads.
    fn be_sent(&mut self, link: &'a Link, teleport: DeviceId) -> Result<(), MoveFailure> {
        let level = self.level;
        let is_sent = |simulation: &Simulation| simulation.sent_by() == Some(teleport);
        for control in level.buttons.iter().chain(&level.triggers) {
            if control.waypoints.contains(&self.at)
                && control.effects.iter().any(|effect| effect.device == teleport)
                && !self.wait_for(is_sent)
            {
                self.activate(control);
            }
        }
        let has_arrived =
            self.wait_for(is_sent) && self.simulation.land(self.player, level.waypoint(link.to).position);
        self.arrive(link, has_arrived)
    }

    pub fn arrive(&mut self, link: &'a Link, has_arrived: bool) -> Result<(), MoveFailure> {
        self.at = link.to;
        let words = || {
            format!("the {} to {} fails", link.kind.name(), Place::Position(self.level.ends(link).1.round()))
        };
        if let Err(mut failure) = self.ensure(has_arrived, words) {
            if failure.cause == FailureCause::Mismatch {
                failure.cause = FailureCause::Move;
            }
            return Err(MoveFailure { link: Some([link.from, link.to]), ..failure });
        }
        let brings = self.simulation.carried_box().or(self.pushed_box);
        self.taken.push(TakenLink { link, seconds: self.simulation.seconds(), brings });
        Ok(())
    }

    /// The route to the nearest of some waypoints, by links that are open now and need no box or lift.
    fn route_to(&self, ends: impl IntoIterator<Item = WaypointId>) -> Option<Vec<&'a Link>> {
        self.route_where(ends, |_| true)
    }

    pub fn route_where(
        &self,
        ends: impl IntoIterator<Item = WaypointId>,
        is_usable: impl Fn(&Link) -> bool,
    ) -> Option<Vec<&'a Link>> {
        let is_plain =
            |link: &Link| is_usable(link) && !link.kind.uses_lift_or_box() && self.is_met(&link.needs);
        let paths =
            self.routes.shortest_paths([self.at], |link| is_plain(link).then_some(link.detour_worth()));
        paths.nearest(ends).map(|end| paths.links(end))
    }

    pub fn go_to(&mut self, ends: impl IntoIterator<Item = WaypointId>) -> Result<(), MoveFailure> {
        let route = self.route_to(ends);
        self.ensure(route.is_some(), || "no open way leads on".into())?;
        self.follow(&route.unwrap_or_default())
    }

    /// Brings each device that a link needs into an acceptable state.
    pub fn satisfy(&mut self, link: &Link) -> Result<(), MoveFailure> {
        for need in &self.level.needs_beforehand(link) {
            if let Some((device, states)) = self.level.states_needed(need) {
                self.bring_about(link, device, states)?;
            }
        }
        Ok(())
    }

    /// A door need not be at the end of its travel to let a player through. A lift that is on its way is waited for,
    /// since the way onto it leads under it.
    fn gives_way(&self, link: &Link, device: DeviceId, states: &[DeviceState]) -> bool {
        let is_coming_lift = || {
            self.simulation.state(device).is_some_and(|state| states.contains(&state))
                && self
                    .level
                    .doors
                    .iter()
                    .any(|door| door.device == device && door.role == Some(DoorRole::Lift))
        };
        self.simulation.has_arrived(device, states)
            || (link.kind.is_on_foot()
                && self.simulation.is_moving(device)
                && !is_coming_lift()
                && self.simulation.can_walk(self.level, link))
    }

    /// Waits for a device if it is on its way. Otherwise goes to the nearest control for it, and comes back.
    fn bring_about(
        &mut self,
        link: &Link,
        device: DeviceId,
        states: &[DeviceState],
    ) -> Result<(), MoveFailure> {
        if self.gives_way(link, device, states) {
            return Ok(());
        }
        let level = self.level;
        let label = &level.devices[device.index()].label;
        let is_coming =
            |simulation: &Simulation| simulation.state(device).is_some_and(|state| states.contains(&state));
        self.stop();
        if states == [DeviceState::Gone] {
            self.break_down(device);
        }
        let opens_by_hand = level.triggers.iter().any(|control| control.device == device)
            && !self.simulation.is_moving(device);
        // A device that has been triggered may take a moment to start moving.
        if opens_by_hand || !self.wait_for(is_coming) {
            self.use_control_for(link, device, states)?;
        }
        self.wait_for(|simulation| is_coming(simulation) || simulation.is_moving(device));
        self.watch(link, device, states);
        self.ensure(self.gives_way(link, device, states), || {
            format!("{} does not give way", describe_entity(label))
        })
    }

    /// Waits while a device moves, until it gives way.
    fn watch(&mut self, link: &Link, device: DeviceId, states: &[DeviceState]) {
        let has_arrived = |simulation: &Simulation| simulation.has_arrived(device, states);
        let end = self.simulation.seconds() + LONGEST_TRIP;
        while !self.simulation.wait_until(self.player, GLANCE_SECONDS, has_arrived) {
            let may_come = self.simulation.is_moving(device) && self.simulation.death().is_none();
            if !may_come || self.simulation.seconds() > end || self.gives_way(link, device, states) {
                return;
            }
        }
    }

    fn use_control_for(
        &mut self,
        link: &Link,
        device: DeviceId,
        states: &[DeviceState],
    ) -> Result<(), MoveFailure> {
        if self.simulation.state(device).is_some_and(|state| states.contains(&state)) {
            return Ok(());
        }
        let level = self.level;
        let affects_it = |control: &&Control| control.effects.iter().any(|effect| effect.device == device);
        let controls = level.buttons.iter().chain(&level.triggers).filter(affects_it);
        let paths =
            controls.filter_map(|control| Some((self.route_to(control.waypoints.iter().copied())?, control)));
        let Some((route, control)) =
            paths.min_by_key(|(route, control)| (route.len(), control.effects.len()))
        else {
            return Ok(());
        };
        let start = self.at;
        self.follow(&route)?;
        self.activate(control);
        if !route.is_empty() {
            self.watch(link, device, states);
        }
        self.go_to([start])
    }

    /// Boards a lift, starts it unless a press has done so already, and returns whether it led to the link's
    /// end.
    fn ride(&mut self, link: &Link, ride: &Ride) -> Result<bool, MoveFailure> {
        let level = self.level;
        let end = level.waypoint(link.to).position;
        let is_there = |player: &Player| player.position.distance(end) <= RIDE_TOLERANCE;
        if !self.simulation.is_riding() && !is_there(self.player) {
            self.satisfy(link)?;
            self.stop();
            let controls = ride.buttons.iter().map(|it| &level.buttons[*it as usize]);
            for control in controls.chain(ride.triggers.iter().map(|it| &level.triggers[*it as usize])) {
                if self.simulation.state(ride.device) != Some(ride.to)
                    && !self.wait_for(|it| it.is_moving(ride.device))
                {
                    self.activate(control);
                }
            }
            self.wait_for(|simulation| simulation.is_riding());
        }
        self.simulation.wait_until(self.player, LONGEST_TRIP, |simulation| !simulation.is_riding());
        Ok(is_there(self.player))
    }
}
