//! The repaired graph while it is being put together.

use itertools::Itertools;
use waysmith_level::WaypointGraph;
use waysmith_navgen::inspect::Inspector;
use waysmith_packs::{GraphRepair, Pack};

use crate::audit::components::{Components, Connectivity};
use crate::audit::graph::Audit;

#[derive(Clone)]
pub struct RepairBuilder {
    /// For each node, its id in the original file and in the generated one.
    pub points: Vec<[Option<u32>; 2]>,
    pub graph: WaypointGraph,
}

impl RepairBuilder {
    pub fn new(original: WaypointGraph) -> Self {
        Self { points: original.nodes.iter().map(|node| [Some(node.id), None]).collect(), graph: original }
    }

    /// In the format of the audited pack. `filler` is the generated one.
    pub fn to_pack(&self, audit: &Audit, filler: &Pack) -> Pack {
        let sight = if let Pack::Way(_) = audit.pack {
            Inspector::new(audit.map_world)
                .sight_pairs(&self.graph.nodes.iter().map(|node| node.feet).collect_vec())
        } else {
            Vec::new()
        };
        let repair = GraphRepair { nodes: self.points.clone(), edges: self.graph.edges.clone(), sight };
        audit.pack.repaired(filler, &repair, &audit.map_world.player()).unwrap_or_else(|| filler.clone())
    }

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
