//! Taking out of a graph whatever would strand or hurt a bot. Bots take any edge, and their routing knows no risk.
//!
//! Each spawn and each objective has a main component: the largest strongly connected component that it leads to. No
//! edge is kept that leads to where there is no way back to one. A risky edge is kept only if it lies on the least risky
//! route to somewhere that matters, or on the least risky way back from anywhere.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use waysmith_level::{RouteSearch, TEAMS};

/// A part of the graph with more than this share of the nodes matters, even if there is nothing in it.
const LARGE_SHARE: f32 = 0.05;
/// A component with a spawn and this many nodes is where the game is played, even if it leads to a larger pit.
const MIN_PLAY_AREA_NODES: usize = 250;
/// What an edge costs that is shut until something is captured. Any risk is less.
const SHUT_COST: f32 = 1e5;

#[derive(Clone, Copy)]
pub struct Edge {
    pub ends: [usize; 2],
    /// 0 for an edge that is safe.
    pub risk: f32,
    /// The only team that can take it.
    pub team: Option<u8>,
    /// It is shut until something is captured.
    pub opens_later: bool,
}

/// The nodes that matter.
#[derive(Default)]
pub struct Places {
    /// Each with its team, unless it is for both.
    pub spawns: Vec<(usize, Option<u8>)>,
    pub objectives: Vec<usize>,
    pub pickups: Vec<usize>,
}

pub struct Pruned {
    /// For each edge.
    pub is_kept: Vec<bool>,
    /// For each node, whether it leads to a main component.
    pub leads_back: Vec<bool>,
}

/// The nodes that edges lead to from `starts`, and those themselves.
pub fn reachable(
    node_count: usize,
    edges: impl IntoIterator<Item = [usize; 2]>,
    starts: impl IntoIterator<Item = usize>,
) -> Vec<bool> {
    let mut successors = vec![Vec::new(); node_count];
    for [from, to] in edges {
        successors[from].push(to);
    }
    let (mut is_reached, mut open) = (vec![false; node_count], Vec::from_iter(starts));
    while let Some(node) = open.pop() {
        if !std::mem::replace(&mut is_reached[node], true) {
            open.extend(&successors[node]);
        }
    }
    is_reached
}

pub fn prune(node_count: usize, edges: &[Edge], places: &Places) -> Pruned {
    let safe = Components::of(node_count, edges.iter().filter(|edge| edge.risk == 0.0));
    let cores = cores(node_count, edges, places, &safe);
    let leads_back =
        reachable(node_count, edges.iter().map(|it| [it.ends[1], it.ends[0]]), cores.iter().copied());
    let mut router = RiskRouter {
        edges,
        is_kept: edges.iter().map(|edge| edge.risk == 0.0 && leads_back[edge.ends[1]]).collect(),
        leaving: vec![Vec::new(); node_count],
        entering: vec![Vec::new(); node_count],
    };
    for (index, edge) in edges.iter().enumerate().filter(|(_, edge)| leads_back[edge.ends[1]]) {
        router.leaving[edge.ends[0]].push(index);
        router.entering[edge.ends[1]].push(index);
    }

    let large = safe.members.iter().filter(|nodes| nodes.len() as f32 > LARGE_SHARE * node_count as f32);
    let large = Vec::from_iter(large.filter(|nodes| nodes.len() > 8).map(|nodes| nodes[0]));
    let destinations = [&cores[..], &places.objectives, &places.pickups, &large].concat();
    let has_teams = edges.iter().any(|edge| edge.team.is_some());
    for team in if has_teams { TEAMS.map(Some).to_vec() } else { vec![None] } {
        let spawns = places.spawns.iter().filter(|(_, only)| only.zip(team).is_none_or(|(a, b)| a == b));
        let starts = cores.iter().chain(spawns.map(|(node, _)| node));
        for component in BTreeSet::from_iter(starts.map(|node| safe.of_node[*node])) {
            let starts = places.spawns.iter().map(|(node, _)| *node).chain(cores.iter().copied());
            let starts = Vec::from_iter(starts.filter(|node| safe.of_node[*node] == component));
            router.keep_routes(&starts, &destinations, team, Direction::Forwards);
        }
        router.keep_routes(&cores, &Vec::from_iter(0..node_count), team, Direction::Backwards);
    }
    Pruned { is_kept: router.is_kept, leads_back }
}

