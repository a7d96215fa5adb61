//! The interface to the searches.

use super::budget::{Budget, Limit};
use super::choices::{ChoiceSearch, Choices};
use super::graph::{PlacementGraph, PlacementTransition};
use super::heuristic::AdmissibleHeuristic;
use super::relaxation::DeleteRelaxation;
use super::space::SearchSpace;
use super::state_packer::StatePacker;
use super::{astar, dead_ends, forced_trap, greedy, helpful};
use crate::model::{Event, EventId, Puzzle, VariableId};
use crate::quick::without_detours;
use crate::state::PuzzleState;
use crate::step::{Action, Step};

/// The result of a search that stayed within its budget.
#[derive(Clone, Debug, PartialEq)]
pub enum SearchResult {
    Solvable(Vec<Step>),
    Unsolvable(Refutation),
}

impl SearchResult {
    pub fn plan(self) -> Option<Vec<Step>> {
        match self {
            Self::Solvable(plan) => Some(plan),
            Self::Unsolvable(_) => None,
        }
    }
}

/// How a puzzle was proved unsolvable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refutation {
    /// Even the delete relaxation, in which no step undoes anything, has no plan.
    Relaxed,
    /// The search visited every state that might lead to the goal.
    Exhausted,
}

/// Searches one puzzle, under any number of wirings, which [`Self::rewire`] sets. It caches what does not
/// depend on the wiring, so later searches are faster and find the same plans.
pub struct Solver {
    space: SearchSpace,
    heuristic: AdmissibleHeuristic,
}

impl Solver {
    pub fn new(puzzle: &Puzzle) -> Self {
        Self { space: SearchSpace::new(puzzle), heuristic: AdmissibleHeuristic::new(puzzle) }
    }

    /// The puzzle with its current wiring.
    pub fn puzzle(&self) -> &Puzzle {
        self.space.puzzle()
    }

    /// See [`Puzzle::rewire`]. Which events open a time window must not change.
    pub fn rewire(
        &mut self,
        events: impl IntoIterator<Item = (EventId, Event)>,
        initial_values: impl IntoIterator<Item = (VariableId, usize)>,
    ) {
        self.space.successors.puzzle.rewire(events, initial_values);
    }

    /// Finds an optimal plan, by A* with a pattern database.
    pub fn shortest_plan(&mut self, budget: &Budget) -> Result<SearchResult, Limit> {
        self.solve(budget, |solver, relaxation| {
            let variable_order = relaxation.variables_by_relevance(solver.space.puzzle());
            astar::search(&mut solver.space, &mut solver.heuristic, &variable_order, budget)
        })
    }

    /// Finds an optimal plan by A* without building a pattern database, which is faster for a plan of a few
    /// steps.
    pub fn shortest_plan_without_pdb(&mut self, budget: &Budget) -> Result<SearchResult, Limit> {
        self.solve(budget, |solver, _| {
            astar::search_without_pdb(&mut solver.space, &mut solver.heuristic, budget)
        })
    }

    /// Finds any plan, by greedy best-first search. It copes with much larger puzzles than A*.
    pub fn greedy_plan(&mut self, budget: &Budget) -> Result<SearchResult, Limit> {
        self.solve(budget, |solver, relaxation| {
            let (packer, initial) = solver.space.initial_state();
            greedy::search(&mut solver.space, &packer, relaxation, &initial, |_| false, budget)
        })
    }

    /// Like [`Self::greedy_plan`], but tries helpful actions alone at first, and takes plain detours out of the plan.
    pub fn quick_plan(&mut self, budget: &Budget) -> Result<SearchResult, Limit> {
        let mut result =
            self.solve(budget, |solver, relaxation| helpful::search(&mut solver.space, relaxation, budget))?;
        if result == SearchResult::Unsolvable(Refutation::Exhausted) {
            result = self.greedy_plan(budget)?;
        }
        let SearchResult::Solvable(plan) = result else { return Ok(result) };
        Ok(SearchResult::Solvable(without_detours(self.puzzle(), plan)))
    }

    /// Whether the goal can be reached from a state of this puzzle.
    pub fn is_solvable_from(&mut self, state: &PuzzleState, budget: &Budget) -> Result<bool, Limit> {
        self.trim_caches(budget);
        let space = &mut self.space;
        let mut relaxation = DeleteRelaxation::new(space);
        let mut placement = state.placement().clone();
        space.symmetry.canonicalise(&mut placement);
        if relaxation.ff_heuristic(&placement, state.values()).is_none() {
            return Ok(false);
        }
        let packer = StatePacker::new(&space.successors);
        let start =
            packer.pack(space.graph.insert(&space.successors, &placement), state.values().iter().copied());
        Ok(greedy::search(space, &packer, &mut relaxation, &start, |_| false, budget)?.is_some())
    }

