//! Trying a stretch of a route again, as a player does who has saved the game: from rest, with more health, or at
//! another moment. Only the attempt that works counts.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec2, Vec3};
use waysmith_level::{Control, DeviceId, Level, Link, Tag, WaypointId};
use waysmith_physics::{Player, UserCommand};
use waysmith_sim::{Harm, PlaceAboard, Simulation};

use super::failure::{FailureCause, MoveFailure};
use super::walker::{LONGEST_WAIT, Walker};

/// While something moves, a stretch is tried at intervals of this many seconds, so many times.
const RETRY_INTERVAL: f32 = 0.25;
const RETRIES: u8 = 40;
const MAX_PICKUPS_FETCHED: usize = 8;
const MAX_MODIFIERS_FETCHED: usize = 8;
const RUN_UP_SECONDS: [f32; 3] = [0.1, 0.2, 0.5];
/// In units.
const LONG_RUN_UP: f32 = 96.0;
const STANDING_UP_SECONDS: f32 = 1.0;
const LONGEST_FLIGHT: f32 = 5.0;

pub struct SavedGame<'a> {
    simulation: Simulation<'a>,
    player: Player,
    at: WaypointId,
    links_taken: usize,
}

/// Whether the waypoint between two links is no place to wait: it hurts, or a mover may come.
fn is_in_danger(level: &Level, before: &Link, after: &Link) -> bool {
    let devices =
        |link: &Link| Vec::from_iter(link.needs.iter().filter_map(|need| Some(level.states_needed(need)?.0)));
    (before.damage > 0 && after.damage > 0)
        || devices(before).iter().any(|device| devices(after).contains(device))
}

