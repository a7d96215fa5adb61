//! Bringing a small graph up to the size at which bots start to move, without a new claim about
//! where they can go.

use glam::Vec3Swizzles;
use petgraph::Direction;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use waysmith_level::LinkKind;

use super::{FEWEST_WAYPOINTS, Graph, Stop};

/// Each half must be longer than the distance from which a bot touches a waypoint.
const SHORTEST_TO_SPLIT: f32 = 26.0;
/// The middle of a steeper link may be far from the ground.
const GREATEST_RISE: f32 = 40.0;

pub(super) fn pad(graph: &mut Graph) {
    while graph.node_count() < FEWEST_WAYPOINTS && split_longest_walk(graph) {}
    let originals = graph.node_count();
    for original in (0..originals).cycle().take(FEWEST_WAYPOINTS.saturating_sub(originals)) {
        add_twin(graph, NodeIndex::new(original));
    }
}

/// Puts a waypoint half-way along the line that the player was proved to walk.
fn split_longest_walk(graph: &mut Graph) -> bool {
    let splittable = graph.edge_references().filter_map(|edge| {
        let offset = graph[edge.target()].eye - graph[edge.source()].eye;
        let is_level_walk = edge.weight().kind == LinkKind::Walk && offset.z.abs() <= GREATEST_RISE;
        let length = offset.xy().length();
        (is_level_walk && length >= SHORTEST_TO_SPLIT).then_some((
            length.to_bits(),
            edge.source(),
            edge.target(),
        ))
    });
    let Some((_, a, b)) = splittable.max() else { return false };
    let middle =
        graph.add_node(Stop { eye: graph[a].eye.midpoint(graph[b].eye), is_added: true, ..graph[a] });
    for (from, to) in [(a, b), (b, a)] {
        let walk = graph.find_edge(from, to).filter(|edge| graph[*edge].kind == LinkKind::Walk);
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
