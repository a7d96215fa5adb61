//! Who goes where: from each spawn to its team's objectives, and to the pickups that the level reaches from it.

use glam::Vec3;
use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use waysmith_level::{
    Level, Link, ObjectiveKind, RoundState, Routes, SpawnRoom, TEAMS, WaypointGraph, WaypointId, enemy_of,
};
use waysmith_map::Bounds;
use waysmith_physics::BaseStates;
use waysmith_sim::{GroundProbe, MapWorld, NodeFit, Spot, Tolerance};

use super::round::RoundKey;
use super::trip::{Destination, Purpose};

/// In a level with nothing to fetch, trips lead to so many places.
const MAX_PLACES: usize = 128;

type Target = (WaypointId, Purpose);

/// The trips that bots can be sent on.
pub struct Trips {
    pub(super) rounds: Vec<RoundKey>,
    pub(super) departures: Vec<Departure>,
    /// For each spawn, whether a player from there can meet an enemy. It is empty if trips start at waypoints of a graph.
    pub(super) meets_enemy: Vec<bool>,
}

/// The destinations for the bots of one start, at one moment of the round.
pub(super) struct Departure {
    pub start: Spot,
    /// The index of the spawn that it starts at, if it does.
    pub spawn: Option<usize>,
    /// An index into the rounds.
    pub round: usize,
    pub destinations: Vec<Destination>,
}

impl Trips {
    /// From each spawn to whatever the level reaches from it, by any move. So what a pack leaves out counts against it.
    pub fn from_spawns(level: &Level, map_world: &MapWorld) -> Self {
        let (routes, spawns) = (Routes::new(level), spawns_with_teams(level));
        let mut trips =
            Self { rounds: Vec::new(), departures: Vec::new(), meets_enemy: meets_enemy(&routes, &spawns) };
        let mut states = Vec::new();
        let pickups = routes.ids().filter(|id| level.waypoint(*id).is_pickup()).collect_vec();
        let places = if pickups.is_empty() && level.mode.objectives.is_empty() {
            places(level, map_world)
        } else {
            Vec::new()
        };
        for (number, &(spawn, team)) in spawns.iter().enumerate() {
            let mut unreached = Vec::from_iter(
                pickups
                    .iter()
                    .map(|id| (*id, Purpose::Pickup))
                    .chain(places.iter().map(|id| (*id, Purpose::Place))),
            );
            unreached.retain(|(id, _)| *id != spawn && !is_barred(level, *id, team));
            for (events, objectives) in objectives_by_round(level, team) {
                let key = RoundKey { events, team };
                let round = trips.rounds.iter().position(|known| *known == key).unwrap_or(trips.rounds.len());
                if round == trips.rounds.len() {
                    states.push(RoundState::after(level, &key.events));
                    trips.rounds.push(key);
                }
                let is_usable = |link: &Link| states[round].allows(link, team);
                let (is_reached, leads_back) =
                    (routes.reachable_from([spawn], is_usable), routes.leading_to([spawn], is_usable));
                // A place that is only somewhere to go is not worth a pit.
                let is_wanted = |(id, purpose): &Target| {
                    is_reached[id.index()] && (*purpose != Purpose::Place || leads_back[id.index()])
                };
                // A pickup is fetched as soon as the round has opened a way to it.
                let ends = objectives
                    .into_iter()
                    .filter(is_wanted)
                    .chain(unreached.extract_if(.., |it| is_wanted(it)));
                let destinations = ends
                    .map(|(id, purpose)| Destination { feet: level.waypoint(id).position, purpose })
                    .collect();
                trips.departures.push(Departure {
                    start: Spot::of_waypoint(level.waypoint(spawn)),
                    spawn: Some(number),
                    round,
                    destinations,
                });
            }
        }
        trips.add_deliveries(level);
        trips.departures.retain(|departure| !departure.destinations.is_empty());
        trips
    }

    /// From each flag and each hostage to where the team brings it.
    fn add_deliveries(&mut self, level: &Level) {
        let of_kind = |kind: ObjectiveKind, team: u8| {
            let own = level
                .mode
                .objectives
                .iter()
                .zip(0..)
                .filter(move |(it, _)| it.kind == kind && it.teams.contains(&team));
            own.filter_map(|(it, id)| Some((id, level.waypoint(*it.waypoints.first()?))))
        };
        let pairs = [
            (ObjectiveKind::Flag, ObjectiveKind::CaptureZone),
            (ObjectiveKind::Hostage, ObjectiveKind::RescueZone),
        ];
        for ((carried, kind), team) in itertools::iproduct!(pairs, TEAMS) {
            let Some(round) = self.rounds.iter().position(|key| key.team == Some(team)) else { continue };
            for (_, start) in of_kind(carried, team) {
                let nearest = of_kind(kind, team)
                    .min_by_key(|(_, zone)| zone.position.distance(start.position).to_bits());
                let to = nearest.map(|(id, zone)| Destination {
                    feet: zone.position,
                    purpose: Purpose::Objective { id, kind, attacks: true },
                });
                self.departures.push(Departure {
                    start: Spot::of_waypoint(start),
                    spawn: None,
                    round,
                    destinations: Vec::from_iter(to),
                });
            }
        }
    }

