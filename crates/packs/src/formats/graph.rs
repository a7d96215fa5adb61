//! What the formats share in going to and from a [`WaypointGraph`].

use rustc_hash::{FxHashMap, FxHashSet};
use waysmith_level::{EdgeMove, GraphEdge, GraphNode, WaypointGraph};

/// A repaired graph. Its nodes come from the pack under repair, and from a donor pack in the same format that fills
/// the gaps.
#[derive(Clone, Debug, Default)]
pub struct GraphRepair {
    /// For each node, its id in the pack and its id in the donor. It has at least one of the two.
    pub nodes: Vec<[Option<u32>; 2]>,
    /// The edges, whose ends are indices into the nodes.
    pub edges: Vec<GraphEdge>,
    /// The pairs of nodes that see each other.
    pub sight: Vec<[usize; 2]>,
}

/// Builds a graph from links between nodes' ids. Like the loaders, it drops links to a missing node, links to their
/// own start, and duplicates.
pub fn graph_from_links(
    nodes: Vec<GraphNode>,
    links: impl Iterator<Item = ([u32; 2], EdgeMove)>,
) -> WaypointGraph {
    // In reverse, so that the first of two nodes with one id counts.
    let indices = FxHashMap::from_iter(nodes.iter().enumerate().rev().map(|(index, node)| (node.id, index)));
    let mut seen = FxHashSet::default();
    let mut edges = Vec::new();
    for ([from, to], motion) in links {
        if from != to
            && seen.insert([from, to])
            && let (Some(&from), Some(&to)) = (indices.get(&from), indices.get(&to))
        {
            edges.push(GraphEdge { ends: [from, to], motion });
        }
    }
    WaypointGraph { nodes, edges }
}