impl<'a> Walker<'a, '_> {
    /// Takes links in order. None of them may be a climb for which a box must be brought.
    pub fn follow(&mut self, links: &[&'a Link]) -> Result<(), MoveFailure> {
        if self.is_racing {
            return self.take_links(links);
        }
        let level = self.level;
        for stretch in links.chunk_by(|before, after| is_in_danger(level, before, after)) {
            self.follow_stretch(stretch)?;
        }
        Ok(())
    }

    fn follow_stretch(&mut self, links: &[&'a Link]) -> Result<(), MoveFailure> {
        let start = self.save();
        let Err(failure) = self.take_links(links) else { return Ok(()) };
        if failure.cause == FailureCause::Mismatch {
            return Err(failure);
        }
        let (end, taken) = (self.save(), self.taken.clone());
        self.load(&start);
        self.prepare();
        if !self.simulation.vitals().is_exposed() {
            self.simulation.wait(self.player, STANDING_UP_SECONDS);
        }
        let prepared = self.save();
        let retries = if self.simulation.is_at_rest() { 1 } else { RETRIES };
        for retry in 0..retries {
            self.simulation.wait(self.player, f32::from(retry) * RETRY_INTERVAL);
            match self.take_links(links) {
                Ok(()) => return Ok(()),
                Err(again) if again.cause == FailureCause::Mismatch => break,
                Err(_) => self.load(&prepared),
            }
        }
        if self.retry_with_other_modifiers(links, &prepared) {
            return Ok(());
        }
        self.taken = taken;
        self.load(&end);
        Err(failure)
    }

    /// The end of a link, if that is on a lift which has left, and the lift is still moving or the player is on it.
    pub(super) fn place_on_departed(&self, link: &Link) -> Option<PlaceAboard> {
        let (from, to) = self.level.ends(link);
        let mut needs = link
            .needs
            .iter()
            .filter(|_| link.ride.is_none())
            .filter_map(|need| self.level.states_needed(need));
        needs.find_map(|(lift, states)| {
            let is_aboard = self.simulation.place_on_departed(lift, states, from).is_some();
            self.simulation
                .place_on_departed(lift, states, to)
                .filter(|_| is_aboard || self.simulation.is_moving(lift))
        })
    }

    /// Gets to the end of such a link, if the player still can.
    pub(super) fn chase_lift(&mut self, link: &Link) -> bool {
        let Some(place) = self.place_on_departed(link) else { return false };
        let start = self.save();
        [false, true].into_iter().any(|jumps| {
            let is_there = self.simulation.chase(self.player, place, jumps);
            if !is_there {
                self.load(&start);
            }
            is_there
        })
    }

    /// Waits for the map to come to rest, unless that costs health or air. A player who would be blown up meanwhile
    /// steps back, and returns afterwards.
    pub fn wait_in_safety(&mut self) {
        const RETREATS: [f32; 3] = [192.0, 384.0, 768.0];
        let start = (!self.simulation.is_at_rest()).then(|| self.save());
        self.wait_for(|simulation| simulation.vitals().is_exposed());
        let Some(start) = start.filter(|_| self.simulation.death() == Some(Harm::Hazard)) else { return };
        let end = self.save();
        for distance in RETREATS {
            self.load(&start);
            if self.wait_at_a_distance(distance).is_some() {
                return;
            }
        }
        self.load(&end);
    }

    fn wait_at_a_distance(&mut self, distance: f32) -> Option<()> {
        let (level, start, feet) = (self.level, self.at, self.player.position);
        let far = self.routes.ids().filter(|id| level.waypoint(*id).position.distance(feet) >= distance);
        self.take_links(&self.safe_route_to(far.collect())?).ok()?;
        self.stop();
        self.wait_for(|_| false);
        self.take_links(&self.safe_route_to(vec![start])?).ok()?;
        self.stop();
        self.simulation.death().is_none().then_some(())
    }

    /// Tries jumps and steps off the edge in all directions, for an exit in mid-air. Returns whether it has fired.
    pub fn leap_into(&mut self, exit: DeviceId, position: Vec3) -> bool {
        let has_fired = |simulation: &Simulation| simulation.has_fired(exit);
        let start = self.save();
        let headings = (0..8u8).map(|eighth| Vec2::from_angle(f32::from(eighth) * FRAC_PI_4).extend(0.0));
        let steps_off = headings.flat_map(|view| RUN_UP_SECONDS.map(|seconds| (view, seconds)));
        let leaps = steps_off.flat_map(|(view, seconds)| [false, true].map(|jump| (view, seconds, jump)));
        for (view, seconds, jump) in [(Vec3::ZERO, 0.0, true)].into_iter().chain(leaps) {
            let end = self.simulation.seconds() + seconds;
            while self.simulation.seconds() < end {
                self.simulation
                    .tick(self.player, UserCommand { view, forward: true, ..UserCommand::default() });
            }
            self.simulation.tick(self.player, UserCommand { jump, ..UserCommand::default() });
            if self.simulation.wait_until(self.player, LONGEST_FLIGHT, has_fired) {
                return true;
            }
            self.load(&start);
        }
        for jumps in [true, false] {
            self.run_and_leap(
                (position - self.player.position).with_z(0.0).normalize_or_zero(),
                jumps,
                has_fired,
            );
            if has_fired(self.simulation) {
                return true;
            }
            self.load(&start);
        }
        false
    }

    /// Backs off, and runs over the place where the player stood, until `is_done`.
    fn run_and_leap(&mut self, view: Vec3, jumps: bool, is_done: impl Fn(&Simulation) -> bool) {
        let edge = self.player.position;
        self.simulation.stop_at(self.player, edge - view * LONG_RUN_UP);
        let end = self.simulation.seconds() + LONGEST_FLIGHT;
        while self.simulation.seconds() < end && !is_done(self.simulation) {
            let jump = jumps && (self.player.position - edge).dot(view) >= 0.0;
            self.simulation.tick(
                self.player,
                UserCommand { view, forward: true, sprint: true, jump, ..UserCommand::default() },
            );
        }
    }

    /// Tries some links again after a visit to each control that changes the player's gravity, speed or keys.
    /// Returns whether that worked.
    fn retry_with_other_modifiers(&mut self, links: &[&'a Link], saved: &SavedGame<'a>) -> bool {
        let level = self.level;
        level.modifying_controls().take(MAX_MODIFIERS_FETCHED).any(|control| {
            self.load(saved);
            self.fetch_modifiers(control).is_some()
                && self.player.modifiers != saved.player.modifiers
                && self.take_links(links).is_ok()
        })
    }

    fn fetch_modifiers(&mut self, control: &Control) -> Option<()> {
        let (level, start) = (self.level, self.at);
        let is_harmless = |link: &Link| link.damage == 0;
        self.take_links(&self.route_where(control.waypoints.iter().copied(), is_harmless)?).ok()?;
        self.activate(control);
        self.wait_for(|_| false);
        let others =
            Vec::from_iter(level.modifying_controls().map(|it| it.device).filter(|it| *it != control.device));
        let keeps_them = |link: &Link| {
            link.touches.iter().all(|it| !others.contains(&level.triggers[*it as usize].device))
        };
        let back = self.route_where([start], |link| is_harmless(link) && keeps_them(link));
        self.take_links(&back.or_else(|| self.route_where([start], is_harmless))?).ok()?;
        self.stop();
        Some(())
    }

    /// Fetches the suit and the health that can be had at no risk, and rests.
    pub fn prepare(&mut self) {
        self.stop();
        if self.simulation.vitals().is_exposed() {
            return;
        }
        let survival = self.simulation.world().profile.survival.clone();
        let mut visited = Vec::new();
        while visited.len() < MAX_PICKUPS_FETCHED {
            let vitals = self.simulation.vitals();
            let is_wanted = |class: &str| {
                (!vitals.has_suit() && survival.suit.as_deref() == Some(class))
                    || (vitals.is_hurt() && survival.healing.contains_key(class))
            };
            let has_one = |id: &WaypointId| {
                self.level.waypoint(*id).tags.iter().filter_map(Tag::pickup_class).any(is_wanted)
            };
            let places = Vec::from_iter(self.routes.ids().filter(has_one).filter(|id| !visited.contains(id)));
            let Some(route) = self.safe_route_to(places) else { break };
            visited.push(route.last().map_or(self.at, |link| link.to));
            let before = self.save();
            if self.go_there_and_back(&route).is_none() {
                self.load(&before);
            }
        }
        self.simulation.wait_until(self.player, LONGEST_WAIT, |simulation| simulation.vitals().is_rested());
    }

    fn go_there_and_back(&mut self, route: &[&'a Link]) -> Option<()> {
        let start = self.at;
        self.take_links(route).ok()?;
        self.stop();
        let back = self.safe_route_to(vec![start])?;
        self.take_links(&back).ok()?;
        self.stop();
        Some(())
    }

    /// A route that costs no health and fires no trigger.
    fn safe_route_to(&self, ends: Vec<WaypointId>) -> Option<Vec<&'a Link>> {
        if ends.is_empty() {
            return None;
        }
        self.route_where(ends, |link| link.damage == 0 && link.touches.is_empty())
    }

    pub fn save(&self) -> SavedGame<'a> {
        SavedGame {
            simulation: self.simulation.clone(),
            player: *self.player,
            at: self.at,
            links_taken: self.taken.len(),
        }
    }

    pub fn load(&mut self, saved: &SavedGame<'a>) {
        *self.simulation = saved.simulation.clone();
        *self.player = saved.player;
        self.at = saved.at;
        self.taken.truncate(saved.links_taken);
    }
}