    /// Between the waypoints of a graph's largest strongly connected component at which a player can stay unharmed when
    /// the map starts. A bot joins the team whose spawn is nearest.
    pub fn within(graph: &WaypointGraph, level: &Level, map_world: &MapWorld) -> Self {
        let links = DiGraph::<(), ()>::from_edges(
            graph.edges.iter().map(|edge| (edge.ends[0] as u32, edge.ends[1] as u32)),
        );
        let component = kosaraju_scc(&links).into_iter().max_by_key(Vec::len).unwrap_or_default();
        let fitted = component.into_iter().sorted().filter_map(|id| {
            match map_world.fit_node(graph.nodes[id.index()].feet, Tolerance::HAND_PLACED) {
                NodeFit::Supported(spot) => Some(spot),
                NodeFit::InAir(_) | NodeFit::InSolid => None,
            }
        });
        let places = sampled(fitted.filter(|spot| is_safe(map_world, spot)).collect());
        let teams = [None, Some(TEAMS[0]), Some(TEAMS[1])];
        let departure = |start: &Spot| {
            let spawns = level.spawns().filter(|(_, team)| team.is_some());
            let nearest =
                spawns.min_by_key(|(id, _)| level.waypoint(*id).position.distance(start.position).to_bits());
            let round =
                teams.iter().position(|team| *team == nearest.and_then(|(_, team)| team)).unwrap_or(0);
            let others = places.iter().filter(|other| *other != start);
            let destinations =
                others.map(|end| Destination { feet: end.position, purpose: Purpose::Place }).collect_vec();
            (!destinations.is_empty()).then_some(Departure {
                start: *start,
                spawn: None,
                round,
                destinations,
            })
        };
        Self {
            rounds: teams.map(|team| RoundKey { events: level.mode.events_before(None), team }).into(),
            departures: places.iter().filter_map(departure).collect(),
            meets_enemy: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.departures.is_empty()
    }
}

/// Where teams matter, a spawn that is for both counts once for each.
fn spawns_with_teams(level: &Level) -> Vec<(WaypointId, Option<u8>)> {
    let teams_matter = !level.mode.objectives.is_empty()
        || level.links.iter().any(|link| level.only_team(&link.needs).is_some());
    let with_teams = |(id, team): (WaypointId, Option<u8>)| match team {
        None if teams_matter => TEAMS.map(|team| (id, Some(team))).to_vec(),
        _ => vec![(id, team.filter(|_| teams_matter))],
    };
    level.spawns().flat_map(with_teams).unique().collect()
}

/// The only spawn of a map has nobody to miss.
fn meets_enemy(routes: &Routes, spawns: &[(WaypointId, Option<u8>)]) -> Vec<bool> {
    let meets = |&(spawn, team): &(WaypointId, Option<u8>)| {
        let enemies = spawns.iter().filter(|(id, other)| *id != spawn && (team.is_none() || *other != team));
        let enemies = enemies.map(|(id, _)| *id).collect_vec();
        let [own, theirs] =
            [&[spawn][..], &enemies].map(|starts| routes.reachable_from(starts.iter().copied(), |_| true));
        enemies.is_empty() || own.iter().zip(theirs).any(|(own, theirs)| *own && theirs)
    };
    spawns.iter().map(meets).collect()
}

/// Whether a pickup is the other team's locker, or lies in its spawn room.
fn is_barred(level: &Level, pickup: WaypointId, team: Option<u8>) -> bool {
    let Some(enemy) = team.map(enemy_of) else { return false };
    let knees = level.waypoint(pickup).position + Vec3::Z * 18.0;
    let is_inside =
        |room: &SpawnRoom| room.team == Some(enemy) && Bounds::around(room.bounds).nearest(knees) == knees;
    level.mode.lockers.iter().any(|it| it.waypoint == pickup && it.team == Some(enemy))
        || level.mode.spawn_rooms.iter().any(is_inside)
}

/// A team's objectives, grouped by the events that come before the fight for them. The end of setup is always first.
fn objectives_by_round(level: &Level, team: Option<u8>) -> Vec<(Vec<usize>, Vec<Target>)> {
    let mut rounds = vec![(level.mode.events_before(None), Vec::new())];
    let Some(team) = team else { return rounds };
    for (objective, id) in
        level.mode.objectives.iter().zip(0..).filter(|(it, _)| it.visiting_teams().contains(&team))
    {
        let Some(&waypoint) = objective.waypoints.first() else { continue };
        let purpose =
            Purpose::Objective { id, kind: objective.kind, attacks: objective.teams.contains(&team) };
        let events = level.mode.events_before(Some((id, team)));
        match rounds.iter_mut().find(|(known, _)| *known == events) {
            Some((_, objectives)) => objectives.push((waypoint, purpose)),
            None => rounds.push((events, vec![(waypoint, purpose)])),
        }
    }
    rounds
}

/// Waypoints all over the level at which a player can stay.
fn places(level: &Level, map_world: &MapWorld) -> Vec<WaypointId> {
    let is_place = |id: &WaypointId| {
        let spot = Spot::of_waypoint(level.waypoint(*id));
        !spot.is_on_ladder()
            && is_safe(map_world, &spot)
            && !waysmith_packs::is_under_lift(level, spot.position)
    };
    sampled((0..level.waypoints.len() as u32).map(WaypointId).filter(is_place).collect())
}

fn sampled<T>(all: Vec<T>) -> Vec<T> {
    let stride = all.len().div_ceil(MAX_PLACES).max(1);
    all.into_iter().step_by(stride).collect()
}

pub(super) fn is_safe(map_world: &MapWorld, spot: &Spot) -> bool {
    let start = map_world.world().based_on(BaseStates::Start);
    spot.is_stable(&start) && !GroundProbe::new(&start).hurts(spot)
}