    /// Finds a shortest trap of a solvable puzzle: a sequence of steps whose last enters a dead end, from
    /// which the goal cannot be reached. Play ends at the goal, so no trap leads through it.
    pub fn trap(&mut self, budget: &Budget) -> Result<Option<Vec<Step>>, Limit> {
        Ok(self.traps(0, budget)?.into_iter().next())
    }

    /// Finds a shortest [trap](Self::trap), and then searches `extra_states` more states for traps with other
    /// last steps.
    pub fn traps(&mut self, extra_states: usize, budget: &Budget) -> Result<Vec<Vec<Step>>, Limit> {
        self.trim_caches(budget);
        let paths = dead_ends::find_traps(&mut self.space, extra_states, budget)?;
        Ok(paths.iter().map(|path| self.space.plan_of(path)).collect())
    }

    /// Whether there is any [trap](Self::trap). This is often much faster than finding the shortest.
    pub fn has_trap(&mut self, budget: &Budget) -> Result<bool, Limit> {
        if self.puzzle().is_reversible() {
            return Ok(false);
        }
        self.trim_caches(budget);
        let variable_order = Vec::from_iter(0..self.space.puzzle().variables.len());
        let plan =
            astar::search(&mut self.space, &mut self.heuristic, &variable_order, budget)?.unwrap_or_default();
        Ok(dead_ends::has_dead_end_near(&mut self.space, &plan)
            || !dead_ends::find_traps(&mut self.space, 0, budget)?.is_empty())
    }

    /// A trap, if it is proved that there is one however players are hindered at the `gated` steps. Those must have no
    /// effects but those that this puzzle gives them.
    pub fn forced_trap(&mut self, gated: &[Action], budget: &Budget) -> Result<Option<Vec<Step>>, Limit> {
        let successors = &self.space.successors;
        let mut is_doorless = vec![true; successors.operators().count()];
        for action in gated {
            is_doorless[successors.operator_id(*action) as usize] = false;
        }
        Ok(forced_trap::find(&mut self.space, &is_doorless, budget)?.map(|path| self.space.plan_of(&path)))
    }

    /// Counts the choices along a plan, which must be a shortest one.
    pub fn choices(&mut self, plan: &[Step], budget: &Budget) -> Result<Choices, Limit> {
        self.trim_caches(budget);
        let variable_order = self.explore_relaxation().variables_by_relevance(self.puzzle());
        let Self { space, heuristic } = self;
        astar::in_rounds(
            space,
            heuristic,
            &variable_order,
            budget,
            |space, heuristic, (packer, initial), pattern, budget| {
                ChoiceSearch { space, heuristic, packer, pattern, budget }.run(initial, plan)
            },
        )
    }

    /// Whether the delete relaxation has a plan. If it has none, the puzzle is unsolvable.
    pub fn is_relaxed_solvable(&self) -> bool {
        self.explore_relaxation().reaches_goal()
    }

    /// For each player and each region, whether the player gets there in the delete relaxation.
    pub fn relaxed_reachability(&self) -> Vec<Vec<bool>> {
        DeleteRelaxation::new(&self.space)
            .reached_regions(&self.space.successors.initial_placement(), &self.puzzle().initial_values())
    }

    /// The delete relaxation, evaluated in the initial state.
    fn explore_relaxation(&self) -> DeleteRelaxation {
        let mut relaxation = DeleteRelaxation::new(&self.space);
        relaxation
            .ff_heuristic(&self.space.successors.initial_placement(), &self.space.puzzle().initial_values());
        relaxation
    }

    /// Runs a search, unless the delete relaxation refutes the puzzle.
    fn solve(
        &mut self,
        budget: &Budget,
        search: impl FnOnce(&mut Self, &mut DeleteRelaxation) -> Result<Option<Vec<PlacementTransition>>, Limit>,
    ) -> Result<SearchResult, Limit> {
        let mut relaxation = self.explore_relaxation();
        if !relaxation.reaches_goal() {
            return Ok(SearchResult::Unsolvable(Refutation::Relaxed));
        }
        self.trim_caches(budget);
        Ok(match search(self, &mut relaxation)? {
            Some(path) => SearchResult::Solvable(self.space.plan_of(&path)),
            None => SearchResult::Unsolvable(Refutation::Exhausted),
        })
    }

    /// Keeps what earlier searches have cached from using up the memory of the next.
    fn trim_caches(&mut self, budget: &Budget) {
        if self.space.graph.bytes() > budget.bytes / 4 {
            self.space.graph = PlacementGraph::default();
            self.heuristic = AdmissibleHeuristic::new(self.space.puzzle());
        }
    }
}
