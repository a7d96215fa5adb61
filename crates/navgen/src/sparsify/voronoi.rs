//! The graph Voronoi diagram of the vertices on the lattice. Dijkstra's search from all vertices at once, with
//! a bucket queue, gives each node an owner and a path to it. Steps near walls cost more, so those paths keep
//! to the middle of passages.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::clearance::Clearance;
use super::graph::VertexId;
use crate::survey::{Lattice, NodeId, SPACING, Survey};

/// The cost of a step between nodes with different needs. It is more than any path within a region costs, so
/// regions end at doors.
const ZONE_CHANGE_COST: u32 = 500;

#[derive(Clone, Copy)]
struct NodeLabel {
    owner: VertexId,
    /// The next node on the path to the owner. The owner's own node is its own parent.
    parent: NodeId,
    cost: u32,
}

pub struct Voronoi {
    /// Indexed by node.
    labels: Vec<Option<NodeLabel>>,
}

/// Two vertices whose regions touch.
pub struct Border {
    pub ends: [VertexId; 2],
    /// The cheapest path from the first one's node to the second one's, through those two regions.
    pub path: Vec<NodeId>,
}

impl Voronoi {
    /// `sites` has each vertex with its node.
    pub fn new(survey: &Survey, clearance: &Clearance, sites: &[(VertexId, NodeId)]) -> Self {
        let Survey { lattice, zones, .. } = survey;
        let mut labels: Vec<Option<NodeLabel>> = vec![None; lattice.nodes.len()];
        let entry_costs = Vec::from_iter(lattice.ids().map(|node| entry_cost(lattice, clearance, node)));
        // Every step costs something, so a bucket is complete when its turn comes.
        let mut buckets = BTreeMap::<u32, Vec<NodeId>>::new();
        for &(owner, node) in sites {
            labels[node.index()].get_or_insert(NodeLabel { owner, parent: node, cost: 0 });
            buckets.entry(0).or_default().push(node);
        }
        while let Some((cost, mut nodes)) = buckets.pop_first() {
            nodes.sort();
            for node in nodes {
                let Some(label) = labels[node.index()].filter(|label| label.cost == cost) else { continue };
                for next in lattice[node].neighbours() {
                    let penalty = if zones.have_same_needs(node, next) { 0 } else { ZONE_CHANGE_COST };
                    let cost = cost + u32::from(entry_costs[next.index()]) + penalty;
                    if labels[next.index()].is_none_or(|known| cost < known.cost) {
                        labels[next.index()] = Some(NodeLabel { owner: label.owner, parent: node, cost });
                        buckets.entry(cost).or_default().push(next);
                    }
                }
            }
        }
        Self { labels }
    }

    pub fn owner(&self, node: NodeId) -> Option<VertexId> {
        self.labels[node.index()].map(|label| label.owner)
    }

    /// The path from a node to its owner's node, both included.
    pub fn path_to_owner(&self, node: NodeId) -> Vec<NodeId> {
        let parent =
            |at: &NodeId| self.labels[at.index()].map(|label| label.parent).filter(|parent| parent != at);
        std::iter::successors(Some(node), parent).collect()
    }

    /// All borders, cheapest path first.
    pub fn borders(&self, lattice: &Lattice, sites: &[(VertexId, NodeId)]) -> Vec<Border> {
        // For each pair of vertices, the cost of the best path and the lattice edge at which it changes region.
        let mut cheapest: FxHashMap<[VertexId; 2], (u32, NodeId, NodeId)> = FxHashMap::default();
        let mut offer = |ends: [VertexId; 2], crossing| {
            cheapest.entry(ends).and_modify(|best| *best = (*best).min(crossing)).or_insert(crossing);
        };
        for here in lattice.ids() {
            let Some(near) = self.labels[here.index()] else { continue };
            for there in lattice[here].neighbours() {
                if let Some(far) = self.labels[there.index()].filter(|far| near.owner < far.owner) {
                    offer([near.owner, far.owner], (near.cost + far.cost, here, there));
                }
            }
        }
        // A vertex that shares its node with another owns nothing, but must be linked all the same.
        for &(vertex, node) in sites {
            if let Some(owner) = self.owner(node).filter(|owner| *owner != vertex) {
                offer([vertex, owner], (0, node, node));
            }
        }
        let mut crossings: Vec<_> = cheapest.into_iter().map(|(ends, crossing)| (crossing, ends)).collect();
        crossings.sort_unstable();
        let border = |((_, here, there), ends)| Border {
            ends,
            path: self.path_to_owner(here).into_iter().rev().chain(self.path_to_owner(there)).collect(),
        };
        crossings.into_iter().map(border).collect()
    }
}

/// Entering a node costs more near walls and edges, and more again where a player must crouch.
fn entry_cost(lattice: &Lattice, clearance: &Clearance, node: NodeId) -> u8 {
    let base = if clearance.is_tight(node) {
        10
    } else if clearance.at(node) < 2.0 * SPACING {
        5
    } else {
        4
    };
    base + 6 * u8::from(!clearance.is_firm(node)) + 8 * u8::from(lattice[node].spot.is_low)
}
