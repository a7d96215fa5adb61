//! How a graph hangs together by the links that it states: its main part, and the islands and traps beside that.

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;
use petgraph::visit::{Dfs, Reversed};
use waysmith_navgen::inspect::SurveyedFloor;

use super::{Audit, Trial};
use crate::{Finding, Rule};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Standing {
    /// Bots get here from the main part or from a spawn, and from here to the main part.
    Joined,
    /// They get neither here nor away.
    Island,
    /// They could get away, but never get here.
    Unentered,
    /// They get here, and not away.
    Trap,
}

pub struct Parts {
    graph: DiGraph<(), ()>,
    /// For each station, a number that those share which lead to each other.
    pub part_of: Vec<usize>,
    main: Option<NodeIndex>,
}

impl Parts {
    pub fn new(count: usize, links: impl Iterator<Item = [usize; 2]>) -> Self {
        let mut graph = DiGraph::new();
        (0..count).for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(links.map(|[from, to]| (from as u32, to as u32)));
        let (parts, mut part_of) = (kosaraju_scc(&graph), vec![0; count]);
        for (number, part) in parts.iter().enumerate() {
            part.iter().for_each(|node| part_of[node.index()] = number);
        }
        Self { main: parts.iter().max_by_key(|part| part.len()).map(|part| part[0]), graph, part_of }
    }

    /// For each station. Bots also begin at `starts`.
    pub fn standings(&self, starts: impl Iterator<Item = usize>) -> Vec<Standing> {
        let (graph, mut onward, mut back) = (&self.graph, Dfs::empty(&self.graph), Dfs::empty(&self.graph));
        back.stack.extend(self.main);
        while back.next(Reversed(graph)).is_some() {}
        onward.stack.extend(
            starts.map(NodeIndex::new).filter(|start| back.discovered[start.index()]).chain(self.main),
        );
        while onward.next(graph).is_some() {}
        let standing = |index: usize| match (onward.discovered[index], back.discovered[index]) {
            (true, true) => Standing::Joined,
            (false, false) => Standing::Island,
            (false, true) => Standing::Unentered,
            (true, false) => Standing::Trap,
        };
        (0..graph.node_count()).map(standing).collect()
    }
}

pub(super) fn findings(audit: &Audit, trial: &Trial, reach: &SurveyedFloor) -> Vec<Finding> {
    let (count, links) = (audit.sketch.stations.len(), audit.sketch.legs.iter().map(|leg| leg.ends));
    let starts = reach.spawns.iter().filter_map(|(_, feet)| audit.locate(*feet)).collect_vec();
    let standings = Parts::new(count, links.clone()).standings(starts.iter().copied());
    let mut groups = UnionFind::new(count);
    links.filter(|[a, b]| standings[*a] == standings[*b]).for_each(|[a, b]| _ = groups.union(a, b));
    let apart = (0..count).filter(|index| standings[*index] != Standing::Joined);
    let apart = apart.into_group_map_by(|index| groups.find(*index)).into_values();
    // A group that is all out of place has been reported as that.
    let apart = apart.filter(|group| group.iter().any(|index| trial.misfits[*index].is_none()));
    let finding = |group: Vec<usize>| {
        let name = audit.named(&group.iter().map(|index| audit.id(*index)).collect_vec());
        let (rule, message, remedy) = match standings[group[0]] {
            Standing::Trap => (
                Rule::OneWayTrap,
                format!("links lead to {name}, and none leads back"),
                "add a way out, or remove the links that lead in",
            ),
            Standing::Unentered => {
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
        audit.finding(rule, &group, audit.feet(group[0]), message, remedy).noting(note)
    };
    apart.sorted_by_key(|group| (std::cmp::Reverse(group.len()), group[0])).map(finding).collect()
}
