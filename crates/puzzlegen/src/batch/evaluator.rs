//! Solves a puzzle, checks it against a request, and scores how near it comes.

use std::collections::BTreeMap;

use itertools::Itertools;
use waysmith_planner::{Action, Budget, Formula, Limit, Puzzle, PuzzleGoal, Solver, Step, lower_bound};

use super::elements::{Element, all_elements, used_elements};
use super::measures::{Measure, Measures};
use super::playtest::playtest;
use super::rejection::Rejection;
use super::request::{BatchRequest, BatchStrategy};
use super::solution::Solution;

// Scores are in units of what the search is for, which is steps of a shortest plan unless the request says otherwise.
/// The cost of each constraint that is violated or not yet checked, and of each unit by which a range is
/// missed.
const VIOLATION_PENALTY: i64 = 6;
const SCORE_PER_REGION: i64 = 3;
/// The base score of a wiring that is solvable when it should not be, or the reverse.
const WRONG_SOLVABILITY_SCORE: i64 = -1_000_000;
const WORST_SCORE: i64 = 2 * WRONG_SOLVABILITY_SCORE;

#[derive(Clone)]
pub struct Evaluation {
    /// The [merit](super::AcceptedDesign::merit) of a puzzle that meets the request.
    pub outcome: Result<usize, Rejection>,
    /// The objective that parallel tempering maximises. It also ranks rejected puzzles.
    pub score: i64,
    /// Empty for a puzzle that is rejected or unsolvable.
    pub solution: Solution,
}

impl Evaluation {
    fn rejected(rejection: Rejection, score: i64) -> Self {
        Self { outcome: Err(rejection), score, solution: Solution::default() }
    }

    pub fn hopeless(rejection: Rejection) -> Self {
        Self::rejected(rejection, WORST_SCORE)
    }
}

pub fn count_presses(plan: &[Step]) -> usize {
    plan.iter().filter(|step| matches!(step.action, Action::Press { .. })).count()
}

fn copy_wiring(puzzle: &Puzzle, solver: &mut Solver) {
    let initial_values = puzzle.variables.iter().map(|variable| variable.start).enumerate();
    solver.rewire(puzzle.events.iter().cloned().enumerate(), initial_values);
}

/// What an evaluation needs to know of a puzzle besides what its solver has.
pub struct Candidate<'a> {
    /// The symbols of the buttons that `--every-button` is about. One that the puzzle lacks does not matter.
    pub buttons: Vec<&'a str>,
    /// The puzzle as bots get it.
    pub playable: &'a dyn Fn() -> Puzzle,
    pub solution: fn(&Puzzle, &[Step]) -> Solution,
}

/// The solvers for one layout. Each is made when it is first needed, and then serves every wiring.
pub struct Evaluator {
    pub budget: Budget,
    pub solver: Solver,
    /// For some of the players, a solver of the puzzle without the others.
    team_solvers: BTreeMap<Vec<usize>, Solver>,
    /// For each region, a solver whose goal is that some player gets there.
    region_solvers: Vec<Option<Solver>>,
}

impl Evaluator {
    pub fn new(puzzle: &Puzzle, budget: Budget) -> Self {
        let region_solvers = puzzle.regions.iter().map(|_| None).collect();
        Self { budget, solver: Solver::new(puzzle), team_solvers: BTreeMap::new(), region_solvers }
    }

    /// A shortest plan or, with `quick`, any that has no plain detours.
    pub fn plan(&mut self, quick: bool) -> Result<Option<Vec<Step>>, Limit> {
        let result = if quick {
            self.solver.quick_plan(&self.budget)
        } else {
            self.solver.shortest_plan(&self.budget)
        };
        Ok(result?.plan())
    }

    /// Running out of memory or states only rejects the puzzle. Running out of time or work is an error.
    pub fn evaluate(&mut self, request: &BatchRequest, candidate: &Candidate) -> Result<Evaluation, Limit> {
        match self.try_evaluate(request, candidate) {
            Err(Limit::Memory | Limit::States) => Ok(Evaluation::hopeless(Rejection::Undecided)),
            result => result,
        }
    }

    fn try_evaluate(&mut self, request: &BatchRequest, candidate: &Candidate) -> Result<Evaluation, Limit> {
        Ok(match (self.plan(request.quick)?, request.strategy) {
            (Some(_), BatchStrategy::Unsolvable) => {
                Evaluation::rejected(Rejection::Solvable, WRONG_SOLVABILITY_SCORE)
            }
            (Some(plan), BatchStrategy::Draw | BatchStrategy::Hardest) => {
                self.evaluate_solvable(request, candidate, &plan)?
            }
            (None, BatchStrategy::Draw) => {
                Evaluation::rejected(Rejection::Unsolvable, WRONG_SOLVABILITY_SCORE)
            }
            (None, BatchStrategy::Hardest) => {
                // The further the players get, the nearer the wiring is to being solvable.
                let reached =
                    self.solver.relaxed_reachability().into_iter().flatten().filter(|is_reached| *is_reached);
                Evaluation::rejected(
                    Rejection::Unsolvable,
                    WRONG_SOLVABILITY_SCORE + SCORE_PER_REGION * reached.count() as i64,
                )
            }
            (None, BatchStrategy::Unsolvable) => {
                let regions = self.count_explorable()?;
                Evaluation {
                    outcome: Ok(regions),
                    score: SCORE_PER_REGION * regions as i64,
                    solution: Solution::default(),
                }
            }
        })
    }

