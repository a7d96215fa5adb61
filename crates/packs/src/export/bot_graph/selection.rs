//! Selecting the part of a level that bots can roam without getting stranded.
//!
//! Each spawn has a main component: the largest strongly connected component that it leads to. A waypoint is kept if
//! a spawn leads to it and it leads to a main component. Risky links are then dropped wherever that loses little.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3Swizzles;
use petgraph::algo::{DfsSpace, connected_components, has_path_connecting, kosaraju_scc};
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, GraphRef, IntoNeighbors, Reversed, Visitable};
use waysmith_level::{Level, Waypoint, WaypointId};

use super::graph::{BotAbilities, BotGraph};
use super::links::LinkTranslator;
use crate::error::PackError;
use crate::report::ExportReport;

/// A dead end is small if it has no more than this share of the waypoints.
const SMALL_SHARE: f32 = 0.05;
/// A component with a spawn and this many waypoints is where the game is played, even if it leads to a larger pit.
const MIN_PLAY_AREA_WAYPOINTS: usize = 250;

pub fn select(level: &Level, bot: &BotAbilities) -> Result<(BotGraph, ExportReport), PackError> {
    let mut graph = BotGraph::new();
    for id in (0..level.waypoints.len() as u32).map(WaypointId) {
        graph.add_node(bot.node_for(level, id));
    }
    let translator = LinkTranslator::new(level, *bot);
    let mut unusable_links = BTreeMap::new();
    for link in level.links.iter().filter(|link| link.from != link.to) {
        let (from, to) = (NodeIndex::new(link.from.index()), NodeIndex::new(link.to.index()));
        match translator.translate(&graph[from], &graph[to], link) {
            Ok(link) => _ = graph.update_edge(from, to, link),
            Err(cause) => *unusable_links.entry(cause).or_default() += 1,
        }
    }

    let is_reached = reachable(&graph, spawns(level, &graph), graph.node_count());
    let unreachable_waypoints = is_reached.iter().filter(|reached| !**reached).count();
    let (usable_count, selected) = if bot.solves_puzzles {
        let reached = subgraph(&graph, |id| is_reached[id.index()]);
        (reached.node_count(), reached)
    } else {
        let usable = roamable(level, &graph);
        (usable.node_count(), without_risky_dead_ends(level, without_redundant_risks(&usable, bot), bot))
    };
    if selected.edge_count() == 0 {
        return Err(PackError::NoRoute);
    }
    let lost = |is_counted: fn(&Waypoint) -> bool| {
        count_waypoints(level, &graph, is_counted) - count_waypoints(level, &selected, is_counted)
    };
    let report = ExportReport {
        unusable_links,
        unreachable_waypoints,
        trapped_waypoints: graph.node_count() - unreachable_waypoints - usable_count,
        risky_waypoints: usable_count - selected.node_count(),
        lost_spawns: lost(Waypoint::is_spawn),
        lost_pickups: lost(Waypoint::is_pickup),
        components: connected_components(&selected),
        ..ExportReport::default()
    };
    Ok((selected, report))
}

fn subgraph(graph: &BotGraph, is_kept: impl Fn(NodeIndex) -> bool) -> BotGraph {
    graph.filter_map(|id, node| is_kept(id).then_some(*node), |_, link| Some(*link))
}

fn count_waypoints(level: &Level, graph: &BotGraph, is_counted: fn(&Waypoint) -> bool) -> usize {
    graph.node_weights().filter(|node| is_counted(level.waypoint(node.waypoint))).count()
}

/// The nodes at spawns, or all nodes if there are none.
fn spawns(level: &Level, graph: &BotGraph) -> Vec<NodeIndex> {
    let spawns: Vec<NodeIndex> =
        graph.node_indices().filter(|id| level.waypoint(graph[*id].waypoint).is_spawn()).collect();
    if spawns.is_empty() { graph.node_indices().collect() } else { spawns }
}

/// The nodes that a bot can reach from a spawn, and from which it can reach a main component.
fn roamable(level: &Level, graph: &BotGraph) -> BotGraph {
    let spawns = spawns(level, graph);
    let leads_back = reachable(Reversed(graph), main_components(graph, &spawns), graph.node_count());
    let is_reached = reachable(graph, spawns, graph.node_count());
    subgraph(graph, |id| is_reached[id.index()] && leads_back[id.index()])
}

