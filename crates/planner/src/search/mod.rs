//! Plans, proofs that there is none, and traps.
//!
//! The [`graph`] of placements is grown as searches need it. It knows nothing of the wiring's values, so
//! every search and every wiring of one puzzle shares it, and [`likeness`] keeps it small. A state is one of
//! its nodes and those values, packed by the [`switchboard`] and kept in a [`store`].
//!
//! [`relaxed`] refutes most hopeless wirings at once, and guides the [`quick`] search. The [`shortest`] is A*,
//! guided by a [`table`] of distances in a [`sketch`] of the puzzle, whose door states are the bit sets of a
//! [`cube`]. [`traps`] uses all of them.

mod budget;
mod cube;
mod graph;
mod likeness;
mod quick;
mod relaxed;
mod shortest;
mod sketch;
mod store;
mod switchboard;
mod table;
mod traps;

use budget::WORK_OF_AN_EDGE;
pub use budget::{Budget, Limit, WorkLimit};
use graph::Graph;
pub use likeness::Likeness;
use relaxed::Relaxation;
use shortest::Guide;
use store::Hop;
use switchboard::Switchboard;

use crate::rules::Rules;
use crate::{Event, Puzzle, PuzzleState, Step, VariableId};

/// Whether a puzzle can be finished.
#[derive(Clone, Debug, PartialEq)]
pub enum SearchResult {
    /// By this plan.
    Solvable(Vec<Step>),
    /// It cannot.
    Unsolvable(Refutation),
}

impl SearchResult {
    /// The plan, if there is one.
    pub fn plan(self) -> Option<Vec<Step>> {
        match self {
            Self::Solvable(plan) => Some(plan),
            Self::Unsolvable(_) => None,
        }
    }
}

/// Why there is no plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refutation {
    /// There would be none even if no step undid anything.
    Relaxed,
    /// Every state that might lead to the goal was tried.
    Exhausted,
}

/// Answers questions about one puzzle, under any number of wirings.
pub struct Solver {
    rules: Rules,
    likeness: Likeness,
    graph: Graph,
    guide: Guide,
}

impl Solver {
    /// Does no search yet.
    pub fn new(puzzle: &Puzzle) -> Self {
        let rules = Rules::new(puzzle.clone());
        Self { likeness: Likeness::of(puzzle), graph: Graph::default(), guide: Guide::new(&rules), rules }
    }

    /// Replaces what some events do and how some variables start. No event may gain or lose a window.
    pub fn rewire(
        &mut self,
        events: impl IntoIterator<Item = (usize, Event)>,
        starts: impl IntoIterator<Item = (VariableId, usize)>,
    ) {
        self.rules.puzzle.rewire(events, starts);
    }

    /// A plan that no other is shorter than.
    pub fn shortest(&mut self, budget: &Budget) -> Result<SearchResult, Limit> {
        self.decide(budget, shortest::search)
    }

    /// The same with no table to guide it, which is quicker for a plan of a few steps.
    pub fn nearest(&mut self, budget: &Budget) -> Result<SearchResult, Limit> {
        self.decide(budget, shortest::unguided)
    }

    /// Whether a game of this puzzle can still be won.
    pub fn can_win(&mut self, game: &PuzzleState, budget: &Budget) -> Result<bool, Limit> {
        self.make_room(budget);
        let (mut relaxation, mut placement) =
            (Relaxation::new(&self.rules, &self.likeness), game.placement.clone());
        self.likeness.normalise(&mut placement);
        if relaxation.distance(&placement, &game.values).is_none() {
            return Ok(false);
        }
        let board = Switchboard::new(&self.rules);
        let state = board.state(self.graph.node(&self.rules, &placement), &game.values);
        Ok(quick::escape(self, &board, &mut relaxation, &state, |_| false, budget)?.is_some())
    }

    /// Some plan, also in puzzles that are too large for the shortest.
    pub fn quick(&mut self, budget: &Budget) -> Result<SearchResult, Limit> {
        self.decide(budget, quick::search)
    }

