//! The last resort for a graph that thinning cannot fit into RCBot2's table: keeping the routes between the nodes that
//! matter most, and as much around them as there is room for.

use std::collections::VecDeque;

use waysmith_level::{RouteSearch, WaypointGraph};

/// Cuts the graph down to `limit` nodes. The `essential` ones are kept in any case, as far as the limit allows.
pub fn keep_backbone(graph: &mut WaypointGraph, essential: &[usize], limit: usize) {
    let count = graph.nodes.len();
    let (mut successors, mut predecessors) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for edge in &graph.edges {
        successors[edge.ends[0]].push((edge.ends[1], graph.length(edge)));
        predecessors[edge.ends[1]].push((edge.ends[0], graph.length(edge)));
    }
    let mut backbone = Backbone { is_kept: vec![false; count], kept: Vec::new(), limit };
    for node in essential {
        backbone.add(&[*node]);
    }
    let mut joined = Vec::from_iter(essential.first().copied());
    for &node in essential {
        for adjacent in [&successors, &predecessors] {
            backbone.add(&route_to_any(adjacent, node, &joined));
        }
        joined.push(node);
    }
    // Only what is linked both ways is added, so that no bot is led to where it cannot leave.
    let mut open =
        VecDeque::from_iter(backbone.kept.iter().copied().chain(essential.is_empty().then_some(0)));
    while let Some(node) = open.pop_front() {
        for &(next, _) in
            successors[node].iter().filter(|(next, _)| predecessors[node].iter().any(|it| it.0 == *next))
        {
            if !backbone.is_kept[next] && backbone.add(&[next]) {
                open.push_back(next);
            }
        }
    }
    graph.retain(|node| backbone.is_kept[node]);
}

struct Backbone {
    is_kept: Vec<bool>,
    kept: Vec<usize>,
    limit: usize,
}

impl Backbone {
    /// Keeps all of the nodes, or none if there is no room. Returns whether there was.
    fn add(&mut self, nodes: &[usize]) -> bool {
        let new = Vec::from_iter(nodes.iter().copied().filter(|node| !self.is_kept[*node]));
        if self.kept.len() + new.len() > self.limit {
            return false;
        }
        for node in new {
            self.is_kept[node] = true;
            self.kept.push(node);
        }
        true
    }
}

/// The nodes of the shortest route to the nearest of `ends`. Empty if there is none.
fn route_to_any(adjacent: &[Vec<(usize, f32)>], start: usize, ends: &[usize]) -> Vec<usize> {
    let mut search = RouteSearch::sparse();
    search.start_at(start, ());
    while let Some((node, cost)) = search.settle() {
        if ends.contains(&node) {
            return search.path_back(node).collect();
        }
        for &(next, length) in &adjacent[node] {
            search.relax(next, cost + length, ());
        }
    }
    Vec::new()
}
