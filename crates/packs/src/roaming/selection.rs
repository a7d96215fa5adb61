//! The part of a level that bots can roam without getting lost.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3Swizzles;
use petgraph::algo::{DfsSpace, has_path_connecting, kosaraju_scc};
use petgraph::graph::{EdgeIndex, EdgeReference, NodeIndex};
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, GraphRef, IntoNeighbors, Reversed, Visitable};
use waysmith_level::{Level, LinkKind, Waypoint, WaypointId};

use super::paths::{Path, Translator};
use super::{Bot, Graph, Stop};
use crate::{ExportReport, PackError};

/// A place is small if it has no more than this share of the waypoints.
const SMALL_SHARE: f32 = 0.05;
/// A part with spawns and this many waypoints is where the game is played, even above a larger pit.
const LARGEST_SPAWN_ROOM: usize = 250;

pub fn select(level: &Level, bot: &Bot) -> Result<(Graph, ExportReport), PackError> {
    let mut graph = Graph::new();
    for source in (0..level.waypoints.len() as u32).map(WaypointId) {
        graph.add_node(Stop { eye: bot.eye(level, source), source, is_added: false });
    }
    let (translator, mut unusable_links) = (Translator::new(level, *bot), BTreeMap::new());
    for link in level.links.iter().filter(|link| link.from != link.to) {
        let (from, to) = (NodeIndex::new(link.from.index()), NodeIndex::new(link.to.index()));
        match translator.path(&graph[from], &graph[to], link) {
            Err(cause) => *unusable_links.entry(cause).or_default() += 1,
            Ok(path) => _ = graph.update_edge(from, to, path),
        }
    }

    let is_reached = reached(&graph, starts(level, &graph), graph.node_count());
    let unreachable_waypoints = is_reached.iter().filter(|reached| !**reached).count();
    let (usable, safe) = if bot.solves_puzzles {
        let reached =
            graph.filter_map(|id, stop| is_reached[id.index()].then_some(*stop), |_, link| Some(*link));
        (reached.clone(), reached)
    } else {
        let usable = roamable(level, &graph);
        (usable.clone(), without_risky_dead_ends(level, without_needless_risks(&usable, bot), bot))
    };
    let lost = |is_wanted: fn(&Waypoint) -> bool| {
        let count = |graph: &Graph| {
            graph.node_weights().filter(|stop| is_wanted(level.waypoint(stop.source))).count()
        };
        count(&graph) - count(&safe)
    };
    let report = ExportReport {
        unusable_links,
        unreachable_waypoints,
        trapped_waypoints: graph.node_count() - unreachable_waypoints - usable.node_count(),
        risky_waypoints: usable.node_count() - safe.node_count(),
        lost_spawns: lost(Waypoint::is_spawn),
        lost_pickups: lost(Waypoint::is_pickup),
        separate_parts: petgraph::algo::connected_components(&safe),
        ..ExportReport::default()
    };
    if safe.edge_count() == 0 { Err(PackError::NoRoute) } else { Ok((safe, report)) }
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

/// The links that are shut, that hurt, or that a bot may stray from, worst first.
fn risky_links(graph: &Graph, bot: &Bot) -> Vec<EdgeIndex> {
    let risk = |edge: EdgeReference<Path>| {
        let (offset, link) = (graph[edge.target()].eye - graph[edge.source()].eye, edge.weight());
        let is_deep = !matches!(link.kind, LinkKind::Ladder | LinkKind::Lift)
            && -offset.z >= bot.safe_fall.max(offset.xy().length());

        (link.is_shut || link.damage > 0 || is_deep || link.is_delicate || offset.length() > bot.range)
            .then(|| (link.is_shut, link.damage, offset.length() as u32, edge.id()))
    };
    let mut risky: Vec<_> = graph.edge_references().filter_map(risk).collect();
    risky.sort_unstable();
    risky.into_iter().rev().map(|(.., edge)| edge).collect()
}

/// Routing takes no notice of damage or length, so a risky link stays only if it is the only way.
fn without_needless_risks(graph: &Graph, bot: &Bot) -> Graph {
    let mut is_dropped = vec![false; graph.edge_count()];
    let mut space = DfsSpace::new(graph);
    for edge in risky_links(graph, bot) {
        is_dropped[edge.index()] = true;
        let rest = EdgeFiltered::from_fn(graph, |other| !is_dropped[other.id().index()]);
        let has_other_way = |(from, to)| has_path_connecting(&rest, from, to, Some(&mut space));
        is_dropped[edge.index()] = graph.edge_endpoints(edge).is_some_and(has_other_way);
    }
    graph.filter_map(|_, stop| Some(*stop), |edge, link| (!is_dropped[edge.index()]).then_some(*link))
}

/// Nor is a small place with nothing in it worth a risky link.
fn without_risky_dead_ends(level: &Level, graph: Graph, bot: &Bot) -> Graph {
    let prizes = |graph: &Graph| {
        let waypoints = graph.node_weights().map(|stop| level.waypoint(stop.source));
        waypoints.filter(|waypoint| waypoint.is_spawn() || waypoint.is_pickup()).count()
    };
    let ends = |graph: &Graph, edge: EdgeIndex| graph[edge].ends;
    let risky: Vec<_> = risky_links(&graph, bot).into_iter().map(|edge| ends(&graph, edge)).collect();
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