    /// In a solvable puzzle, a shortest way to a state from which the goal is lost. Its last step is the
    /// one that cannot be undone. The game ends at the goal.
    pub fn trap(&mut self, budget: &Budget) -> Result<Option<Vec<Step>>, Limit> {
        Ok(self.traps(0, budget)?.into_iter().next())
    }

    /// The nearest [trap](Solver::trap), and then those with another last step among so many `further` states.
    pub fn traps(&mut self, further: usize, budget: &Budget) -> Result<Vec<Vec<Step>>, Limit> {
        self.make_room(budget);
        Ok(traps::search(self, further, budget)?.iter().map(|hops| self.steps_of(hops)).collect())
    }

    /// Whether there is any [trap](Solver::trap), which is often much quicker to tell.
    pub fn has_trap(&mut self, budget: &Budget) -> Result<bool, Limit> {
        self.make_room(budget);
        Ok(traps::lies_beside_plan(self, budget)? || !traps::search(self, 0, budget)?.is_empty())
    }

    /// Whether the goal would be reached if no step undid anything.
    pub fn may_finish(&self) -> bool {
        let (_, may_finish) = self.relax();
        may_finish
    }

    /// For each player and each region, whether the player would get there if no step undid anything.
    pub fn may_reach(&self) -> Vec<Vec<bool>> {
        let (relaxation, _) = self.relax();
        relaxation.regions_reached()
    }

    /// The relaxation as spread from the start, and whether it gets to the goal.
    fn relax(&self) -> (Relaxation, bool) {
        let mut relaxation = Relaxation::new(&self.rules, &self.likeness);
        let distance = relaxation.distance(&self.rules.start(), &self.rules.puzzle.start_values());
        (relaxation, distance.is_some())
    }

    fn decide(
        &mut self,
        budget: &Budget,
        search: impl Fn(&mut Self, &mut Relaxation, &Budget) -> Result<Option<Vec<Hop>>, Limit>,
    ) -> Result<SearchResult, Limit> {
        let (mut relaxation, may_finish) = self.relax();
        if !may_finish {
            return Ok(SearchResult::Unsolvable(Refutation::Relaxed));
        }
        self.make_room(budget);
        let hops = search(self, &mut relaxation, budget)?;
        Ok(hops.map_or(SearchResult::Unsolvable(Refutation::Exhausted), |hops| {
            SearchResult::Solvable(self.steps_of(&hops))
        }))
    }

    /// What earlier questions left must not use up the budget of this one.
    fn make_room(&mut self, budget: &Budget) {
        if self.graph.bytes() > budget.bytes / 4 {
            (self.graph, self.guide) = (Graph::default(), Guide::new(&self.rules));
        }
    }

    /// The packing of the present wiring, and the first state in it.
    fn start(&mut self) -> (Switchboard, Vec<u64>) {
        let mut placement = self.rules.start();
        self.likeness.normalise(&mut placement);
        let board = Switchboard::new(&self.rules);
        let state = board.start(self.graph.node(&self.rules, &placement));
        (board, state)
    }

    /// The graph does not tell like players and boxes apart, so the way is played again with named ones.
    fn steps_of(&self, hops: &[Hop]) -> Vec<Step> {
        let mut placement = self.rules.start();
        let step_of = |hop: &Hop| {
            let mut found = None;
            self.rules.steps(&placement, |step| {
                if found.is_none() && self.rules.gate_of(step.action) == hop.gate as usize {
                    let mut next = placement.clone();
                    self.rules.take(&mut next, step);
                    self.likeness.normalise(&mut next);
                    found = (next == *self.graph.placement(hop.node)).then_some(step);
                }
            });
            let step = found.expect("each edge of the graph was made from a step");
            self.rules.take(&mut placement, step);
            step
        };
        hops.iter().map(step_of).collect()
    }
}
