//! The strongly connected components of a graph: the largest, and the islands and one-way traps beside it.

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;
use petgraph::visit::{Dfs, Reversed};
use waysmith_navgen::inspect::SurveyedFloor;

use super::graph::Audit;
use super::validate::Validation;
use crate::{Finding, Rule};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Connectivity {
    /// Bots get here from the largest component or from a spawn, and from here to the largest component.
    Joined,
    /// They get neither here nor away.
    Island,
    /// They could get away, but never get here.
    Unentered,
    /// They get here, and not away.
    Trap,
}

pub struct Components {
    graph: DiGraph<(), ()>,
    /// For each node, the number of its component.
    pub component_of: Vec<usize>,
    main: Option<NodeIndex>,
}

impl Components {
    pub fn new(count: usize, links: impl Iterator<Item = [usize; 2]>) -> Self {
        let mut graph = DiGraph::new();
        for _ in 0..count {
            graph.add_node(());
        }
        graph.extend_with_edges(links.map(|[from, to]| (from as u32, to as u32)));
        let (parts, mut component_of) = (kosaraju_scc(&graph), vec![0; count]);
        for (number, part) in parts.iter().enumerate() {
            for node in part {
                component_of[node.index()] = number;
            }
        }
        Self { main: parts.iter().max_by_key(|part| part.len()).map(|part| part[0]), graph, component_of }
    }

    /// For each node. Bots also begin at `starts`.
    pub fn connectivity(&self, starts: impl Iterator<Item = usize>) -> Vec<Connectivity> {
        let (graph, mut onward, mut back) = (&self.graph, Dfs::empty(&self.graph), Dfs::empty(&self.graph));
        back.stack.extend(self.main);
        while back.next(Reversed(graph)).is_some() {}
        onward.stack.extend(
            starts.map(NodeIndex::new).filter(|start| back.discovered[start.index()]).chain(self.main),
        );
        while onward.next(graph).is_some() {}
        let connectivity_of = |index: usize| match (onward.discovered[index], back.discovered[index]) {
            (true, true) => Connectivity::Joined,
            (false, false) => Connectivity::Island,
            (false, true) => Connectivity::Unentered,
            (true, false) => Connectivity::Trap,
        };
        (0..graph.node_count()).map(connectivity_of).collect()
    }
}

pub(super) fn findings(audit: &Audit, validation: &Validation, floor: &SurveyedFloor) -> Vec<Finding> {
    let (count, links) = (audit.graph.nodes.len(), audit.graph.edges.iter().map(|edge| edge.ends));
    let starts = floor.spawns.iter().filter_map(|(_, feet)| audit.locate(*feet)).collect_vec();
    let connectivity = Components::new(count, links.clone()).connectivity(starts.iter().copied());
    let mut groups = UnionFind::new(count);
    for [a, b] in links {
        if connectivity[a] == connectivity[b] {
            groups.union(a, b);
        }
    }
    let apart = (0..count).filter(|index| connectivity[*index] != Connectivity::Joined);
    let apart = apart.into_group_map_by(|index| groups.find(*index)).into_values();
    // A group that is all out of place has been reported as that.
    let apart = apart.filter(|group| group.iter().any(|index| validation.misplaced[*index].is_none()));
    let finding = |group: Vec<usize>| {
        let name = audit.named(&group.iter().map(|index| audit.id(*index)).collect_vec());
        let (rule, message, remedy) = match connectivity[group[0]] {
            Connectivity::Trap => (
                Rule::OneWayTrap,
                format!("links lead to {name}, and none leads back"),
                "add a way out, or remove the links that lead in",
            ),
            Connectivity::Unentered => {
                (Rule::GraphIsland, format!("no link leads to {name}"), "add a way in, or remove it")
            }
            _ => (
                Rule::GraphIsland,
                format!("no link joins {name} to the rest"),
                "link it both ways, or remove it",
            ),
        };
        let has_spawn = group.iter().any(|index| starts.contains(index));
        let note = has_spawn.then(|| "bots spawn there".into());
        audit.finding(rule, &group, audit.feet(group[0]), message, remedy).with_notes(note)
    };
    apart.sorted_by_key(|group| (std::cmp::Reverse(group.len()), group[0])).map(finding).collect()
}
