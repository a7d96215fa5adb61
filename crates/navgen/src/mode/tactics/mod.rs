//! Tactical spots: where a team builds, defends and snipes.
//!
//! For each objective, each team's [`approach`] says where its players come along. Waypoints are given [`scores`] for
//! what they see of the enemy's approach and for their cover. The best are kept, some way apart, and a ray from the
//! height of the gun proves each one's aim.

mod approach;
mod scores;

use glam::{Vec2, Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_level::{
    Aim, Level, Objective, ObjectiveKind, RoundState, Routes, SpotKind, TacticalSpot, Tag, Waypoint,
    WaypointId, enemy_of,
};
use waysmith_map::{Bounds, Contents};
use waysmith_physics::{BaseStates, World};
use waysmith_sim::{GroundProbe, Medium, Spot};

use self::approach::Approach;
pub use self::approach::penalty;
use self::scores::{Candidate, Fight};
use crate::hints::cover_around;

/// Two spots of one kind for one objective and team are at least this far apart.
const MIN_SEPARATION: f32 = 320.0;
/// How high above the floor a sentry's barrels are.
const SENTRY_HEIGHT: f32 = 40.0;
/// How far beyond the first waypoint outside a spawn room an entrance may be, along the way.
const ENTRANCE_RANGE: f32 = 320.0;

/// Ammunition that lies this far away is worth half as much to an engineer as some that is at hand.
const SUPPLY_DISTANCE: f32 = 400.0;

/// What the search knows of the map, for all objectives.
struct Terrain<'a> {
    level: &'a Level,
    world: &'a World,
    routes: Routes<'a>,
    /// For each waypoint, those that it sees.
    seen: Vec<Vec<WaypointId>>,
    /// For each waypoint, in how many of eight directions a wall is near. `None` if it is no place to stay at.
    cover: Vec<Option<u8>>,
    no_build: Vec<Bounds>,
    ammo: Vec<Vec3>,
}

pub fn find(level: &Level, world: &World, no_build: Vec<Bounds>) -> Vec<TacticalSpot> {
    let mode = &level.mode;
    if mode.objectives.is_empty() {
        return Vec::new();
    }
    let terrain = Terrain::new(level, world, no_build);
    let mut spots = Vec::new();
    for (objective, id) in mode.objectives.iter().zip(0..).filter(|(it, _)| is_fought_over(it)) {
        for team in objective.visiting_teams() {
            let state = RoundState::after(level, &mode.events_before(Some((id, team))));
            let [own, enemy] =
                [team, enemy_of(team)].map(|it| Approach::new(&terrain.routes, level, &state, it, id));
            let fight = Fight { terrain: &terrain, objective, team, own, enemy };
            for (kind, count) in wanted_spots(&fight) {
                let found = terrain.best_apart(kind, fight.candidates(kind), count);
                spots.extend(found.into_iter().map(|(waypoint, aim, watches)| TacticalSpot {
                    kind,
                    waypoint,
                    team,
                    objective: Some(id),
                    aim,
                    watches,
                }));
            }
        }
    }
    if world.profile.has_engineers() {
        spots.extend(terrain.entrances());
    }
    spots
}

/// Nobody digs in at a cart's start, or where a team only delivers or fetches something on its own side.
fn is_fought_over(objective: &Objective) -> bool {
    objective.kind != ObjectiveKind::Cart
        && objective.visiting_teams().count() == 2
        && !objective.waypoints.is_empty()
}

