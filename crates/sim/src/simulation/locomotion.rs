//! Taking a player along a level's links. The player keeps its speed from walk to walk. Any other move was
//! proved from rest, so the player stops first and then plays it with the prover's steering.

use glam::{Vec3, Vec3Swizzles};
use waysmith_level::{Level, Link, LinkKind, Technique, WaypointId};
use waysmith_map::{Bounds, Contents};
use waysmith_physics::{Player, Sliding, UserCommand, WaterLevel};

use super::Simulation;
use crate::ground_probe::{GroundProbe, StrideFailure};
use crate::prover::search::{self, MoveEffort};
use crate::prover::steering::{self, MovePlan, ViewTarget};
use crate::spot::{Medium, Spot};

/// A move has a time limit of its own, which does not run for a player who is held still.
const LONGEST_MOVE_SECONDS: f32 = 90.0;
/// How long a player may make no progress. It is long enough for a door that opens on touch.
const STUCK_SECONDS: f32 = 3.0;
/// A running player turns to the next waypoint from this near.
const PASSING_RADIUS: f32 = 10.0;
/// How far a sprinting player slides before standing.
const BRAKING_DISTANCE: f32 = 24.0;
/// A player who stops at a point stops this near to it.
const STOPPING_RADIUS: f32 = 2.5;

