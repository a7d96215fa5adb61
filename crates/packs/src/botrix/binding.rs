//! At the start of a map Botrix ties each door to the two waypoints that are nearest to its origin.
//! Those must be the pair on either side of it.

use std::collections::BTreeSet;

use glam::Vec3;
use petgraph::Direction;
use petgraph::algo::{DfsSpace, has_path_connecting};
use petgraph::graph::NodeIndex;
use petgraph::visit::NodeFiltered;
use waysmith_level::{Door, DoorRole, Level, Tag};

use super::numbers::Numbers;
use crate::ExportReport;
use crate::roaming::Graph;

/// Nothing further from a door's origin is tied to it.
pub(super) const RANGE: f32 = 100.0;
/// Botrix's figures have the precision of ours, but not the same rounding.
const MARGIN: f32 = 0.5;
/// A bot touches a waypoint that is less than 56 above or below its eyes, and may be jumping.
const DEEPEST_DIP: f32 = 28.0;

/// The door's two waypoints, if Botrix counts the door and the pack has both.
fn pair(graph: &Graph, numbers: &Numbers, door: &Door) -> Option<[NodeIndex; 2]> {
    let find = |side| graph.node_indices().find(|id| graph[*id].source == side && !graph[*id].is_added);
    let [a, b] = door.sides.filter(|_| numbers.of(door.device) != 0)?.map(find);
    Some([a?, b?])
}

/// The waypoints that Botrix would take in place of one of the pair. Walls may hide some from it.
fn rivals(graph: &Graph, origin: Vec3, pair: [NodeIndex; 2]) -> Vec<NodeIndex> {
    let distance = |id: NodeIndex| graph[id].eye.distance(origin);
    let reach = (distance(pair[0]).max(distance(pair[1])) + MARGIN).min(RANGE);
    graph.node_indices().filter(|id| !pair.contains(id) && distance(*id) < reach).collect()
}

/// Clears the surroundings of each door's origin: by the waypoints' heights, in which Botrix leaves
/// some freedom, and then by leaving out waypoints that no route needs.
pub(super) fn favour_pairs(level: &Level, numbers: &Numbers, graph: &mut Graph) {
    let held: BTreeSet<_> = graph.node_weights().map(|stop| stop.source).collect();
    let pairs = level.doors.iter().filter_map(|door| door.sides);
    let sides: BTreeSet<_> =
        pairs.filter(|pair| pair.iter().all(|side| held.contains(side))).flatten().collect();
    for door in &level.doors {
        let Some(pair) = pair(graph, numbers, door) else { continue };
        if rivals(graph, door.origin, pair).is_empty() {
            continue;
        }
        let heights = |graph: &Graph, id: NodeIndex| {
            let (eye, feet) = (graph[id].eye, level.waypoint(graph[id].source).position);
            ((eye.z - DEEPEST_DIP).max(feet.z + DEEPEST_DIP).min(eye.z), eye.z)
        };
        for id in pair {
            let (lowest, highest) = heights(graph, id);
            graph[id].eye.z = door.origin.z.clamp(lowest, highest);
        }
        let mut spare = Vec::new();
        for id in rivals(graph, door.origin, pair) {
            let waypoint = level.waypoint(graph[id].source);
            let is_plain = waypoint.tags.iter().all(|tag| matches!(tag, Tag::Wait { .. }));
            if is_plain && !sides.contains(&graph[id].source) && is_spare(graph, id, &spare) {
                spare.push(id);
            } else if !sides.contains(&graph[id].source) {
                let (lowest, highest) = heights(graph, id);
                graph[id].eye.z = if door.origin.z > lowest.midpoint(highest) { lowest } else { highest };
            }
        }
        *graph = graph.filter_map(|id, stop| (!spare.contains(&id)).then_some(*stop), |_, path| Some(*path));
    }
}

fn is_spare(graph: &Graph, id: NodeIndex, gone: &[NodeIndex]) -> bool {
    let rest = NodeFiltered::from_fn(graph, |other| other != id && !gone.contains(&other));
    let mut space = DfsSpace::new(graph);
    let around = |direction| graph.neighbors_directed(id, direction).filter(|other| !gone.contains(other));
    around(Direction::Incoming).all(|from| {
        around(Direction::Outgoing).all(|to| has_path_connecting(&rest, from, to, Some(&mut space)))
    })
}

/// Whether a waypoint at this place would come between a door and its pair.
pub(super) fn is_reserved(level: &Level, numbers: &Numbers, eye: Vec3) -> bool {
    let is_bound = |door: &&Door| door.sides.is_some() && numbers.of(door.device) != 0;
    level.doors.iter().filter(is_bound).any(|door| door.origin.distance(eye) < RANGE)
}

pub(super) fn report(level: &Level, numbers: &Numbers, graph: &Graph, report: &mut ExportReport) {
    for door in level.doors.iter().filter(|door| door.role == Some(DoorRole::Passage)) {
        let mut paths = graph.edge_weights().filter(|path| path.mover == Some(door.device)).peekable();
        if paths.peek().is_none() {
            continue;
        }
        let opens = paths.any(|path| !path.is_shut);
        report.doors += 1;
        report.doors_left_shut += usize::from(!opens);
        let is_misled = |pair| !rivals(graph, door.origin, pair).is_empty();
        report.doors_bound_amiss += usize::from(pair(graph, numbers, door).is_some_and(is_misled));
    }
}
