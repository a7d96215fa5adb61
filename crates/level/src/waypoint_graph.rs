//! Another program's graph, in terms that belong to no one format. Nothing in it has been proved.

use std::collections::BTreeSet;

use glam::Vec3;

use crate::model::{Aim, NodeFlag};

/// A directed graph of waypoints. Its positions lie within the world, and it has no duplicate edges and no loops.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WaypointGraph {
    /// In the order of the file.
    pub nodes: Vec<GraphNode>,
    /// In the order of the file.
    pub edges: Vec<GraphEdge>,
}

/// A waypoint, or the middle of an area of a nav mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphNode {
    /// The id that its file gives it, which need not be its index.
    pub id: u32,
    /// The position of the feet of a player who stands there.
    pub feet: Vec3,
    pub flags: BTreeSet<NodeFlag>,
    /// Where to look, for the flags that need that.
    pub aim: Option<Aim>,
    /// How far from the node a bot may stray, in map units.
    pub radius: f32,
    /// The number by which RCBot2 ties the node to an objective.
    pub objective: u32,
}

/// A directed edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GraphEdge {
    /// The indices of the nodes at which it begins and ends.
    pub ends: [usize; 2],
    pub motion: EdgeMove,
}

/// What a bot is told to do on an edge, besides steering at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EdgeMove {
    /// When to jump, in seconds from the start.
    pub jump_at: Option<f32>,
    pub jumps_twice: bool,
    pub crouches: bool,
    pub sprints: bool,
    pub stops_first: bool,
    pub climbs_ladder: bool,
    pub climbs_box: bool,
    pub rides_lift: bool,
    /// The move is a link of its own in a nav mesh, and no connection between the edges of two areas.
    pub is_off_mesh: bool,
    pub passes_door: bool,
    /// Something must be broken on the way.
    pub breaks: bool,
    /// The move does damage.
    pub hurts: bool,
    pub is_dark: bool,
}

impl WaypointGraph {
    /// Keeps only the nodes whose index `is_kept`, and the edges between those.
    pub fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        let mut new_indices = vec![None; self.nodes.len()];
        for (index, node) in std::mem::take(&mut self.nodes).into_iter().enumerate() {
            if is_kept(index) {
                new_indices[index] = Some(self.nodes.len());
                self.nodes.push(node);
            }
        }
        for edge in std::mem::take(&mut self.edges) {
            if let [Some(from), Some(to)] = edge.ends.map(|end| new_indices[end]) {
                self.edges.push(GraphEdge { ends: [from, to], ..edge });
            }
        }
    }

    /// The straight distance between an edge's ends.
    pub fn length(&self, edge: &GraphEdge) -> f32 {
        self.nodes[edge.ends[0]].feet.distance(self.nodes[edge.ends[1]].feet)
    }
}