/// How many spots of each kind a team gets for an objective. The numbers are those of typical hand-made packs.
fn wanted_spots(fight: &Fight) -> Vec<(SpotKind, usize)> {
    let profile = &fight.terrain.world.profile;
    let is_own_flag = fight.objective.kind == ObjectiveKind::Flag && fight.defends();
    let share = if fight.objective.teams.len() == 2 || fight.objective.kind == ObjectiveKind::Hostage {
        1
    } else {
        2
    };
    let mut wanted = vec![(SpotKind::Sniper, if is_own_flag { 4 } else { 2 })];
    if fight.defends() {
        wanted.push((SpotKind::Defend, 2 * share));
    }
    if profile.has_engineers() {
        let sentries = match (is_own_flag, fight.defends()) {
            (true, _) => 8,
            (false, true) => 2 * share,
            (false, false) => 1,
        };
        wanted.extend([
            (SpotKind::Sentry, sentries),
            (SpotKind::TeleporterExit, if is_own_flag { 0 } else { share }),
        ]);
    }
    if profile.has_machine_guns() {
        wanted.push((SpotKind::MachineGun, share));
    }
    wanted
}

impl<'a> Terrain<'a> {
    fn new(level: &'a Level, world: &'a World, mut no_build: Vec<Bounds>) -> Self {
        let mut seen = vec![Vec::new(); level.waypoints.len()];
        for (a, b) in level.sight_pairs() {
            seen[a.index()].push(b);
            seen[b.index()].push(a);
        }
        let rooms = Vec::from_iter(level.mode.spawn_rooms.iter().map(|room| Bounds::around(room.bounds)));
        let (routes, start) = (Routes::new(level), world.based_on(BaseStates::Start));
        let cover = |id: WaypointId| {
            let (waypoint, spot) = (level.waypoint(id), Spot::of_waypoint(level.waypoint(id)));
            let is_safe = spot.medium == Medium::Ground
                && !spot.is_low
                && spot.is_stable(&start)
                && !GroundProbe::new(&start).hurts(&spot);
            let is_in_the_way = waypoint.is_spawn()
                || waypoint.tags.iter().any(|tag| matches!(tag, Tag::Wait { .. }))
                || routes.outgoing(id).iter().any(|link| link.ride.is_some())
                || level.doors.iter().any(|door| door.sides.is_some_and(|sides| sides.contains(&id)))
                || rooms.iter().any(|room| is_within(room, spot.position));
            (is_safe && !is_in_the_way)
                .then(|| cover_around(world, spot.position).into_iter().map(u8::from).sum())
        };
        let cover = routes.ids().map(cover).collect();
        no_build.extend(rooms);
        let has_ammo = |it: &&Waypoint| it.tags.iter().any(|tag| matches!(tag, Tag::Ammo { .. }));
        let ammo = level.waypoints.iter().filter(has_ammo).map(|it| it.position).collect();
        Self { level, world, routes, seen, cover, no_build, ammo }
    }

    fn position(&self, id: WaypointId) -> Vec3 {
        self.level.waypoint(id).position
    }

    /// From 1 to 3: how much better a place is for an engineer because there is metal near it.
    fn supply(&self, id: WaypointId) -> f32 {
        let distance = self.ammo.iter().map(|it| it.distance(self.position(id))).fold(f32::MAX, f32::min);
        1.0 + 2.0 / (1.0 + distance / SUPPLY_DISTANCE)
    }

    fn can_build(&self, id: WaypointId) -> bool {
        self.cover[id.index()].is_some()
            && !self.no_build.iter().any(|zone| is_within(zone, self.position(id)))
    }

    /// The best candidates that are not near a better one and whose aim is proved, each with that aim and its end.
    fn best_apart(
        &self,
        kind: SpotKind,
        mut candidates: Vec<Candidate>,
        count: usize,
    ) -> Vec<(WaypointId, Aim, Vec3)> {
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut kept = Vec::<(WaypointId, Aim, Vec3)>::new();
        for candidate in candidates {
            if kept.len() == count {
                break;
            }
            let position = self.position(candidate.waypoint);
            if kept.iter().all(|(other, ..)| self.position(*other).distance(position) >= MIN_SEPARATION)
                && let Some((aim, watches)) = self.proved_aim(kind, position, &candidate.watched)
            {
                kept.push((candidate.waypoint, aim, watches));
            }
        }
        kept
    }

