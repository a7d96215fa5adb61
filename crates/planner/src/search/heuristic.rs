//! The admissible heuristic of A*: the maximum of a pattern database, and of the sum of the players'
//! distances to their goal regions with every passage open.

use std::collections::VecDeque;

use super::abstraction::Abstraction;
use super::budget::{Budget, Limit};
use super::graph::PlacementId;
use super::pattern_database::PatternDatabase;
use super::space::SearchSpace;
use super::state_bitset::{BitBlock, FULL_BLOCK, Pattern};
use super::state_packer::{StatePacker, node_of};
use crate::model::{Puzzle, RegionId};

/// What is cached for a node of the graph of placements. It does not depend on the wiring.
#[derive(Clone, Copy)]
struct NodeEstimate {
    /// The sum of the players' distances, or `None` if one cannot get to its goal region.
    walking_distance: Option<u32>,
    abstract_node: Option<PlacementId>,
}

pub struct AdmissibleHeuristic {
    goal_distances: Vec<(usize, Vec<Option<u32>>)>,
    abstraction: Option<Abstraction>,
    /// The largest limit on its nodes with which building the abstraction has been tried.
    tried_max_nodes: usize,
    database: PatternDatabase,
    estimates: Vec<NodeEstimate>,
}

impl AdmissibleHeuristic {
    pub fn new(puzzle: &Puzzle) -> Self {
        Self {
            goal_distances: distances_to_goal(puzzle),
            abstraction: None,
            tried_max_nodes: 0,
            database: PatternDatabase::default(),
            estimates: Vec::new(),
        }
    }

    /// An estimate of the memory in use.
    pub fn bytes(&self) -> usize {
        let abstraction =
            self.abstraction.as_ref().map_or(0, |abstraction| abstraction.graph.bytes() * 3 / 2);
        abstraction + self.database.bytes() + self.estimates.capacity() * size_of::<NodeEstimate>()
    }

    /// The abstraction, if it has at most `max_nodes` nodes. A larger one is withheld even if it is cached,
    /// so that plans do not depend on earlier searches.
    pub fn abstraction_within(
        &mut self,
        space: &SearchSpace,
        max_nodes: usize,
        budget: &Budget,
    ) -> Result<Option<&Abstraction>, Limit> {
        if self.abstraction.is_none() && self.tried_max_nodes < max_nodes {
            let budget = Budget { bytes: budget.bytes / 2, ..budget.clone() };
            self.abstraction = Abstraction::new(space, max_nodes, &budget)?;
            self.tried_max_nodes = max_nodes;
            self.estimates = Vec::new();
        }
        Ok(self.abstraction.as_ref().filter(|abstraction| abstraction.graph.len() <= max_nodes))
    }

    /// Builds the pattern database for the current wiring, as far out as the initial state.
    pub fn build_database(
        &mut self,
        puzzle: &Puzzle,
        pattern: &Pattern,
        initial_rank: usize,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let Some(Abstraction { graph, reversed, .. }) = &self.abstraction else { return Ok(()) };
        let goal_states = pattern
            .states_satisfying(&puzzle.goal.conditions)
            .unwrap_or_else(|| vec![FULL_BLOCK; pattern.blocks()]);
        let write_goal_states = |node: PlacementId, states: &mut [BitBlock]| {
            if graph.is_goal(node) {
                states.copy_from_slice(&goal_states);
            }
        };
        self.database.build(
            reversed,
            pattern,
            write_goal_states,
            Some((Abstraction::INITIAL_NODE, initial_rank)),
            budget,
        )
    }

    /// Must be called after the graph of placements has grown, before its new nodes are evaluated.
    pub fn cover_new_nodes(&mut self, space: &SearchSpace) {
        for node in self.estimates.len()..space.graph.len() {
            let placement = space.graph.placement(node as PlacementId);
            let walking_distance = (self.goal_distances.iter())
                .map(|(player, distances)| distances[placement.players[*player].region as usize])
                .sum();
            let abstract_node = self
                .abstraction
                .as_ref()
                .and_then(|abstraction| abstraction.node_of(&space.symmetry, placement));
            self.estimates.push(NodeEstimate { walking_distance, abstract_node });
        }
    }

    /// A lower bound on the steps to the goal, or `None` for a dead end. `pattern` is the one that the
    /// database was last built with. Without it the database is not used.
    #[inline]
    pub fn evaluate(&self, packer: &StatePacker, pattern: Option<&Pattern>, state: &[u64]) -> Option<u32> {
        let NodeEstimate { walking_distance, abstract_node } = self.estimates[node_of(state) as usize];
        let (Some(node), Some(pattern)) = (abstract_node, pattern) else { return walking_distance };
        Some(walking_distance?.max(self.database.distance(node, pattern.rank(packer, state))?))
    }
}

/// For each player with a goal region, the number of passages from each region to it.
pub fn distances_to_goal(puzzle: &Puzzle) -> Vec<(usize, Vec<Option<u32>>)> {
    let mut predecessors = vec![Vec::new(); puzzle.regions.len()];
    for passage in &puzzle.passages {
        predecessors[passage.to].push(passage.from);
    }
    let mut destinations = puzzle.goal.formula.destinations();
    destinations.sort_unstable();
    destinations.dedup_by_key(|(player, _)| *player);
    destinations.into_iter().map(|(player, region)| (player, distances_to(region, &predecessors))).collect()
}

/// Searches breadth-first, backwards from `goal`.
fn distances_to(goal: RegionId, predecessors: &[Vec<RegionId>]) -> Vec<Option<u32>> {
    let mut distances = vec![None; predecessors.len()];
    let mut open = VecDeque::from([(goal, 0)]);
    while let Some((region, distance)) = open.pop_front() {
        if distances[region].is_none() {
            distances[region] = Some(distance);
            open.extend(predecessors[region].iter().map(|from| (*from, distance + 1)));
        }
    }
    distances
}