fn reachable<G>(graph: G, starts: Vec<NodeIndex>, node_count: usize) -> Vec<bool>
where
    G: GraphRef + Visitable<NodeId = NodeIndex> + IntoNeighbors,
{
    let mut search = Dfs::empty(graph);
    search.stack = starts;
    let mut is_reached = vec![false; node_count];
    while let Some(id) = search.next(graph) {
        is_reached[id.index()] = true;
    }
    is_reached
}

/// For each spawn that has a main component, one node of it.
fn main_components(graph: &BotGraph, spawns: &[NodeIndex]) -> Vec<NodeIndex> {
    // For each node, the weight and a node of the best component that it leads to.
    let mut best: Vec<Option<(usize, NodeIndex)>> = vec![None; graph.node_count()];
    // Components come before those that lead to them.
    for component in kosaraju_scc(graph) {
        let size = component.len();
        let is_play_area = size >= MIN_PLAY_AREA_WAYPOINTS && component.iter().any(|id| spawns.contains(id));
        let weight = if is_play_area { 3 * size } else { size };
        let own = (size > 1).then(|| (weight, component[0]));
        let successors = component.iter().flat_map(|id| graph.neighbors(*id));
        let main = successors.filter_map(|next| best[next.index()]).chain(own).max();
        for id in component {
            best[id.index()] = main;
        }
    }
    spawns.iter().filter_map(|spawn| Some(best[spawn.index()]?.1)).collect()
}

fn count_main_components(level: &Level, graph: &BotGraph) -> usize {
    BTreeSet::from_iter(main_components(graph, &spawns(level, graph))).len()
}

/// The links that are blocked, that hurt, or that a bot may stray from, worst first.
fn risky_links(graph: &BotGraph, bot: &BotAbilities) -> Vec<EdgeIndex> {
    let mut risky = Vec::new();
    for edge in graph.edge_references() {
        let link = edge.weight();
        let offset = graph[edge.target()].position - graph[edge.source()].position;
        let is_long_fall = link.kind.can_fall() && -offset.z >= bot.safe_fall.max(offset.xy().length());
        if link.is_blocked
            || link.damage > 0
            || is_long_fall
            || link.is_unreliable
            || offset.length() > bot.range
        {
            risky.push((link.is_blocked, link.damage, offset.length() as u32, edge.id()));
        }
    }
    risky.sort_unstable();
    risky.into_iter().rev().map(|(.., edge)| edge).collect()
}

/// Drops each risky link whose end can be reached without it. The bots' routing takes no notice of risk.
fn without_redundant_risks(graph: &BotGraph, bot: &BotAbilities) -> BotGraph {
    let mut is_dropped = vec![false; graph.edge_count()];
    let mut space = DfsSpace::new(graph);
    for edge in risky_links(graph, bot) {
        is_dropped[edge.index()] = true;
        let rest = EdgeFiltered::from_fn(graph, |other| !is_dropped[other.id().index()]);
        let has_detour = |(from, to)| has_path_connecting(&rest, from, to, Some(&mut space));
        is_dropped[edge.index()] = graph.edge_endpoints(edge).is_some_and(has_detour);
    }
    graph.filter_map(|_, node| Some(*node), |edge, link| (!is_dropped[edge.index()]).then_some(*link))
}

/// Drops each risky link that only serves a small dead end with no spawn or pickup, along with that dead end.
fn without_risky_dead_ends(level: &Level, mut graph: BotGraph, bot: &BotAbilities) -> BotGraph {
    let count_destinations =
        |graph: &BotGraph| count_waypoints(level, graph, |it| it.is_spawn() || it.is_pickup());
    // Edge indices change as the graph shrinks, and these ends do not.
    let risky = Vec::from_iter(risky_links(&graph, bot).into_iter().map(|edge| graph[edge].ends));
    for ends in risky {
        let mut without = graph.clone();
        without.retain_edges(|graph, edge| graph[edge].ends != ends);
        let rest = roamable(level, &without);
        let lost = graph.node_count() - rest.node_count();
        // If nothing is lost, the link is a spawn's only way out, and must stay.
        let is_small = lost > 0 && lost as f32 <= SMALL_SHARE * graph.node_count() as f32;
        if is_small
            && count_destinations(&rest) == count_destinations(&graph)
            && count_main_components(level, &rest) == count_main_components(level, &graph)
        {
            graph = rest;
        }
    }
    graph
}
