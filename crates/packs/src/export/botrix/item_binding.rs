//! Botrix ties an item to the waypoint that is nearest to it, and its bots walk no further than that.

use glam::Vec3;
use waysmith_level::{Level, Tag};

use crate::export::bot_graph::{BotGraph, BotNode};

/// An item's origin is about this high above the floor.
const ITEM_HEIGHT: f32 = 8.0;
/// A waypoint that is this much too low is still touched.
const MAX_LOWERING: f32 = 32.0;
/// A waypoint that is this near to an item, as seen from above, is as good as its own.
const SAME_PLACE: f32 = 24.0;

/// Lowers the waypoint of each pickup to which another, such as one on a lower floor, is nearer.
pub fn make_own_nearest(level: &Level, graph: &mut BotGraph) {
    for id in graph.node_indices() {
        let (node, waypoint) = (graph[id], level.waypoint(graph[id].waypoint));
        if node.is_added || !waypoint.is_pickup() || waypoint.has(&Tag::Ladder) {
            continue;
        }
        let item = waypoint.position + Vec3::Z * ITEM_HEIGHT;
        let is_elsewhere =
            |other: &&BotNode| other.position.truncate().distance(item.truncate()) > SAME_PLACE;
        let nearest = graph
            .node_weights()
            .filter(is_elsewhere)
            .map(|other| other.position.distance(item))
            .fold(f32::MAX, f32::min);
        graph[id].position.z -= (node.position.distance(item) - nearest + 2.0).clamp(0.0, MAX_LOWERING);
    }
}
