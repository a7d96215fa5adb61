//! Making Botrix bind each door to the right waypoints.
//!
//! When a map starts, Botrix binds each door to the two waypoints that are nearest to its origin. Those must be the
//! door's sides: the pair of waypoints between which a link leads through it.

use std::collections::BTreeSet;

use glam::Vec3;
use petgraph::Direction;
use petgraph::algo::{DfsSpace, has_path_connecting};
use petgraph::graph::NodeIndex;
use petgraph::visit::NodeFiltered;
use waysmith_level::{Door, DoorRole, Level, Tag};

use super::entity_numbers::EntityNumbers;
use crate::export::bot_graph::{BotGraph, BotNode};
use crate::report::ExportReport;

/// No waypoint further than this from a door's origin is bound to it.
const BINDING_RANGE: f32 = 100.0;
/// Botrix computes distances with the same precision, but rounds differently.
const MARGIN: f32 = 0.5;
/// How far a waypoint may be lowered. A bot touches one that is less than 56 units below its eyes, and may be jumping.
const MAX_LOWERING: f32 = 28.0;

/// The nodes at a door's sides, if Botrix counts the door and the graph has both.
fn side_nodes(graph: &BotGraph, numbers: &EntityNumbers, door: &Door) -> Option<[NodeIndex; 2]> {
    let find = |side| graph.node_indices().find(|id| graph[*id].waypoint == side && !graph[*id].is_added);
    let [a, b] = door.sides.filter(|_| numbers.of(door.device) != 0)?;
    Some([find(a)?, find(b)?])
}

/// The nodes that Botrix would bind in place of one of the sides, unless a wall hides them from the door.
fn nearer_nodes(graph: &BotGraph, origin: Vec3, sides: [NodeIndex; 2]) -> Vec<NodeIndex> {
    let distance = |id: NodeIndex| graph[id].position.distance(origin);
    let limit = (distance(sides[0]).max(distance(sides[1])) + MARGIN).min(BINDING_RANGE);
    graph.node_indices().filter(|id| !sides.contains(id) && distance(*id) < limit).collect()
}

/// The lowest and the highest that a node may be stored.
fn height_range(level: &Level, node: &BotNode) -> (f32, f32) {
    let feet = level.waypoint(node.waypoint).position;
    ((node.position.z - MAX_LOWERING).max(feet.z + MAX_LOWERING).min(node.position.z), node.position.z)
}

/// Makes each door's sides the nodes nearest to its origin. It moves the sides vertically towards the origin, and
/// removes any nearer node that no route needs, or else moves that vertically away.
pub fn make_sides_nearest(level: &Level, numbers: &EntityNumbers, graph: &mut BotGraph) {
    let exported: BTreeSet<_> = graph.node_weights().map(|node| node.waypoint).collect();
    let pairs = level.doors.iter().filter_map(|door| door.sides);
    let all_sides: BTreeSet<_> =
        pairs.filter(|pair| pair.iter().all(|side| exported.contains(side))).flatten().collect();
    for door in &level.doors {
        let Some(sides) = side_nodes(graph, numbers, door) else { continue };
        if nearer_nodes(graph, door.origin, sides).is_empty() {
            continue;
        }
        for id in sides {
            let (lowest, highest) = height_range(level, &graph[id]);
            graph[id].position.z = door.origin.z.clamp(lowest, highest);
        }
        let mut removed = Vec::new();
        for id in nearer_nodes(graph, door.origin, sides) {
            if all_sides.contains(&graph[id].waypoint) {
                continue;
            }
            let tags = &level.waypoint(graph[id].waypoint).tags;
            if tags.iter().all(|tag| matches!(tag, Tag::Wait { .. })) && is_redundant(graph, id, &removed) {
                removed.push(id);
            } else {
                let (lowest, highest) = height_range(level, &graph[id]);
                graph[id].position.z =
                    if door.origin.z > lowest.midpoint(highest) { lowest } else { highest };
            }
        }
        *graph =
            graph.filter_map(|id, node| (!removed.contains(&id)).then_some(*node), |_, link| Some(*link));
    }
}

/// Whether every route through a node has a detour, given that some others are already removed.
fn is_redundant(graph: &BotGraph, id: NodeIndex, removed: &[NodeIndex]) -> bool {
    let rest = NodeFiltered::from_fn(graph, |other| other != id && !removed.contains(&other));
    let mut space = DfsSpace::new(graph);
    let neighbours = |direction| graph.neighbors_directed(id, direction).filter(|it| !removed.contains(it));
    neighbours(Direction::Incoming).all(|from| {
        neighbours(Direction::Outgoing).all(|to| has_path_connecting(&rest, from, to, Some(&mut space)))
    })
}

/// Whether a new node at this position might be bound to a door in place of one of its sides.
pub fn is_reserved(level: &Level, numbers: &EntityNumbers, position: Vec3) -> bool {
    let is_bound = |door: &&Door| door.sides.is_some() && numbers.of(door.device) != 0;
    level.doors.iter().filter(is_bound).any(|door| door.origin.distance(position) < BINDING_RANGE)
}

/// Counts the doors that links lead through, and those that may still be bound wrongly.
pub fn report_doors(level: &Level, numbers: &EntityNumbers, graph: &BotGraph, report: &mut ExportReport) {
    for door in level.doors.iter().filter(|door| door.role == Some(DoorRole::Passage)) {
        if graph.edge_weights().all(|link| link.mover != Some(door.device)) {
            continue;
        }
        report.doors += 1;
        let has_nearer_node = |sides| !nearer_nodes(graph, door.origin, sides).is_empty();
        report.misbound_doors += usize::from(side_nodes(graph, numbers, door).is_some_and(has_nearer_node));
    }
}
