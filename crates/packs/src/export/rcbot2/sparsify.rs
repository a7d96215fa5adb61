//! Removing nodes until a graph is within RCBot2's limit. No edge is added, so no move is unproved.
//!
//! A node is removed if every route through it has a short detour, and if nearby nodes can cover its floor. Each pass
//! allows longer detours or greater distances than the one before.

use std::mem::take;

use waysmith_level::{GraphNode, NodeFlag, RouteSearch, WaypointGraph};

use super::backbone::keep_backbone;
use crate::bot_params::BotParams;
use crate::formats::rcw::RCBOT2_MAX_WAYPOINTS;

const BARRING_FLAGS: [NodeFlag; 5] = [
    NodeFlag::FirstTeam,
    NodeFlag::SecondTeam,
    NodeFlag::OpensLater,
    NodeFlag::BombWall,
    NodeFlag::NoHostages,
];

/// For each pass, in map units: how much longer a route may get, and how far a removed node may be from the node that
/// covers it.
const PASSES: [(f32, f32); 8] = {
    // A waypoint serves floor up to 122 units from it, so this keeps all floor within a bot's range.
    let near = BotParams::RCBOT2.range - 122.0;
    [
        (32.0, near),
        (96.0, near),
        (200.0, near),
        (400.0, near),
        (800.0, near),
        (1600.0, near),
        (1600.0, 2.0 * near),
        (6400.0, f32::MAX),
    ]
};

/// Returns how many nodes were removed. `spawns` are indices of nodes. Those stay, and so do the objectives.
pub fn sparsify(graph: &mut WaypointGraph, spawns: &[usize]) -> usize {
    let count = graph.nodes.len();
    if count <= RCBOT2_MAX_WAYPOINTS {
        return 0;
    }
    let objectives = graph.nodes.iter().filter(|node| has_any(node, &NodeFlag::OBJECTIVES));
    let essential = objectives.chain(spawns.iter().map(|index| &graph.nodes[*index]));
    let essential = Vec::from_iter(essential.map(|node| node.id));
    let mut remover = NodeRemover::new(graph);
    // A multiplicative hash spreads each pass over the whole map, since the last one stops part of the way through.
    let mut order = Vec::from_iter(0..count);
    order.sort_by_key(|index| (*index as u32).wrapping_mul(2_654_435_761));
    let mut left = count;
    for (max_detour, max_distance) in PASSES.into_iter().flat_map(|pass| [pass; 2]) {
        for &node in &order {
            // Only the last pass removes nodes with flags.
            let is_removable = (graph.nodes[node].flags.is_empty() || max_distance == f32::MAX)
                && !essential.contains(&graph.nodes[node].id);
            if left > RCBOT2_MAX_WAYPOINTS
                && is_removable
                && remover.try_remove(node, max_detour, max_distance)
            {
                left -= 1;
            }
        }
    }
    let covered = remover.covered;
    graph.retain(|node| !covered[node].is_empty());
    if left > RCBOT2_MAX_WAYPOINTS {
        let indices = essential.iter().filter_map(|id| graph.nodes.iter().position(|node| node.id == *id));
        let indices = Vec::from_iter(indices);
        keep_backbone(graph, &indices, RCBOT2_MAX_WAYPOINTS);
    }
    count - graph.nodes.len()
}

fn has_any(node: &GraphNode, flags: &[NodeFlag]) -> bool {
    flags.iter().any(|flag| node.flags.contains(flag))
}

struct NodeRemover<'a> {
    graph: &'a WaypointGraph,
    successors: Vec<Vec<usize>>,
    predecessors: Vec<Vec<usize>>,
    /// For each remaining node, the nodes whose floor it covers, itself included. Empty for a removed node.
    covered: Vec<Vec<usize>>,
}

impl<'a> NodeRemover<'a> {
    fn new(graph: &'a WaypointGraph) -> Self {
        let count = graph.nodes.len();
        let mut successors = vec![Vec::new(); count];
        let mut predecessors = vec![Vec::new(); count];
        for [from, to] in graph.edges.iter().map(|edge| edge.ends) {
            successors[from].push(to);
            predecessors[to].push(from);
        }
        Self { graph, successors, predecessors, covered: (0..count).map(|node| vec![node]).collect() }
    }

    fn distance(&self, a: usize, b: usize) -> f32 {
        self.graph.nodes[a].feet.distance(self.graph.nodes[b].feet)
    }

    fn try_remove(&mut self, node: usize, max_detour: f32, max_distance: f32) -> bool {
        if self.covered[node].is_empty() {
            return false;
        }
        let replacements = self.covered[node].iter().map(|it| self.replacement(node, *it, max_distance));
        let Some(replacements) = replacements.collect::<Option<Vec<usize>>>() else { return false };
        if !self.predecessors[node].iter().all(|from| self.has_detours(*from, node, max_detour)) {
            return false;
        }
        for (covered, replacement) in take(&mut self.covered[node]).into_iter().zip(replacements) {
            self.covered[replacement].push(covered);
        }
        for to in take(&mut self.successors[node]) {
            self.predecessors[to].retain(|it| *it != node);
        }
        for from in take(&mut self.predecessors[node]) {
            self.successors[from].retain(|it| *it != node);
        }
        true
    }

    /// The node within two edges of `removed` that is nearest to `covered`, if that is near enough.
    fn replacement(&self, removed: usize, covered: usize, max_distance: f32) -> Option<usize> {
        let neighbours = self.successors[removed].iter().chain(&self.predecessors[removed]);
        neighbours
            .flat_map(|&next| self.successors[next].iter().copied().chain([next]))
            .filter(|node| *node != removed)
            .min_by_key(|node| self.distance(*node, covered).to_bits())
            .filter(|node| self.distance(*node, covered) <= max_distance)
    }

    /// Whether `start` has another edge, and reaches all successors of `removed` without it, each within the detour.
    fn has_detours(&self, start: usize, removed: usize, max_detour: f32) -> bool {
        let limit = |end: usize| self.distance(start, removed) + self.distance(removed, end) + max_detour;
        let mut ends = Vec::from_iter(self.successors[removed].iter().copied().filter(|end| *end != start));
        let max_cost = ends.iter().map(|end| limit(*end)).fold(0.0, f32::max);
        let mut search = RouteSearch::sparse().with_max_cost(max_cost);
        search.start_at(start, ());
        while !ends.is_empty()
            && let Some((node, cost)) = search.settle()
        {
            ends.retain(|end| *end != node || cost > limit(node));
            // Not every bot can pass these, so they are no detour for a node that all can.
            let may_pass = |next: usize| {
                ends.contains(&next)
                    || !has_any(&self.graph.nodes[next], &BARRING_FLAGS)
                    || self.graph.nodes[next].flags == self.graph.nodes[removed].flags
            };
            for &next in self.successors[node].iter().filter(|next| **next != removed && may_pass(**next)) {
                search.relax(next, cost + self.distance(node, next), ());
            }
        }
        ends.is_empty() && self.successors[start].len() > 1
    }
}