impl Simulation<'_> {
    /// A player at rest on a waypoint.
    pub fn player_on(&self, level: &Level, id: WaypointId) -> Player {
        let spot = Spot::of_waypoint(level.waypoint(id));
        if spot.medium == Medium::Ladder
            && let Some(climber) = self.world.climber_at(spot.position)
        {
            return self.after_start_up(climber);
        }
        self.after_start_up(self.world.player_at(spot.position, spot.is_low))
    }

    /// Brakes, and comes to rest on a point of the floor.
    pub fn stop_at(&mut self, player: &mut Player, point: Vec3) {
        let end = self.now + STUCK_SECONDS;
        let has_footing =
            |player: &Player| player.on_ground && player.grip.is_none() && player.water < WaterLevel::Waist;
        while self.now < end && has_footing(player) && !self.is_riding() && self.sent_by.is_none() {
            let (offset, velocity) = ((point - player.position).xy(), player.velocity.xy());
            let is_still = velocity.length() < 1.0;
            // On a conveyor or in a wind, nobody stands still.
            let drifts =
                self.world.effects(player.hull(&self.world.profile.body), player.position, Vec3::ZERO).push
                    != Vec3::ZERO;
            if (is_still && offset.length() <= STOPPING_RADIUS)
                || (drifts && offset.length() <= PASSING_RADIUS)
            {
                self.edge_onto(player, point);
                return;
            }
            // A proportional-derivative controller with a dead band, since the key is either down or up.
            let error = offset * 8.0 - velocity;
            let view = error.normalize_or_zero().extend(0.0);
            let forward = is_still || error.length() > 40.0;
            self.tick(player, UserCommand { view, forward, ..UserCommand::default() });
        }
    }

    /// Covers the last units to a point, as a player does by tapping the keys. A tight move works only from there.
    fn edge_onto(&self, player: &mut Player, point: Vec3) {
        let hull = player.hull(&self.world.profile.body);
        if (point.z - player.position.z).abs() <= STOPPING_RADIUS && self.world.fits(hull, point) {
            player.position = point;
            player.velocity = Vec3::ZERO;
        }
    }

    /// Takes a short step towards a point, if there is floor for it. Returns whether the player moved.
    pub fn step_towards(&mut self, player: &mut Player, point: Vec3) -> bool {
        let before = player.position;
        let next = before + (point - before).with_z(0.0).clamp_length_max(8.0);
        if let Some(floor) = GroundProbe::new(&self.world).spot_below(next + Vec3::Z, 8.0) {
            self.stop_at(player, floor.position);
        }
        before.distance(player.position) > STOPPING_RADIUS
    }

    /// Takes any link but a ride, or a climb for which a box must be brought. Returns whether the player got to its end.
    pub fn take_link(&mut self, player: &mut Player, level: &Level, link: &Link, sprint: bool) -> bool {
        if let Some(space) = link.resting_box().and_then(|index| self.setup.map_world.resting_space(index)) {
            return self.take_climb(player, level, link, space);
        }
        let [from, to] = [link.from, link.to].map(|end| Spot::of_waypoint(level.waypoint(end)));
        if link.kind == LinkKind::Walk && !link.scrapes && self.run_to(player, to.position, sprint) {
            return true;
        }
        self.stop_at(player, from.position);
        let world = self.world.with_modifiers(player.modifiers);
        let mut plan = MovePlan::of(link.kind, Technique { modifiers: player.modifiers, ..link.technique });
        let here = Spot { position: player.position, ..from };
        // The player is not exactly where the link was proved from, so a move may take other timing.
        if !link.kind.is_on_foot()
            && !steering::play(&world, &here, &to, &plan).arrived
            && let Some(proof) = search::any_move(&world, &here, &to, link.technique.via, MoveEffort::AllOut)
        {
            plan = MovePlan::of(proof.kind, proof.technique);
        }
        self.play(player, &to, &plan)
    }

    /// Jumps onto a box that fills `space`, and from there to the link's end. Returns whether both worked.
    pub fn take_climb(&mut self, player: &mut Player, level: &Level, link: &Link, space: Bounds) -> bool {
        let [from, to] = [link.from, link.to].map(|end| Spot::of_waypoint(level.waypoint(end)));
        let position = space.centre().with_z(space.max.z + 0.04);
        let top = Spot { position, is_low: false, medium: Medium::Ground };
        self.stop_at(player, from.position);
        self.climbed_box = Some(space);
        self.rebuild_world();
        let is_up = self.jump_from_rest(player, from, &top) && self.jump_from_rest(player, top, &to);
        self.climbed_box = None;
        self.rebuild_world();
        is_up
    }

    fn jump_from_rest(&mut self, player: &mut Player, from: Spot, to: &Spot) -> bool {
        self.stop_at(player, from.position);
        self.wait(player, 0.3);
        let here = Spot { position: player.position, ..from };
        let world = self.world.with_modifiers(player.modifiers);
        let Some(proof) = search::any_move(&world, &here, to, None, MoveEffort::AllOut) else {
            return false;
        };
        self.play(player, to, &MovePlan::of(proof.kind, proof.technique))
    }

    /// Runs at a point without stopping there, and steers against any drift to the side.
    pub(super) fn run_to(&mut self, player: &mut Player, point: Vec3, sprint: bool) -> bool {
        let speed = self.world.profile.body.run_speed;
        let mut nearest = f32::MAX;
        let mut progressed_at = self.now;
        while let offset = point - player.position
            && (offset.xy().length() > PASSING_RADIUS || !player.on_ground)
        {
            if offset.length() < nearest - 1.0 {
                nearest = offset.length();
                progressed_at = self.now;
            }
            if self.now > progressed_at + STUCK_SECONDS || self.death().is_some() || self.sent_by.is_some() {
                return false;
            }
            let wanted = offset.xy().normalize_or_zero() * 2.0 * speed.max(player.velocity.xy().length());
            let view = (wanted - player.velocity.xy()).normalize_or_zero().extend(0.0);
            let crouch = self.must_duck(player, offset);
            let occupants = self.occupants.len();
            self.tick(player, UserCommand { view, forward: true, sprint, crouch, ..UserCommand::default() });
            if self.lingers && self.occupants.len() > occupants {
                self.stop_at(player, player.position + view * 4.0);
                self.wait_until(player, LONGEST_MOVE_SECONDS, Self::is_at_rest);
                progressed_at = self.now;
            }
        }
        (point.z - player.position.z).abs() <= 2.0 * self.world.profile.server.step_height
    }

    /// Whether a gate that is on its way up or down is too low, just ahead, to pass upright.
    fn must_duck(&self, player: &Player, heading: Vec3) -> bool {
        let body = &self.world.profile.body;
        let ahead = heading.with_z(0.0).normalize_or_zero() * body.run_speed * body.crouch_seconds;
        let is_blocked = |sliding: &Sliding, crouched: bool| {
            let trace = self.world.trace_sliding(
                sliding,
                body.hull(crouched),
                player.position,
                ahead,
                Contents::BLOCKS_PLAYER,
            );
            trace.hit() || trace.started_solid
        };
        self.world.sliding().iter().any(|sliding| is_blocked(sliding, false) && !is_blocked(sliding, true))
    }

    /// Whether a link could be walked if all movers stayed where they are now.
    pub fn can_walk(&self, level: &Level, link: &Link) -> bool {
        let [from, to] = [link.from, link.to].map(|end| Spot::of_waypoint(level.waypoint(end)));
        search::walk(&self.world, &from, &to).is_some_and(|proof| proof.damage <= link.damage)
    }

    /// Plays a plan with time running. Returns whether the player arrived alive.
    fn play(&mut self, player: &mut Player, to: &Spot, plan: &MovePlan) -> bool {
        let target = ViewTarget::new(&self.world, to);
        let tick = self.world.profile.server.tick_seconds;
        player.teleports = 0;
        player.was_pushed = false;
        // The timetable of a jump or a drop that begins crouched counts from when the player is down.
        let ready_at = self.now + self.world.profile.body.crouch_seconds;
        while plan.technique.crouch && !player.crouched && player.on_ground && self.now <= ready_at {
            self.tick(player, UserCommand { crouch: true, ..UserCommand::default() });
        }
        // A player who has just landed from a crouch-jump stands up first.
        let can_stand = self.world.fits(self.world.profile.body.hull(false), player.position);
        while !plan.technique.crouch
            && can_stand
            && player.crouched
            && player.on_ground
            && self.now <= ready_at
        {
            self.tick(player, UserCommand::default());
        }
        let (mut last_position, mut moved_at) = (player.position, self.now);
        let end = self.now + LONGEST_MOVE_SECONDS;
        // The timetable goes by the time that passes for the player.
        let mut own_ticks = 0.0;
        let mut has_flown = false;
        while self.now < end && own_ticks * tick < plan.time_limit(player) + STUCK_SECONDS {
            let speed = player.modifiers.speed;
            let command = plan.command(own_ticks * tick, speed * tick, target.view(player, plan.via(player)));
            self.tick(player, command);
            own_ticks += speed;
            if player.position.distance(last_position) > PASSING_RADIUS {
                (last_position, moved_at) = (player.position, self.now);
            }
            if self.death().is_some() || self.sent_by.is_some() || self.now > moved_at + STUCK_SECONDS {
                return false;
            }
            has_flown |= !player.on_ground;
            if has_flown && plan.via(player).is_none() && self.must_brake(player, to) {
                self.stop_at(player, to.position);
                return self.death().is_none() && steering::has_reached(&self.world, player, to);
            }
            if plan.via(player).is_none() && steering::has_reached(&self.world, player, to) {
                return true;
            }
        }
        false
    }

    /// Whether a player has landed so near to a spot, with an edge just beyond, that running on would end in a fall.
    fn must_brake(&self, player: &Player, to: &Spot) -> bool {
        let offset = to.position - player.position;
        let is_near = offset.xy().length() <= 2.0 * BRAKING_DISTANCE && offset.z.abs() <= STOPPING_RADIUS;
        if !is_near || !player.on_ground || player.grip.is_some() || to.medium != Medium::Ground {
            return false;
        }
        let beyond = to.position.xy() + player.velocity.xy().normalize_or_zero() * BRAKING_DISTANCE;
        GroundProbe::new(&self.world).stride(to, beyond) == Err(StrideFailure::Edge)
    }
}
