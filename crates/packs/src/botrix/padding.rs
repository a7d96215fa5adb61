//! Bringing a small graph up to the size at which bots start to move, without a new claim about
//! where they can go.

use glam::{Vec3, Vec3Swizzles};
use petgraph::Direction;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use waysmith_level::LinkKind;

use crate::roaming::{Graph, Path, Stop};
use crate::way::FEWEST_WAYPOINTS;

/// Each half must be longer than the distance from which a bot touches a waypoint.
const SHORTEST_TO_SPLIT: f32 = 26.0;
/// The middle of a steeper link may be far from the ground.
const GREATEST_RISE: f32 = 40.0;

/// Nothing is added at a place that `is_reserved`, while there is any other.
pub(super) fn pad(graph: &mut Graph, is_reserved: impl Fn(Vec3) -> bool) {
    while graph.node_count() < FEWEST_WAYPOINTS && split_longest_walk(graph, &is_reserved) {}
    let (free, reserved): (Vec<_>, Vec<_>) =
        graph.node_indices().partition(|id| !is_reserved(graph[*id].eye));
    let originals = if free.is_empty() { reserved } else { free };
    for original in originals.into_iter().cycle().take(FEWEST_WAYPOINTS.saturating_sub(graph.node_count())) {
        add_twin(graph, original);
    }
}

fn is_plain_walk(path: &Path) -> bool {
    path.kind == LinkKind::Walk && path.mover.is_none() && !path.breaks && !path.starts_at_rest
}

/// Puts a waypoint half-way along the line that the player was proved to walk.
fn split_longest_walk(graph: &mut Graph, is_reserved: impl Fn(Vec3) -> bool) -> bool {
    let splittable = graph.edge_references().filter_map(|edge| {
        let offset = graph[edge.target()].eye - graph[edge.source()].eye;
        let is_level_walk = is_plain_walk(edge.weight()) && offset.z.abs() <= GREATEST_RISE;
        let is_free = !is_reserved(graph[edge.source()].eye + offset / 2.0);
        let length = offset.xy().length();
        (is_level_walk && is_free && length >= SHORTEST_TO_SPLIT).then_some((
            length.to_bits(),
            edge.source(),
            edge.target(),
        ))
    });
    let Some((_, a, b)) = splittable.max() else { return false };
    let middle =
        graph.add_node(Stop { eye: graph[a].eye.midpoint(graph[b].eye), is_added: true, ..graph[a] });
    for (from, to) in [(a, b), (b, a)] {
        let walk = graph.find_edge(from, to).filter(|edge| is_plain_walk(&graph[*edge]));
        if let Some(link) = walk.and_then(|edge| graph.remove_edge(edge)) {
            graph.add_edge(from, middle, link);
            graph.add_edge(middle, to, link);
        }
    }
    true
}

/// A second waypoint in the same place with the same links, for a level too small for anything else.
fn add_twin(graph: &mut Graph, original: NodeIndex) {
    let twin = graph.add_node(Stop { is_added: true, ..graph[original] });
    let outgoing = graph.edges(original).map(|edge| (twin, edge.target(), *edge.weight()));
    let incoming =
        graph.edges_directed(original, Direction::Incoming).map(|edge| (edge.source(), twin, *edge.weight()));
    let links: Vec<_> = outgoing.chain(incoming).collect();
    links.into_iter().for_each(|(from, to, link)| _ = graph.add_edge(from, to, link));
}
