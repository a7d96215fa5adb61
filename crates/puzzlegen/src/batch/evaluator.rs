//! Solves a wiring, checks it against a request, and scores how near it comes.

use std::sync::{Mutex, PoisonError};

use waysmith_planner::{Action, Budget, Formula, Limit, Puzzle, PuzzleGoal, SearchResult, Solver, Step};

use super::playtest::playtest;
use super::rejection::Rejection;
use super::request::{BatchRequest, BatchStrategy};
use crate::wirings::{PuzzleLayout, Wiring};

// Scores are in steps of a shortest plan.
/// The cost of each constraint that is violated or not yet checked, and of each unit by which a range is
/// missed.
const VIOLATION_PENALTY: i64 = 6;
const SCORE_PER_REGION: i64 = 3;
/// The base score of a wiring that is solvable when it should not be, or the reverse.
const WRONG_SOLVABILITY_SCORE: i64 = -1_000_000;
const WORST_SCORE: i64 = 2 * WRONG_SOLVABILITY_SCORE;

#[derive(Clone, Copy)]
pub struct Evaluation {
    /// The [merit](super::AcceptedWiring::merit) of a wiring that meets the request.
    pub outcome: Result<usize, Rejection>,
    /// The objective that parallel tempering maximises. It also ranks rejected wirings.
    pub score: i64,
}

impl Evaluation {
    fn rejected(rejection: Rejection, score: i64) -> Self {
        Self { outcome: Err(rejection), score }
    }
}

pub fn count_presses(plan: &[Step]) -> usize {
    plan.iter().filter(|step| matches!(step.action, Action::Press { .. })).count()
}

/// Lends evaluators to threads, so that their solvers' caches are reused.
pub struct EvaluatorPool<'a> {
    layout: &'a PuzzleLayout,
    pub budget: Budget,
    idle: Mutex<Vec<WiringEvaluator<'a>>>,
}

impl<'a> EvaluatorPool<'a> {
    pub fn new(layout: &'a PuzzleLayout, budget: Budget) -> Self {
        Self { layout, budget, idle: Mutex::default() }
    }

    pub fn with<T>(&self, work: impl FnOnce(&mut WiringEvaluator<'a>) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut evaluator = spare.unwrap_or_else(|| WiringEvaluator::new(self.layout, self.budget.clone()));
        let result = work(&mut evaluator);
        idle().push(evaluator);
        result
    }
}

/// The solvers for one layout. Each is made when it is first needed, and then rewired for every wiring.
pub struct WiringEvaluator<'a> {
    layout: &'a PuzzleLayout,
    pub budget: Budget,
    solver: Solver,
    /// For each player, a solver of the puzzle without the others.
    solo_solvers: Vec<Option<Solver>>,
    /// For each region, a solver whose goal is that some player gets there.
    region_solvers: Vec<Option<Solver>>,
}

impl<'a> WiringEvaluator<'a> {
    fn new(layout: &'a PuzzleLayout, budget: Budget) -> Self {
        let puzzle = layout.puzzle();
        Self {
            layout,
            budget,
            solver: Solver::new(puzzle),
            solo_solvers: puzzle.players.iter().map(|_| None).collect(),
            region_solvers: puzzle.regions.iter().map(|_| None).collect(),
        }
    }

    pub fn solver_for(&mut self, wiring: &Wiring) -> &mut Solver {
        self.layout.wire(&mut self.solver, wiring);
        &mut self.solver
    }

    pub fn solve(&mut self, wiring: &Wiring) -> Result<SearchResult, Limit> {
        self.layout.wire(&mut self.solver, wiring);
        self.solver.shortest_plan(&self.budget)
    }

    /// Running out of memory or states only rejects the wiring. Running out of time or work is an error.
    pub fn evaluate(&mut self, request: &BatchRequest, wiring: &Wiring) -> Result<Evaluation, Limit> {
        match self.try_evaluate(request, wiring) {
            Err(Limit::Memory | Limit::States) => Ok(Evaluation::rejected(Rejection::Undecided, WORST_SCORE)),
            result => result,
        }
    }

    fn try_evaluate(&mut self, request: &BatchRequest, wiring: &Wiring) -> Result<Evaluation, Limit> {
        if !wiring.open.iter().all(|door| wiring.toggles.iter().any(|doors| doors.contains(door))) {
            return Ok(Evaluation::rejected(Rejection::OpenDoors, WORST_SCORE));
        }
        Ok(match (self.solve(wiring)?.plan(), request.strategy) {
            (Some(_), BatchStrategy::Unsolvable) => {
                Evaluation::rejected(Rejection::Solvable, WRONG_SOLVABILITY_SCORE)
            }
            (Some(plan), BatchStrategy::Draw | BatchStrategy::Hardest) => {
                self.evaluate_solvable(request, wiring, &plan)?
            }
            (None, BatchStrategy::Draw) => {
                Evaluation::rejected(Rejection::Unsolvable, WRONG_SOLVABILITY_SCORE)
            }
            (None, BatchStrategy::Hardest) => {
                // The further the players get, the nearer the wiring is to being solvable.
                let reached = self
                    .solver
                    .relaxed_reachability()
                    .into_iter()
                    .flatten()
                    .filter(|is_reached| *is_reached)
                    .count();
                Evaluation::rejected(
                    Rejection::Unsolvable,
                    WRONG_SOLVABILITY_SCORE + SCORE_PER_REGION * reached as i64,
                )
            }
            (None, BatchStrategy::Unsolvable) => {
                let regions = self.count_explorable(wiring)?;
                Evaluation { outcome: Ok(regions), score: SCORE_PER_REGION * regions as i64 }
            }
        })
    }

