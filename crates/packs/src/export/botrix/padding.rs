//! Padding a small graph to the size at which Botrix's bots start to move, without adding an unproved move.

use glam::{Vec3, Vec3Swizzles};
use petgraph::Direction;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use waysmith_level::LinkKind;

use crate::export::bot_graph::{BotGraph, BotLink, BotNode};
use crate::formats::way::MIN_WAYPOINTS;

/// Each half of a split link must be longer than the distance from which a bot touches a waypoint.
const MIN_SPLIT_LENGTH: f32 = 26.0;
/// The middle of a link that rises or falls by more than this may be far from the ground.
const MAX_SPLIT_RISE: f32 = 40.0;

/// Splits long walks, and then duplicates nodes. Returns how many nodes were added.
/// A position that `is_reserved` is only used if there is no other.
pub fn pad(graph: &mut BotGraph, is_reserved: impl Fn(Vec3) -> bool) -> usize {
    let count_before = graph.node_count();
    while graph.node_count() < MIN_WAYPOINTS
        && let Some((a, b)) = longest_splittable_walk(graph, &is_reserved)
    {
        split_walk(graph, a, b);
    }
    let (free, reserved): (Vec<_>, Vec<_>) =
        graph.node_indices().partition(|id| !is_reserved(graph[*id].position));
    let originals = if free.is_empty() { reserved } else { free };
    for original in originals.into_iter().cycle().take(MIN_WAYPOINTS.saturating_sub(graph.node_count())) {
        duplicate_node(graph, original);
    }
    graph.node_count() - count_before
}

fn is_plain_walk(link: &BotLink) -> bool {
    link.kind == LinkKind::Walk
        && link.mover.is_none()
        && !link.breaks
        && !link.stops_first
        && link.origin.is_plain
        && !link.jumps()
}

fn longest_splittable_walk(
    graph: &BotGraph,
    is_reserved: impl Fn(Vec3) -> bool,
) -> Option<(NodeIndex, NodeIndex)> {
    let splittable = graph.edge_references().filter_map(|edge| {
        let start = graph[edge.source()].position;
        let offset = graph[edge.target()].position - start;
        let length = offset.xy().length();
        let can_split = is_plain_walk(edge.weight())
            && offset.z.abs() <= MAX_SPLIT_RISE
            && length >= MIN_SPLIT_LENGTH
            && !is_reserved(start + offset / 2.0);
        can_split.then_some((length.to_bits(), edge.source(), edge.target()))
    });
    splittable.max().map(|(_, from, to)| (from, to))
}

/// Puts a node half-way along the line that the player was proved to walk.
fn split_walk(graph: &mut BotGraph, a: NodeIndex, b: NodeIndex) {
    let position = graph[a].position.midpoint(graph[b].position);
    let middle = graph.add_node(BotNode { position, is_added: true, ..graph[a] });
    for (from, to) in [(a, b), (b, a)] {
        let walk = graph.find_edge(from, to).filter(|edge| is_plain_walk(&graph[*edge]));
        if let Some(link) = walk.and_then(|edge| graph.remove_edge(edge)) {
            graph.add_edge(from, middle, link);
            graph.add_edge(middle, to, link);
        }
    }
}

/// Adds a second node in the same place and with the same links.
fn duplicate_node(graph: &mut BotGraph, original: NodeIndex) {
    let copy = graph.add_node(BotNode { is_added: true, ..graph[original] });
    let outgoing = graph.edges(original).map(|edge| (copy, edge.target(), *edge.weight()));
    let incoming =
        graph.edges_directed(original, Direction::Incoming).map(|edge| (edge.source(), copy, *edge.weight()));
    for (from, to, link) in Vec::from_iter(outgoing.chain(incoming)) {
        graph.add_edge(from, to, link);
    }
}