    /// Checks the cheap constraints first. When one fails, the requested costly ones after it count as violated.
    fn evaluate_solvable(
        &mut self,
        request: &BatchRequest,
        candidate: &Candidate,
        plan: &[Step],
    ) -> Result<Evaluation, Limit> {
        let (counts, puzzle) = ([plan.len(), count_presses(plan)], self.solver.puzzle().clone());
        let choices = request
            .asks_for(Measure::WrongChoices)
            .then(|| self.solver.choices(plan, &self.budget))
            .transpose()?;
        let measures = Measures::of(&puzzle, plan, choices);
        let value = |measure: Measure| measure.pick(counts, &measures).unwrap_or(0);
        let merit =
            request.objective.map_or(plan.len(), |objective| objective.merit(value(objective.measure)));

        let mut elements = if request.every_element { all_elements(&puzzle) } else { Vec::new() };
        if request.every_button || request.every_element {
            elements = elements
                .into_iter()
                .chain(candidate.buttons.iter().copied().map(Element::Control))
                .unique()
                .collect();
        }
        let used = used_elements(&puzzle, plan);
        let unused = elements.iter().filter(|element| !used.contains(element)).count();
        let [teamwork, usefulness, trap_free] =
            [request.cooperation || request.all_players, !elements.is_empty(), request.trap_free]
                .map(usize::from);
        let rejected = |rejection, violations: usize| {
            Ok(Evaluation::rejected(rejection, merit as i64 - VIOLATION_PENALTY * violations as i64))
        };

        let fewest_steps =
            if request.quick && request.steps.min > 0 { lower_bound(&puzzle) } else { plan.len() };
        let misses = [
            (
                Rejection::Steps,
                request.steps.distance_to(plan.len()).max(request.steps.distance_to(fewest_steps)),
            ),
            (Rejection::Presses, request.presses.distance_to(counts[1])),
            (
                Rejection::Measures,
                request.ranges.iter().map(|(measure, range)| range.distance_to(value(*measure))).sum(),
            ),
        ];
        if let Some((rejection, _)) = misses.iter().find(|(_, distance)| *distance > 0) {
            let distance: usize = misses.iter().map(|(_, distance)| distance).sum();
            return rejected(*rejection, distance + unused + teamwork + usefulness + trap_free);
        }
        if teamwork > 0 && self.can_fewer_finish(request)? {
            return rejected(Rejection::Cooperation, unused + teamwork + usefulness + trap_free);
        }
        if unused > 0 || self.has_idle(&elements, plan.len(), request.quick)? {
            return rejected(Rejection::IdleButton, unused + usefulness + trap_free);
        }
        if request.trap_free && self.solver.has_trap(&self.budget)? {
            return rejected(Rejection::Trap, 1);
        }
        if let Some(required) = request.played
            && required.is_filter()
            && !playtest(&(candidate.playable)(), required.games)
                .is_some_and(|played| played.meets(&required))
        {
            return rejected(Rejection::Played, 1);
        }
        Ok(Evaluation {
            outcome: Ok(merit),
            score: merit as i64,
            solution: (candidate.solution)(&puzzle, plan),
        })
    }

    /// Whether one of the elements can be taken out without making the shortest plan longer. With `quick` that is
    /// assumed of each without which the delete relaxation has a plan.
    fn has_idle(&self, elements: &[Element], steps: usize, quick: bool) -> Result<bool, Limit> {
        for element in elements {
            let mut solver = Solver::new(&element.removed_from(self.solver.puzzle()));
            if solver.is_relaxed_solvable()
                && (quick
                    || solver.shortest_plan(&self.budget)?.plan().is_some_and(|plan| plan.len() <= steps))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether one player can finish, or with `all_players` all but one.
    fn can_fewer_finish(&mut self, request: &BatchRequest) -> Result<bool, Limit> {
        let puzzle = self.solver.puzzle();
        let size = if request.all_players { puzzle.players.len() - 1 } else { 1 };
        let starts = |team: &Vec<usize>| {
            team.iter()
                .map(|it| &puzzle.players[*it])
                .map(|it| (it.region, it.team, it.carries, it.weapons.clone()))
                .collect_vec()
        };
        // Players who start alike may still differ in where they must go.
        let teams = (0..puzzle.players.len()).combinations(size);
        for team in
            teams.unique_by(|team| (starts(team), format!("{:?}", puzzle.goal.formula.restricted_to(team))))
        {
            let solver = self
                .team_solvers
                .entry(team)
                .or_insert_with_key(|team| Solver::new(&puzzle.with_players(team)));
            copy_wiring(puzzle, solver);
            let result = if request.quick {
                solver.greedy_plan(&self.budget)
            } else {
                solver.shortest_plan(&self.budget)
            };
            if result?.plan().is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The number of regions that some player can reach, each by a plan of its own.
    pub fn count_explorable(&mut self) -> Result<usize, Limit> {
        let puzzle = self.solver.puzzle();
        let relaxed = self.solver.relaxed_reachability();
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
            copy_wiring(puzzle, solver);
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
