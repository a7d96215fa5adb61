//! Running many trips between randomly drawn waypoints.

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rayon::prelude::*;
use waysmith_level::WaypointGraph;
use waysmith_physics::BaseStates;
use waysmith_sim::{GroundProbe, MapWorld, NodeFit, SimulationSetup, Spot, Tolerance};

use super::loaded_pack::LoadedPack;
use super::report::{TripsReport, summarise};
use super::steering::Follower;
use super::trip::Trip;

/// The places between which trips are drawn.
pub struct Trips {
    places: Vec<Spot>,
}

impl Trips {
    /// The waypoints of a graph's largest strongly connected component at which a player can stay unharmed
    /// when the map starts. `None` if there are fewer than two.
    pub fn within(graph: &WaypointGraph, map_world: &MapWorld) -> Option<Self> {
        let links = DiGraph::<(), ()>::from_edges(
            graph.edges.iter().map(|edge| (edge.ends[0] as u32, edge.ends[1] as u32)),
        );
        let component = kosaraju_scc(&links).into_iter().max_by_key(Vec::len)?;
        let start = map_world.world().based_on(BaseStates::Start);
        let places = component.into_iter().sorted().filter_map(|id| {
            let NodeFit::Supported(spot) =
                map_world.fit_node(graph.nodes[id.index()].feet, Tolerance::HAND_PLACED)
            else {
                return None;
            };
            (spot.is_stable(&start) && !GroundProbe::new(&start).hurts(&spot)).then_some(spot)
        });
        let places = places.collect_vec();
        (places.len() > 1).then_some(Self { places })
    }
}

/// Runs `games` trips. Each has the map to itself, as it is at the start, and its bot joins the team whose
/// spawn is nearest. The result does not depend on the number of threads.
pub fn playtest(
    pack: &LoadedPack,
    map_world: &MapWorld,
    trips: &Trips,
    games: u32,
    seed: u64,
) -> TripsReport {
    let setup = SimulationSetup::new(map_world);
    let mut random = fastrand::Rng::with_seed(seed);
    let count = trips.places.len() as u64;
    let teams = map_world.team_spawns();
    let draws = (0..games).map(|_| {
        let start = random.u64(..count);
        [start, (start + random.u64(1..count)) % count].map(|index| trips.places[index as usize])
    });
    let logs = draws.collect_vec().into_par_iter().map(|[start, goal]| {
        let team = teams
            .iter()
            .min_by_key(|(spawn, _)| spawn.distance(start.position).to_bits())
            .map(|(_, team)| *team);
        Trip::new(Follower::new(pack, setup.start(team), start)).run(goal.position)
    });
    summarise(pack, &logs.collect::<Vec<_>>(), seed)
}
