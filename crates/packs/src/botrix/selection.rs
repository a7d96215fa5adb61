//! The part of a level that Botrix's bots can roam without getting lost.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use glam::Vec3Swizzles;
use petgraph::algo::{DfsSpace, has_path_connecting, kosaraju_scc};
use petgraph::graph::{EdgeIndex, EdgeReference, NodeIndex};
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, GraphRef, IntoNeighbors, Reversed, Visitable};
use waysmith_level::{Level, Link, LinkKind, Waypoint, WaypointId};

use super::{Game, Graph, Report, Stop};

/// A bot looks its waypoint up again when it is further from it than this.
const SAFE_LENGTH: f32 = 256.0;
/// A place is small if it has no more than this share of the waypoints.
const SMALL_SHARE: f32 = 0.05;
/// A part with spawns and this many waypoints is where the game is played, even above a larger pit.
const LARGEST_SPAWN_ROOM: usize = 250;
/// The loader writes outside its grid for other coordinates.
const GRID: std::ops::Range<f32> = -16_384.0..16_352.0;

/// Why Botrix cannot follow a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Unusable {
    /// It has no logic for this kind of move.
    Kind(LinkKind),
    /// Its sprint does not work.
    Sprint,
    /// It jumps only once.
    AirJump,
    /// It loses its route on a link of over 512 units.
    TooLong,
    /// An end lies outside its grid.
    OutsideGrid,
}

impl fmt::Display for Unusable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Kind(kind) => kind.name(),
            Self::Sprint => "sprint",
            Self::AirJump => "air jump",
            Self::TooLong => "too long",
            Self::OutsideGrid => "outside its grid",
        })
    }
}

pub(super) fn select(level: &Level, game: &Game) -> (Graph, Report) {
    let mut graph = Graph::new();
    for source in (0..level.waypoints.len() as u32).map(WaypointId) {
        graph.add_node(Stop { eye: game.eye(level, source), source, is_added: false });
    }
    let mut unusable_links = BTreeMap::new();
    for link in level.links.iter().filter(|link| link.from != link.to) {
        let (from, to) = (NodeIndex::new(link.from.index()), NodeIndex::new(link.to.index()));
        match obstacle(&graph[from], &graph[to], link) {
            Some(cause) => *unusable_links.entry(cause).or_default() += 1,
            None => _ = graph.update_edge(from, to, *link),
        }
    }

    let usable = roamable(level, &graph);

    let is_reached = reached(&graph, starts(level, &graph), graph.node_count());
    let unreachable_waypoints = is_reached.iter().filter(|reached| !**reached).count();
    let safe = without_risky_dead_ends(level, without_needless_risks(&usable, game), game);
    let lost = |is_wanted: fn(&Waypoint) -> bool| {
        let count = |graph: &Graph| {
            graph.node_weights().filter(|stop| is_wanted(level.waypoint(stop.source))).count()
        };
        count(&graph) - count(&safe)
    };
    let report = Report {
        unusable_links,
        unreachable_waypoints,
        trapped_waypoints: graph.node_count() - unreachable_waypoints - usable.node_count(),
        risky_waypoints: usable.node_count() - safe.node_count(),
        lost_spawns: lost(Waypoint::is_spawn),
        lost_pickups: lost(Waypoint::is_pickup),
        separate_parts: petgraph::algo::connected_components(&safe),
        ..Report::default()
    };
    (safe, report)
}

/// The spawns, or everywhere if the level marks none.
fn starts(level: &Level, graph: &Graph) -> Vec<NodeIndex> {
    let spawns: Vec<NodeIndex> =
        graph.node_indices().filter(|id| level.waypoint(graph[*id].source).is_spawn()).collect();
    if spawns.is_empty() { graph.node_indices().collect() } else { spawns }
}

/// The waypoints that a bot can get to from a spawn, and from which it can get to a home.
fn roamable(level: &Level, graph: &Graph) -> Graph {
    let starts = starts(level, graph);
    let gets_home = reached(Reversed(graph), homes(graph, &starts), graph.node_count());
    let is_reached = reached(graph, starts, graph.node_count());
    graph.filter_map(
        |id, stop| (is_reached[id.index()] && gets_home[id.index()]).then_some(*stop),
        |_, link| Some(*link),
    )
}

fn obstacle(from: &Stop, to: &Stop, link: &Link) -> Option<Unusable> {
    use LinkKind::{Crouch, CrouchJump, Drop, Jump, Ladder, Walk};
    let is_in_grid = |stop: &Stop| stop.eye.to_array().iter().all(|coordinate| GRID.contains(coordinate));
    [
        (!matches!(link.kind, Walk | Crouch | Jump | CrouchJump | Drop | Ladder), Unusable::Kind(link.kind)),
        (link.technique.sprint, Unusable::Sprint),
        (link.technique.air_jump_at.is_some(), Unusable::AirJump),
        (from.eye.distance(to.eye) > 2.0 * SAFE_LENGTH, Unusable::TooLong),
        (!is_in_grid(from) || !is_in_grid(to), Unusable::OutsideGrid),
    ]
    .into_iter()
    .find_map(|(applies, cause)| applies.then_some(cause))
}

