//! Many seeded trips, and what came of them.

use glam::Vec3;
use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use waysmith_level::WaypointGraph;
use waysmith_physics::BaseStates;
use waysmith_sim::{GroundProbe, MapWorld, NodeFit, SimulationSetup, Spot, Tolerance};

use crate::body::Body;
use crate::trip::{Hitch, Outcome, Trip};
use crate::{LoadedPack, Roaming};

/// The places between which trips are drawn.
pub struct Trips {
    places: Vec<Spot>,
}

impl Trips {
    /// Those of a graph's largest part in which every waypoint leads to every other, at which a player can stay when
    /// the map starts. `None` if there are not two.
    pub fn within(graph: &WaypointGraph, field: &MapWorld) -> Option<Self> {
        let links = DiGraph::<(), ()>::from_edges(
            graph.legs.iter().map(|leg| (leg.ends[0] as u32, leg.ends[1] as u32)),
        );
        let part = kosaraju_scc(&links).into_iter().max_by_key(Vec::len)?;
        let start = field.world().based_on(BaseStates::Start);
        let places = part.into_iter().sorted().filter_map(|id| {
            match field.fit_node(graph.stations[id.index()].feet, Tolerance::HAND_PLACED) {
                NodeFit::Supported(stand) => Some(stand)
                    .filter(|stand| stand.is_stable(&start) && !GroundProbe::new(&start).hurts(stand)),
                _ => None,
            }
        });
        Some(Self { places: places.collect() }).filter(|trips| trips.places.len() > 1)
    }
}

/// What `bot-playtest` prints of trips.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TripsReport {
    /// The version of this format: 1.
    pub format: u32,
    /// `trips`.
    pub kind: &'static str,
    /// The seed that the trips were drawn with.
    pub seed: u64,
    /// How many trips were made.
    pub games: u32,
    /// How many of them ended at their goal.
    pub finished: u32,
    /// How many of those never got stuck or went astray.
    pub smooth: u32,
    /// The mean time of those that were finished, in the game's seconds.
    pub mean_seconds: f32,
    /// How the others ended.
    pub unfinished: Unfinished,
    /// The links on which bots got stuck, went astray or died; those that ended the most trips first.
    pub snags: Vec<ProblemLink>,
    /// What bots do who look for things on the map's own level, unless a graph was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roaming: Option<Roaming>,
}

/// Counts of trips.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Unfinished {
    /// No waypoint was in sight of the bot, or of its goal.
    pub no_waypoint: u32,
    /// The links lead from the one to the other by no way.
    pub no_route: u32,
    /// The bot gave up after getting stuck.
    pub stuck: u32,
    /// It fell to its death, or touched what kills.
    pub died: u32,
    /// It took four times as long as its route should, and 30 seconds more.
    pub late: u32,
}

/// A link that bots have trouble with.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ProblemLink {
    /// The ids of its two waypoints, or of only one that bots made for with no link.
    pub waypoints: Vec<u32>,
    /// Where the first such bot was.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The console command that leads there.
    pub setpos: String,
    /// On how many trips it happened.
    pub trips: u32,
    /// How many trips failed with this as their last trouble.
    pub ended: u32,
}

struct Log {
    outcome: Outcome,
    seconds: f32,
    hitches: Vec<Hitch>,
}

/// Each trip has the map to itself, as it is at the start. A bot joins the team whose spawn is nearest.
/// The result does not depend on the number of threads.
pub fn playtest(chart: &LoadedPack, field: &MapWorld, trips: &Trips, games: u32, seed: u64) -> TripsReport {
    let (arena, mut random, count) =
        (SimulationSetup::new(field), fastrand::Rng::with_seed(seed), trips.places.len() as u64);
    let teams = field.team_spawns();
    let draws = (0..games).map(|_| {
        let start = random.u64(..count);
        [start, (start + random.u64(1..count)) % count].map(|index| trips.places[index as usize])
    });
    let logs = draws.collect_vec().into_par_iter().map(|[start, goal]| {
        let team = teams
            .iter()
            .min_by_key(|(spawn, _)| spawn.distance(start.position).to_bits())
            .map(|(_, team)| *team);
        let mut trip = Trip::new(Body::new(chart, arena.start(team), start));
        Log { outcome: trip.run(goal.position), seconds: trip.body.round.seconds(), hitches: trip.hitches }
    });
    summary(chart, &logs.collect::<Vec<_>>(), seed)
}

fn summary(chart: &LoadedPack, logs: &[Log], seed: u64) -> TripsReport {
    let those = |outcome: Outcome| logs.iter().filter(move |log| log.outcome == outcome);
    let [finished, no_waypoint, no_route, stuck, died, late] =
        [Outcome::Finished, Outcome::Lost, Outcome::NoRoute, Outcome::Stuck, Outcome::Died, Outcome::Late]
            .map(|it| those(it).count() as u32);
    let link = |hitch: &Hitch| (hitch.from, hitch.to);
    let troubles = logs.iter().flat_map(|log| {
        let last = log.hitches.last().filter(|_| log.outcome != Outcome::Finished).map(link);
        log.hitches
            .iter()
            .unique_by(move |hitch| link(hitch))
            .map(move |hitch| (link(hitch), (hitch.feet, last == Some(link(hitch)))))
    });
    let snags = troubles.into_group_map().into_iter().map(|((from, to), cases)| {
        let position = cases[0].0.round() + 0.0;
        ProblemLink {
            waypoints: from.into_iter().chain([to]).map(|index| chart.ids[index as usize]).collect(),
            position,
            setpos: waysmith_level::setpos(position),
            trips: cases.len() as u32,
            ended: cases.iter().filter(|(_, has_ended)| *has_ended).count() as u32,
        }
    });
    let seconds: f32 = those(Outcome::Finished).map(|log| log.seconds).sum();
    TripsReport {
        kind: "trips",
        format: 1,
        roaming: None,
        seed,
        games: logs.len() as u32,
        finished,
        smooth: those(Outcome::Finished).filter(|log| log.hitches.is_empty()).count() as u32,
        mean_seconds: if finished == 0 { 0.0 } else { (10.0 * seconds / finished as f32).round() / 10.0 },
        unfinished: Unfinished { no_waypoint, no_route, stuck, died, late },
        snags: snags
            .sorted_by_key(|snag| (std::cmp::Reverse((snag.ended, snag.trips)), snag.waypoints.clone()))
            .collect(),
    }
}
