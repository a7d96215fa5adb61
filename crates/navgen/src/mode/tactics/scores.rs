//! How good each waypoint is as a spot of one kind, in one team's fight for one objective.

use std::ops::Range;

use waysmith_level::{Objective, ObjectiveKind, SpotKind, WaypointId};

use super::Terrain;
use super::approach::Approach;

/// A sentry gun shoots this far.
const SENTRY_RANGE: f32 = 1100.0;
/// What is this far from the objective counts half as much as what is at it.
const HALF_WEIGHT_DISTANCE: f32 = 1200.0;
/// The objective itself counts as much as this many waypoints of the shortest route.
const OBJECTIVE_WEIGHT: f32 = 3.0;
/// How far behind the front an exit lies, along the team's way.
const EXIT_SETBACK: Range<f32> = 300.0..1500.0;
/// An exit saves too little if it is nearer to the spawn than this.
const MIN_TELEPORT_DISTANCE: f32 = 900.0;

pub struct Candidate {
    pub waypoint: WaypointId,
    pub score: f32,
    /// The waypoints that are worth watching from it, each with its weight.
    pub watched: Vec<(WaypointId, f32)>,
}

pub struct Fight<'a> {
    pub terrain: &'a Terrain<'a>,
    pub objective: &'a Objective,
    pub team: u8,
    pub own: Approach<'a>,
    pub enemy: Approach<'a>,
}

impl Fight<'_> {
    /// Whether the team holds the objective, or may come to.
    pub fn defends(&self) -> bool {
        self.objective.owner == Some(self.team) || self.objective.teams.len() == 2
    }

    pub fn candidates(&self, kind: SpotKind) -> Vec<Candidate> {
        // The distances at which the enemy is fought, and how far from the objective the spot may be.
        let (range, max_distance) = match kind {
            SpotKind::Sentry => (160.0..SENTRY_RANGE, 1400.0),
            SpotKind::Defend => (160.0..900.0, 900.0),
            SpotKind::Sniper => (700.0..f32::MAX, 2400.0),
            SpotKind::MachineGun => (400.0..1600.0, 1600.0),
            SpotKind::TeleporterExit => return self.exits(),
            SpotKind::TeleporterEntrance => return Vec::new(),
        };
        // A flag is defended all over its team's half of the map.
        let is_anywhere = self.objective.kind == ObjectiveKind::Flag && kind != SpotKind::Defend;
        let is_in_reach = |id: &WaypointId| is_anywhere || self.distance_to_objective(*id) <= max_distance;
        let suits = |id: &WaypointId| kind != SpotKind::Sentry || self.terrain.can_build(*id);
        let places = self.terrain.routes.ids().filter(is_in_reach).filter(suits);
        places.filter_map(|id| self.firing_position(kind, id, &range)).collect()
    }

    fn distance_to_objective(&self, id: WaypointId) -> f32 {
        self.terrain.position(id).distance(self.terrain.position(self.objective.waypoints[0]))
    }

    /// How much it matters to have the enemy under fire at a waypoint.
    fn threat(&self, id: WaypointId) -> f32 {
        let at_objective = if id == self.objective.waypoints[0] { OBJECTIVE_WEIGHT } else { 0.0 };
        let traffic = self.enemy.traffic[id.index()] + at_objective;
        if traffic == 0.0 || self.objective.kind == ObjectiveKind::Flag {
            return traffic;
        }
        traffic / (1.0 + self.distance_to_objective(id) / HALF_WEIGHT_DISTANCE)
    }

    /// Whether the team gets to a waypoint without going far past the front.
    fn is_on_own_side(&self, id: WaypointId) -> bool {
        let Some(own) = self.own.paths.cost(id) else { return false };
        let is_first = self.enemy.paths.cost(id).is_none_or(|enemy| own <= enemy);
        if self.objective.kind == ObjectiveKind::Flag {
            return is_first;
        }
        // Those who hold it from the start have time to go forward.
        let is_holder = self.objective.owner == Some(self.team);
        let beyond = if is_holder { SENTRY_RANGE } else { 0.0 };
        self.own.paths.cost(self.objective.waypoints[0]).is_some_and(|front| own <= front + beyond)
            || (is_first && self.defends())
    }

    fn firing_position(&self, kind: SpotKind, id: WaypointId, range: &Range<f32>) -> Option<Candidate> {
        let cover = f32::from(self.terrain.cover[id.index()].filter(|_| self.is_on_own_side(id))?);
        let position = self.terrain.position(id);
        let (mut watched, mut gain, mut risk) = (Vec::new(), 0.0, 0.0);
        for &other in &self.terrain.seen[id.index()] {
            let (threat, line) = (self.threat(other), position - self.terrain.position(other));
            if threat == 0.0 {
                continue;
            }
            if range.contains(&line.length()) {
                watched.push((other, threat));
                gain += threat * (1.0 + (line.z / 256.0).clamp(-0.5, 1.0));
            } else {
                risk += threat;
            }
        }
        // In the enemy's way, a sentry or a sniper is the first thing that is run into.
        let in_the_way = 1.0 + self.enemy.traffic[id.index()] / 2.0;
        let shelter = if kind == SpotKind::Defend { 1.0 + cover / 4.0 } else { 1.0 + cover / 2.0 };
        let supply = if kind == SpotKind::Sentry { self.terrain.supply(id) } else { 1.0 };
        let score = gain * shelter * supply / (1.0 + risk).sqrt() / in_the_way;
        (!watched.is_empty()).then_some(Candidate { waypoint: id, score, watched })
    }

    /// Places beside the team's own way, a little behind the front, and hidden from the enemy's.
    fn exits(&self) -> Vec<Candidate> {
        let terrain = self.terrain;
        let on_own_way = terrain.routes.ids().filter(|id| self.own.traffic[id.index()] > 0.0);
        let is_held =
            |id: &WaypointId| self.objective.kind != ObjectiveKind::Flag || self.is_on_own_side(*id);
        let to_objective = self.own.paths.cost(self.objective.waypoints[0]).unwrap_or(0.0);
        let costs = on_own_way.filter(is_held).filter_map(|id| self.own.paths.cost(id));
        let front = costs.fold(0.0, f32::max).min(to_objective);
        let candidate = |id: WaypointId| {
            let cost = self.own.paths.cost(id).filter(|cost| EXIT_SETBACK.contains(&(front - cost)))?;
            let seen = &terrain.seen[id.index()];
            let leads_on = |other: &&WaypointId| {
                self.own.traffic[other.index()] > 0.0
                    && self.own.paths.cost(**other) > Some(cost)
                    && terrain.position(**other).distance(terrain.position(id)) <= 512.0
            };
            let watched =
                Vec::from_iter(seen.iter().filter(leads_on).map(|it| (*it, self.own.traffic[it.index()])));
            let is_beyond_front = |other: &&WaypointId| self.own.paths.cost(**other) >= Some(front);
            let exposure: f32 = seen.iter().filter(is_beyond_front).map(|other| self.threat(*other)).sum();
            let cover = f32::from(terrain.cover[id.index()]?);
            let score = (1.0 + cover) * terrain.supply(id) * cost
                / (1.0 + exposure)
                / (1.0 + self.own.traffic[id.index()]);
            (cost >= MIN_TELEPORT_DISTANCE.min(front / 2.0)).then_some(Candidate {
                waypoint: id,
                score,
                watched,
            })
        };
        terrain.routes.ids().filter(|id| terrain.can_build(*id)).filter_map(candidate).collect()
    }
}