/// The strongly connected components. Each comes before those that lead to it.
struct Components {
    members: Vec<Vec<usize>>,
    of_node: Vec<usize>,
}

impl Components {
    fn of<'a>(node_count: usize, edges: impl Iterator<Item = &'a Edge>) -> Self {
        let mut graph = DiGraph::<(), (), usize>::default();
        for _ in 0..node_count {
            graph.add_node(());
        }
        graph.extend_with_edges(edges.map(|edge| (edge.ends[0], edge.ends[1])));
        let to_indices = |nodes: Vec<_>| nodes.into_iter().map(petgraph::graph::NodeIndex::index).collect();
        let members: Vec<Vec<usize>> = kosaraju_scc(&graph).into_iter().map(to_indices).collect();
        let mut of_node = vec![0; node_count];
        for (component, nodes) in members.iter().enumerate() {
            for node in nodes {
                of_node[*node] = component;
            }
        }
        Self { members, of_node }
    }
}

/// For each main component, a node of the largest part of it that is joined by `safe` edges.
fn cores(node_count: usize, edges: &[Edge], places: &Places, safe: &Components) -> Vec<usize> {
    let all = Components::of(node_count, edges.iter());
    let mut successors = vec![Vec::new(); all.members.len()];
    for edge in edges {
        successors[all.of_node[edge.ends[0]]].push(all.of_node[edge.ends[1]]);
    }
    let with_spawn = BTreeSet::from_iter(places.spawns.iter().map(|(node, _)| all.of_node[*node]));
    // For each component, the weight and the index of the best that it leads to.
    let mut best = Vec::<(usize, usize)>::new();
    for (component, nodes) in all.members.iter().enumerate() {
        let is_play_area = nodes.len() >= MIN_PLAY_AREA_NODES && with_spawn.contains(&component);
        let own = (if is_play_area { 3 * nodes.len() } else { nodes.len() }, component);
        best.push(
            successors[component].iter().filter_map(|next| best.get(*next).copied()).fold(own, Ord::max),
        );
    }
    let origins = with_spawn.iter().copied().chain(places.objectives.iter().map(|node| all.of_node[*node]));
    let mains = BTreeSet::from_iter(origins.map(|component| best[component].1));
    let core = |main: usize| {
        all.members[main].iter().copied().max_by_key(|node| safe.members[safe.of_node[*node]].len())
    };
    mains.into_iter().filter_map(core).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forwards,
    Backwards,
}

struct RiskRouter<'a> {
    edges: &'a [Edge],
    is_kept: Vec<bool>,
    /// For each node, the indices of its edges.
    leaving: Vec<Vec<usize>>,
    entering: Vec<Vec<usize>>,
}

impl RiskRouter<'_> {
    /// Keeps the edges of the least risky route between the starts and each end. Those that are kept already are free.
    fn keep_routes(&mut self, starts: &[usize], ends: &[usize], team: Option<u8>, direction: Direction) {
        let (adjacent, far_end) =
            if direction == Direction::Forwards { (&self.leaving, 1) } else { (&self.entering, 0) };
        let mut search = RouteSearch::dense(adjacent.len());
        for start in starts {
            search.start_at(*start, None);
        }
        while let Some((node, cost)) = search.settle() {
            for &index in &adjacent[node] {
                let edge = self.edges[index];
                if edge.team.zip(team).is_none_or(|(only, team)| only == team) {
                    let risk = if self.is_kept[index] { 0.0 } else { edge.risk };
                    search.relax(
                        edge.ends[far_end],
                        cost + risk + if edge.opens_later { SHUT_COST } else { 0.0 },
                        Some(index),
                    );
                }
            }
        }
        let mut is_done = vec![false; adjacent.len()];
        for end in ends {
            for node in
                search.path_back(*end).take_while(|node| !std::mem::replace(&mut is_done[*node], true))
            {
                if let Some(Some(index)) = search.data(node) {
                    self.is_kept[*index] = true;
                }
            }
        }
    }
}