    /// Checks the cheap constraints first. When one fails, the requested costly ones after it count as
    /// violated.
    fn evaluate_solvable(
        &mut self,
        request: &BatchRequest,
        wiring: &Wiring,
        plan: &[Step],
    ) -> Result<Evaluation, Limit> {
        let rejected = |rejection, violations: usize| {
            Ok(Evaluation::rejected(rejection, plan.len() as i64 - VIOLATION_PENALTY * violations as i64))
        };
        let [cooperation, every_button, trap_free] =
            [request.cooperation, request.every_button, request.trap_free].map(usize::from);
        let unpressed = if request.every_button { self.count_unpressed(plan) } else { 0 };
        let steps_off = request.steps.distance_to(plan.len());
        let presses_off = request.presses.distance_to(count_presses(plan));
        if steps_off + presses_off > 0 {
            let rejection = if steps_off > 0 { Rejection::Steps } else { Rejection::Presses };
            return rejected(
                rejection,
                steps_off + presses_off + unpressed + cooperation + every_button + trap_free,
            );
        }
        if request.cooperation && self.can_finish_alone(wiring)? {
            return rejected(Rejection::Cooperation, unpressed + cooperation + every_button + trap_free);
        }
        if request.every_button && (unpressed > 0 || self.has_idle_button(wiring, plan.len())?) {
            return rejected(Rejection::IdleButton, unpressed + every_button + trap_free);
        }
        if request.trap_free {
            self.layout.wire(&mut self.solver, wiring);
            if self.solver.has_trap(&self.budget)? {
                return rejected(Rejection::Trap, 1);
            }
        }
        if let Some(required) = request.played
            && required.is_filter()
            && !playtest(self.layout.task(wiring).puzzle(), required.games)
                .is_some_and(|played| played.meets(&required))
        {
            return rejected(Rejection::Played, 1);
        }
        Ok(Evaluation { outcome: Ok(plan.len()), score: plan.len() as i64 })
    }

    /// The number of buttons that a plan never presses.
    fn count_unpressed(&self, plan: &[Step]) -> usize {
        let controls = &self.layout.puzzle().controls;
        let sets_off = |step: &Step, events: &[usize]| matches!(step.action, Action::Press { control } if events.contains(&controls[control].event));
        self.layout
            .button_events
            .iter()
            .filter(|events| !plan.iter().any(|step| sets_off(step, events)))
            .count()
    }

    /// Whether some button can be disconnected without changing the length of the shortest plan.
    fn has_idle_button(&mut self, wiring: &Wiring, steps: usize) -> Result<bool, Limit> {
        for button in 0..wiring.toggles.len() {
            let mut without = wiring.clone();
            without.toggles[button].clear();
            if self.solve(&without)?.plan().is_some_and(|plan| plan.len() == steps) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn can_finish_alone(&mut self, wiring: &Wiring) -> Result<bool, Limit> {
        let puzzle = self.layout.puzzle();
        for (player, solver) in self.solo_solvers.iter_mut().enumerate() {
            let solver = solver.get_or_insert_with(|| {
                let mut solo = Puzzle { players: vec![puzzle.players[player].clone()], ..puzzle.clone() };
                solo.goal.formula = puzzle.goal.formula.restricted_to(player).unwrap_or_default();
                Solver::new(&solo)
            });
            self.layout.wire(solver, wiring);
            if solver.shortest_plan(&self.budget)?.plan().is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The number of regions that some player can reach, each by a plan of its own.
    pub fn count_explorable(&mut self, wiring: &Wiring) -> Result<usize, Limit> {
        let puzzle = self.layout.puzzle();
        let relaxed = self.solver_for(wiring).relaxed_reachability();
        let mut is_reached = vec![false; puzzle.regions.len()];
        for region in (0..puzzle.regions.len()).rev() {
            if is_reached[region] || !relaxed.iter().any(|of_player| of_player[region]) {
                continue;
            }
            let solver = self.region_solvers[region].get_or_insert_with(|| {
                let goal = PuzzleGoal {
                    formula: Formula::someone_in(puzzle.players.len(), &[region]),
                    conditions: Vec::new(),
                };
                Solver::new(&Puzzle { goal, ..puzzle.clone() })
            });
            self.layout.wire(solver, wiring);
            let Some(plan) = solver.shortest_plan(&self.budget)?.plan() else { continue };
            is_reached[region] = true;
            // The regions on the way need no search of their own.
            for step in plan {
                if let Action::Pass { passage } | Action::Climb { passage, .. } = step.action {
                    is_reached[puzzle.passages[passage].to] = true;
                }
            }
        }
        Ok(is_reached.into_iter().filter(|is_reached| *is_reached).count())
    }
}
