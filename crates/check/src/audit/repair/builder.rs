//! The repaired graph while it is being put together.

use itertools::Itertools;
use waysmith_level::WaypointGraph;

use crate::audit::components::{Components, Connectivity};

pub struct RepairBuilder {
    /// For each node, its id in the original file and in the generated one.
    pub points: Vec<[Option<u32>; 2]>,
    pub graph: WaypointGraph,
}

impl RepairBuilder {
    pub fn add(&mut self, filling: &WaypointGraph, index: usize) -> usize {
        self.points.push([None, Some(filling.nodes[index].id)]);
        self.graph.nodes.push(filling.nodes[index].clone());
        self.points.len() - 1
    }

    /// Drops duplicate links, and the original graph's islands. Waypoints in a trap go too, since bots roam to any; areas stay.
    pub fn prune(&mut self, starts: Vec<usize>, keeps_traps: bool) {
        self.graph.edges = self.graph.edges.iter().copied().unique_by(|edge| edge.ends).collect();
        let count = self.points.len();
        let is_generated = |index: &usize| self.points[*index][1].is_some();
        let parts = Components::new(count, self.graph.edges.iter().map(|edge| edge.ends));
        let connectivity = parts.connectivity((0..count).filter(is_generated).chain(starts.iter().copied()));
        let is_kept = Vec::from_iter((0..count).map(|index| {
            is_generated(&index)
                || starts.contains(&index)
                || connectivity[index] == Connectivity::Joined
                || (keeps_traps && connectivity[index] == Connectivity::Trap)
        }));
        self.retain(&is_kept);
    }

    pub fn retain(&mut self, is_kept: &[bool]) {
        self.graph.retain(|index| is_kept[index]);
        self.points =
            self.points.iter().zip(is_kept).filter_map(|(ids, is_kept)| is_kept.then_some(*ids)).collect();
    }
}
