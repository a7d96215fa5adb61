//! The delete relaxation, in which no step undoes anything, and the FF heuristic.
//!
//! What is unreachable in the relaxation is unreachable in the puzzle. [`task`] compiles a puzzle to unary
//! operators over [`propositions`]. A Dijkstra-like exploration computes the additive cost of each
//! proposition, and the FF heuristic is the length of the relaxed plan that their best supporters form.

mod propositions;
mod task;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use propositions::PropositionId;
use task::RelaxedTask;

use super::buckets::Buckets;
use super::space::SearchSpace;
use crate::model::{Puzzle, VariableId};
use crate::placement::PuzzlePlacement;

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct OperatorProgress {
    unsatisfied_preconditions: u32,
    /// The operator's own cost, plus that of the preconditions reached so far.
    cost: u32,
}

/// A relaxed task, and the results of its last exploration.
pub struct DeleteRelaxation {
    task: RelaxedTask,
    /// For each proposition, the operators that have it as a precondition.
    precondition_of: Buckets<usize>,
    costs: Vec<u32>,
    /// For each proposition, its best supporter: the operator that reached it most cheaply.
    reached_by: Vec<Option<usize>>,
    progress: Vec<OperatorProgress>,
    /// Each entry has a cost in its high half, and a proposition in its low half.
    queue: BinaryHeap<Reverse<u64>>,
    /// The propositions that the relaxed plan needs, from the goal backwards.
    subgoals: Vec<PropositionId>,
}

impl DeleteRelaxation {
    pub fn new(space: &SearchSpace) -> Self {
        let task = RelaxedTask::new(&space.successors, &space.symmetry);
        // Going backwards leaves each bucket in ascending order, which breaks the ties between supporters.
        let uses = (0..task.operators.len()).rev().flat_map(|operator| {
            task.preconditions_of(operator).iter().map(move |proposition| (*proposition, operator))
        });
        Self {
            precondition_of: Buckets::new(task.propositions.len(), uses),
            costs: Vec::new(),
            reached_by: Vec::new(),
            progress: Vec::new(),
            queue: BinaryHeap::with_capacity(task.propositions.len()),
            subgoals: Vec::new(),
            task,
        }
    }

    /// The work of one call of [`Self::ff_heuristic`], in the units of a budget.
    pub fn work_per_evaluation(&self) -> usize {
        20 * self.proposition_count() + 4 * self.task.preconditions.len()
    }

    pub fn proposition_count(&self) -> usize {
        self.task.propositions.len()
    }

    pub fn true_propositions(&self, placement: &PuzzlePlacement, values: &[usize]) -> Vec<PropositionId> {
        self.task.propositions.true_in(placement, values)
    }

    /// The length of a relaxed plan from a state, or `None` if the state is a dead end.
    pub fn ff_heuristic(&mut self, placement: &PuzzlePlacement, values: &[usize]) -> Option<u32> {
        self.explore(&self.true_propositions(placement, values), Some(self.task.goal));
        if !self.reaches_goal() {
            return None;
        }
        self.subgoals.clear();
        self.subgoals.push(self.task.goal);
        let (mut length, mut next) = (0, 0);
        while let Some(&subgoal) = self.subgoals.get(next) {
            if let Some(operator) = self.reached_by[subgoal].take() {
                length += self.task.operators[operator].cost;
                self.subgoals.extend_from_slice(self.task.preconditions_of(operator));
            }
            next += 1;
        }
        Some(length)
    }

    /// Computes the additive cost and the best supporter of every proposition that is no dearer than `last`.
    fn explore(&mut self, true_propositions: &[PropositionId], last: Option<PropositionId>) {
        let entry = |cost: u32, proposition: usize| Reverse(u64::from(cost) << 32 | proposition as u64);
        self.queue.clear();
        let count = self.proposition_count();
        self.costs.clear();
        self.costs.resize(count, UNREACHED);
        self.reached_by.clear();
        self.reached_by.resize(count, None);
        self.progress.clear();
        self.progress.extend(self.task.operators.iter().map(|operator| OperatorProgress {
            unsatisfied_preconditions: operator.preconditions.len() as u32,
            cost: operator.cost,
        }));
        for &proposition in true_propositions.iter().chain(&self.task.always_true) {
            if std::mem::replace(&mut self.costs[proposition], 0) != 0 {
                self.queue.push(entry(0, proposition));
            }
        }
        while let Some(Reverse(cheapest)) = self.queue.pop() {
            let (cost, proposition) = ((cheapest >> 32) as u32, cheapest as u32 as usize);
            if Some(proposition) == last {
                return;
            }
            if cost > self.costs[proposition] {
                continue;
            }
            for &operator in self.precondition_of.get(proposition) {
                let progress = &mut self.progress[operator];
                progress.unsatisfied_preconditions -= 1;
                progress.cost = progress.cost.saturating_add(cost).min(UNREACHED - 1);
                let effect = self.task.operators[operator].effect;
                if progress.unsatisfied_preconditions == 0 && progress.cost < self.costs[effect] {
                    self.costs[effect] = progress.cost;
                    self.reached_by[effect] = Some(operator);
                    self.queue.push(entry(progress.cost, effect));
                }
            }
        }
    }

    /// The propositions that the last relaxed plan makes true.
    pub fn needed_propositions(&self) -> FixedBitSet {
        let mut needed = FixedBitSet::with_capacity(self.proposition_count());
        needed.extend(self.subgoals.iter().copied().filter(|subgoal| self.costs[*subgoal] > 0));
        needed
    }

    /// Whether the last exploration reached the goal.
    pub fn reaches_goal(&self) -> bool {
        self.costs[self.task.goal] != UNREACHED
    }

    /// For each player and region, whether the player gets there from a state.
    pub fn reached_regions(&mut self, placement: &PuzzlePlacement, values: &[usize]) -> Vec<Vec<bool>> {
        self.explore(&self.true_propositions(placement, values), None);
        let by_player = self.task.propositions.player_locations();
        by_player
            .map(|locations| self.costs[locations].iter().map(|cost| *cost != UNREACHED).collect())
            .collect()
    }

    /// All variables, beginning with those that the last relaxed plan depends on.
    pub fn variables_by_relevance(&self, puzzle: &Puzzle) -> Vec<VariableId> {
        let mut is_subgoal = vec![false; self.proposition_count()];
        for &subgoal in &self.subgoals {
            is_subgoal[subgoal] = true;
        }
        let is_relevant = |variable: VariableId| {
            let first = self.task.propositions.value(variable, 0);
            is_subgoal[first..][..puzzle.variables[variable].values.len()].contains(&true)
        };
        let mut variables = Vec::from_iter(0..puzzle.variables.len());
        variables.sort_by_key(|variable| !is_relevant(*variable));
        variables
    }
}
