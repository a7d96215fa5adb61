//! Which generated links a repaired graph needs.

use std::collections::BTreeSet;

use itertools::Itertools;
use waysmith_level::NodeFlag::{FirstTeam, SecondTeam};
use waysmith_level::{GraphEdge, RouteSearch, WaypointGraph};

use crate::audit::components::Components;

/// What a unit of an original link costs, where one of a generated link costs 1.
const ORIGINAL_COST: f32 = 0.05;

/// Finds the links that join some nodes to the rest of a graph both ways, with as few generated ones as may be.
pub struct RouteKeeper<'a> {
    graph: &'a WaypointGraph,
    is_original: &'a [bool],
    /// For each node, the indices of the links that begin there, and of those that end there.
    links_at: [Vec<Vec<usize>>; 2],
    component_of: Vec<usize>,
}

impl<'a> RouteKeeper<'a> {
    pub fn new(graph: &'a WaypointGraph, is_original: &'a [bool]) -> Self {
        let mut links_at = [(); 2].map(|()| vec![Vec::new(); graph.nodes.len()]);
        for (index, edge) in graph.edges.iter().enumerate() {
            links_at[0][edge.ends[0]].push(index);
            links_at[1][edge.ends[1]].push(index);
        }
        let component_of =
            Components::new(graph.nodes.len(), graph.edges.iter().map(|edge| edge.ends)).component_of;
        Self { graph, is_original, links_at, component_of }
    }

    /// For each link, whether a wanted node needs it.
    pub fn links_for(&self, is_wanted: &[bool]) -> Vec<bool> {
        let wanted = is_wanted.iter().positions(|it| *it).collect_vec();
        let teams = [FirstTeam, SecondTeam].into_iter();
        let teams = teams.filter(|team| self.graph.nodes.iter().any(|node| node.flags.contains(team)));
        let barred = teams.map(Some).chain([None]).collect_vec();
        // The first root's searches also find the ways between components, as out of a spawn room.
        let is_between =
            |edge: &GraphEdge| self.component_of[edge.ends[0]] != self.component_of[edge.ends[1]];
        let mut is_needed = vec![false; self.graph.edges.len()];
        for (rank, root) in self.roots(&wanted).into_iter().enumerate() {
            for (team, near_end) in barred.iter().cartesian_product([0, 1]) {
                let may_take = |edge: &GraphEdge| {
                    (rank == 0 || !is_between(edge))
                        && team.is_none_or(|team| {
                            !self.graph.nodes[edge.ends[1 - near_end]].flags.contains(&team)
                        })
                };
                self.mark_routes(root, near_end, &wanted, may_take, &mut is_needed);
            }
        }
        is_needed
    }

    /// A wanted node of each strongly connected component, the largest first. It is in the largest part that original links join.
    fn roots(&self, wanted: &[usize]) -> Vec<usize> {
        let original = self.graph.edges.iter().zip(self.is_original).filter(|(_, is_original)| **is_original);
        let part_of =
            Components::new(self.graph.nodes.len(), original.map(|(edge, _)| edge.ends)).component_of;
        let (sizes, part_sizes) = (self.component_of.iter().counts(), part_of.iter().counts());
        let rank = |node: &usize| {
            let is_for_both =
                ![FirstTeam, SecondTeam].iter().any(|it| self.graph.nodes[*node].flags.contains(it));
            std::cmp::Reverse((sizes[&self.component_of[*node]], part_sizes[&part_of[*node]], is_for_both))
        };
        wanted.iter().copied().sorted_by_key(rank).unique_by(|node| self.component_of[*node]).collect()
    }

    /// Marks the cheapest routes from `root` to the wanted nodes or, with a `near_end` of 1, from them to it.
    fn mark_routes(
        &self,
        root: usize,
        near_end: usize,
        wanted: &[usize],
        may_take: impl Fn(&GraphEdge) -> bool,
        is_needed: &mut [bool],
    ) {
        let mut search = RouteSearch::sparse();
        search.start_at(root, None);
        let mut settled = Vec::new();
        while let Some((node, cost)) = search.settle() {
            settled.push(node);
            for &index in self.links_at[near_end][node].iter().filter(|it| may_take(&self.graph.edges[**it]))
            {
                let ends = self.graph.edges[index].ends;
                let length = 1.0 + self.graph.nodes[ends[0]].feet.distance(self.graph.nodes[ends[1]].feet);
                let rate = if self.is_original[index] || is_needed[index] { ORIGINAL_COST } else { 1.0 };
                search.relax(ends[1 - near_end], cost + rate * length, Some(index));
            }
        }
        let mut is_done = BTreeSet::new();
        for end in settled.into_iter().filter(|node| wanted.binary_search(node).is_ok()) {
            for node in search.path_back(end).take_while(|node| is_done.insert(*node)) {
                if let Some(Some(index)) = search.data(node) {
                    is_needed[*index] = true;
                }
            }
        }
    }
}