    /// Of the watched waypoints that a shot reaches, aims at the one that has most of the others around it in view.
    fn proved_aim(&self, kind: SpotKind, feet: Vec3, watched: &[(WaypointId, f32)]) -> Option<(Aim, Vec3)> {
        let body = &self.world.profile.body;
        let height = if kind == SpotKind::Sentry {
            SENTRY_HEIGHT
        } else {
            body.standing_eye.min(body.standing_height)
        };
        let gun = feet + Vec3::Z * height;
        let chests =
            watched.iter().map(|(id, weight)| (self.position(*id) + Vec3::Z * body.crouched_height, *weight));
        let is_hit = |(chest, _): &(Vec3, f32)| {
            !self.world.trace(Hull::POINT, gun, *chest - gun, Contents::BLOCKS_SHOTS).hit()
        };
        let in_line = Vec::from_iter(chests.filter(is_hit));
        let heading = |point: Vec3| -> Vec2 { (point - gun).xy().normalize_or_zero() };
        let in_view = |point: Vec3| -> f32 {
            in_line
                .iter()
                .map(|(other, weight)| weight * heading(point).dot(heading(*other)).max(0.0).powi(4))
                .sum()
        };
        let (watches, _) = in_line.iter().copied().max_by_key(|(chest, _)| in_view(*chest).to_bits())?;
        Some((Aim::along(watches - gun), watches))
    }

    /// An entrance just outside each spawn room, or beside the spawns of a team that has no room.
    fn entrances(&self) -> Vec<TacticalSpot> {
        let state = RoundState::after_setup(self.level);
        let mut spots = Vec::<TacticalSpot>::new();
        for team in waysmith_level::TEAMS {
            let room_of = |id: &WaypointId| {
                let mut rooms = self.level.mode.spawn_rooms.iter();
                rooms.position(|room| is_within(&Bounds::around(room.bounds), self.position(*id)))
            };
            let mut spawns = Vec::from_iter(self.level.spawns_of(team));
            spawns.sort_by_key(room_of);
            for group in spawns.chunk_by(|a, b| room_of(a) == room_of(b)) {
                let candidates = self.entrance_candidates(&state, team, group);
                for (waypoint, aim, watches) in self.best_apart(SpotKind::TeleporterEntrance, candidates, 1) {
                    let kind = SpotKind::TeleporterEntrance;
                    spots.push(TacticalSpot { kind, waypoint, team, objective: None, aim, watches });
                }
            }
        }
        spots
    }

    fn entrance_candidates(&self, state: &RoundState, team: u8, spawns: &[WaypointId]) -> Vec<Candidate> {
        let paths = self
            .routes
            .shortest_paths(spawns.iter().copied(), |link| approach::penalty(state, link, Some(team)));
        let outside = self.routes.ids().filter(|id| self.can_build(*id));
        let costs = Vec::from_iter(outside.filter_map(|id| Some((id, paths.cost(id)?))));
        let nearest = costs.iter().map(|(_, cost)| *cost).fold(f32::MAX, f32::min);
        let candidate = |&(waypoint, cost): &(WaypointId, f32)| {
            let cover = f32::from(self.cover[waypoint.index()].unwrap_or(0));
            let onwards =
                self.routes.outgoing(waypoint).iter().filter(|link| paths.cost(link.to) > Some(cost));
            Candidate {
                waypoint,
                score: 24.0 * cover - cost,
                watched: onwards.map(|link| (link.to, 1.0)).collect(),
            }
        };
        costs.iter().filter(|(_, cost)| *cost <= nearest + ENTRANCE_RANGE).map(candidate).collect()
    }
}

/// Whether a player's knees are in a box.
fn is_within(bounds: &Bounds, feet: Vec3) -> bool {
    bounds.touches(&Bounds::around([feet + Vec3::Z * 18.0]))
}
