//! Statistics for maps that have no exit, such as deathmatch maps: which links bots use as they look for
//! pickups and objectives, and how long it takes to reach those from each spawn.

use std::collections::BTreeMap;

use glam::Vec3;
use itertools::Itertools;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use waysmith_level::{Level, Link, LinkKind, Need, Routes, ShortestPaths, Tag, WaypointId};
use waysmith_sim::SimulationSetup;

use super::walker::Walker;

/// How many destinations a bot visits between two spawns.
const DESTINATIONS_PER_LIFE: usize = 5;
/// How far a bot would rather walk, in map units, than open something.
const COST_OF_A_NEED: f32 = 256.0;

/// What roaming bots do on a level.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Roaming {
    /// How many lives were played.
    pub lives: u32,
    /// Each link that was taken at least once.
    pub traffic: Vec<Traffic>,
    /// The times from each spawn, in the order of their waypoints.
    pub spawns: Vec<SpawnTimes>,
}

/// The use of one link.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Traffic {
    /// The ids of its waypoints in the level.
    pub waypoints: [u32; 2],
    /// How often it was taken.
    pub passes: u32,
}

/// How long it takes to get from one spawn to the weapons and objectives.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SpawnTimes {
    /// The position of the spawn's waypoint.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The spawn's team, in a game with teams.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<u8>,
    /// The seconds that a simulated player took to the nearest weapon of each class. `null` if it did not get
    /// there.
    pub weapons: BTreeMap<String, Option<f32>>,
    /// The seconds to each objective, by its name or else its class. `null` if the player did not get there.
    pub objectives: BTreeMap<String, Option<f32>>,
}

struct Roamer<'a> {
    level: &'a Level,
    routes: Routes<'a>,
    spawns: Vec<(WaypointId, Option<u8>)>,
}

/// Routes `lives` lives over the level to count the traffic, and simulates the trips from each spawn. The
/// result does not depend on the number of threads.
pub fn roam<'a>(setup: &'a SimulationSetup<'a>, level: &'a Level, lives: u32, seed: u64) -> Roaming {
    let routes = Routes::new(level);
    let team = |tag: &Tag| if let Tag::Spawn { team, .. } = tag { Some(*team) } else { None };
    let spawns =
        routes.ids().filter_map(|id| Some((id, level.waypoint(id).tags.iter().find_map(team)?))).collect();
    let roamer = Roamer { level, routes, spawns };
    let lives_links =
        (0..lives).into_par_iter().flat_map_iter(|life| roamer.life(seed.wrapping_add(life.into())));
    let add = |mut all: BTreeMap<_, u32>, (ends, passes)| {
        *all.entry(ends).or_default() += passes;
        all
    };
    let passes = lives_links.map(|link| ([link.from.0, link.to.0], 1)).fold(BTreeMap::new, add);
    let passes = passes.reduce(BTreeMap::new, |all, more| more.into_iter().fold(all, add));
    Roaming {
        lives,
        traffic: passes.into_iter().map(|(waypoints, passes)| Traffic { waypoints, passes }).collect(),
        spawns: roamer.spawns.par_iter().map(|(id, team)| roamer.times(setup, *id, *team)).collect(),
    }
}

impl<'a> Roamer<'a> {
    fn paths(&self, start: WaypointId, team: Option<u8>) -> ShortestPaths<'a> {
        self.routes.shortest_paths([start], |link| {
            let is_barred = |need: &Need| matches!(need, Need::Team { team: own } if Some(*own) != team);
            let unmet = link
                .needs
                .iter()
                .filter(|it| self.level.states_needed(it).is_some() && !self.level.is_met_at_start(it));
            let cost = unmet.count() as f32 * COST_OF_A_NEED + link.detour_worth();
            (link.kind != LinkKind::Climb && !link.needs.iter().any(is_barred)).then_some(cost)
        })
    }

    /// The links of one life: from a random spawn to one random destination after another. On a map with few
    /// pickups and objectives, the spawns are destinations too.
    fn life(&self, seed: u64) -> Vec<&'a Link> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut draw = |count: usize| random.u64(..count.max(1) as u64) as usize;
        let Some(&(mut at, team)) = self.spawns.get(draw(self.spawns.len())) else { return Vec::new() };
        let is_wanted = |tag: &Tag| tag.pickup_class().is_some() || matches!(tag, Tag::Objective { .. });
        let mut destinations =
            self.routes.ids().filter(|id| self.level.waypoint(*id).tags.iter().any(is_wanted)).collect_vec();
        if destinations.len() < DESTINATIONS_PER_LIFE {
            destinations.extend(self.spawns.iter().map(|(id, _)| *id));
        }
        let mut links = Vec::new();
        for _ in 0..DESTINATIONS_PER_LIFE {
            let paths = self.paths(at, team);
            let reachable =
                destinations.iter().filter(|id| **id != at && paths.cost(**id).is_some()).collect_vec();
            at = reachable.get(draw(reachable.len())).map_or(at, |id| **id);
            links.extend(paths.links(at));
        }
        links
    }

    fn times(&self, setup: &'a SimulationSetup<'a>, start: WaypointId, team: Option<u8>) -> SpawnTimes {
        let level = self.level;
        let paths = self.paths(start, team);
        let seconds = |ends: Vec<WaypointId>| {
            let links = paths.links(paths.nearest(ends)?);
            let mut simulation = setup.start(team);
            let mut player = simulation.player_on(level, start);
            Walker::new(level, &self.routes, &mut simulation, &mut player, start).follow(&links).ok()?;
            Some((simulation.seconds() * 10.0).round() / 10.0)
        };
        let to_each = |name: &dyn Fn(&Tag) -> Option<String>| {
            let named = self
                .routes
                .ids()
                .flat_map(|id| level.waypoint(id).tags.iter().filter_map(move |tag| Some((name(tag)?, id))));
            named.into_group_map().into_iter().map(|(name, ends)| (name, seconds(ends))).collect()
        };
        let weapons =
            to_each(&|tag| if let Tag::Weapon { class, .. } = tag { Some(class.clone()) } else { None });
        let objectives = to_each(&|tag| match tag {
            Tag::Objective { class, name, .. } => Some(if name.is_empty() { class } else { name }.clone()),
            _ => None,
        });
        SpawnTimes { position: level.waypoint(start).position.round() + 0.0, team, weapons, objectives }
    }
}