fn reached<G>(graph: G, starts: Vec<NodeIndex>, count: usize) -> Vec<bool>
where
    G: GraphRef + Visitable<NodeId = NodeIndex> + IntoNeighbors,
{
    let mut search = Dfs::empty(graph);
    search.stack = starts;
    let mut is_reached = vec![false; count];
    while let Some(id) = search.next(graph) {
        is_reached[id.index()] = true;
    }
    is_reached
}

/// For each spawn, a waypoint of the largest part that it leads to and that can be roamed for ever.
fn homes(graph: &Graph, spawns: &[NodeIndex]) -> Vec<NodeIndex> {
    let mut best: Vec<Option<(usize, NodeIndex)>> = vec![None; graph.node_count()];
    // Parts come before those that lead to them.
    for part in kosaraju_scc(graph) {
        let onwards = part.iter().flat_map(|id| graph.neighbors(*id)).filter_map(|next| best[next.index()]);
        let is_main_field = part.len() >= LARGEST_SPAWN_ROOM && part.iter().any(|id| spawns.contains(id));
        let weight = if is_main_field { 3 * part.len() } else { part.len() };
        let home = onwards.chain((part.len() > 1).then(|| (weight, part[0]))).max();
        part.iter().for_each(|id| best[id.index()] = home);
    }
    spawns.iter().filter_map(|spawn| Some(best[spawn.index()]?.1)).collect()
}

/// The links that hurt or that a bot may stray from, worst first.
fn risky_links(graph: &Graph, game: &Game) -> Vec<EdgeIndex> {
    let risk = |edge: EdgeReference<Link>| {
        let (offset, link) = (graph[edge.target()].eye - graph[edge.source()].eye, edge.weight());
        let is_deep = link.kind != LinkKind::Ladder && -offset.z >= game.safe_fall.max(offset.xy().length());
        (link.damage > 0 || is_deep || offset.length() > SAFE_LENGTH)
            .then(|| (link.damage, offset.length() as u32, edge.id()))
    };
    let mut risky: Vec<_> = graph.edge_references().filter_map(risk).collect();
    risky.sort_unstable();
    risky.into_iter().rev().map(|(.., edge)| edge).collect()
}

/// Routing takes no notice of damage or length, so a risky link stays only if it is the only way.
fn without_needless_risks(graph: &Graph, game: &Game) -> Graph {
    let mut is_dropped = vec![false; graph.edge_count()];
    let mut space = DfsSpace::new(graph);
    for edge in risky_links(graph, game) {
        is_dropped[edge.index()] = true;
        let rest = EdgeFiltered::from_fn(graph, |other| !is_dropped[other.id().index()]);
        let has_other_way = |(from, to)| has_path_connecting(&rest, from, to, Some(&mut space));
        is_dropped[edge.index()] = graph.edge_endpoints(edge).is_some_and(has_other_way);
    }
    graph.filter_map(|_, stop| Some(*stop), |edge, link| (!is_dropped[edge.index()]).then_some(*link))
}

/// Nor is a small place with nothing in it worth a risky link.
fn without_risky_dead_ends(level: &Level, graph: Graph, game: &Game) -> Graph {
    let prizes = |graph: &Graph| {
        let waypoints = graph.node_weights().map(|stop| level.waypoint(stop.source));
        waypoints.filter(|waypoint| waypoint.is_spawn() || waypoint.is_pickup()).count()
    };
    let ends = |graph: &Graph, edge: EdgeIndex| (graph[edge].from, graph[edge].to);
    let risky: Vec<_> = risky_links(&graph, game).into_iter().map(|edge| ends(&graph, edge)).collect();
    risky.into_iter().fold(graph, |graph, link| {
        let mut without = graph.clone();
        without.retain_edges(|graph, edge| ends(&graph, edge) != link);
        let rest = roamable(level, &without);
        let lost = graph.node_count() - rest.node_count();
        // With nothing lost the link is a spawn's only way out, and must stay.
        let is_cheap = lost > 0 && lost as f32 <= SMALL_SHARE * graph.node_count() as f32;
        if is_cheap && prizes(&rest) == prizes(&graph) && homes_of(level, &rest) == homes_of(level, &graph) {
            rest
        } else {
            graph
        }
    })
}

/// How many different homes the spawns have.
fn homes_of(level: &Level, graph: &Graph) -> usize {
    homes(graph, &starts(level, graph)).into_iter().collect::<BTreeSet<_>>().len()
}
