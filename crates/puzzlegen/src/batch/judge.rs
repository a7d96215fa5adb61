//! Whether one wiring meets a request, and how near it comes.

use serde::{Deserialize, Serialize};
use waysmith_planner::{Action, Budget, Formula, Limit, Puzzle, PuzzleGoal, SearchResult, Solver, Step};

use super::playtest::playtest;
use super::{BatchRequest, BatchStrategy, PlayRequest, Rejection};
use crate::{PuzzleLayout, Wiring};

/// How many steps a search gives for one constraint, or one unit of a range, that is missed.
const PENALTY: i64 = 6;
/// Below every score of a wiring of the kind that is wanted.
const WRONG_KIND: i64 = -1_000_000;

/// A wiring that meets the request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AcceptedWiring {
    /// Its place in the batch, from 0.
    pub place: usize,
    /// The wiring.
    pub wiring: Wiring,
    /// The steps of its shortest plan or, if it has none, the areas that players get to.
    pub merit: usize,
}

#[derive(Clone, Copy)]
pub struct Judgement {
    /// The merit.
    pub outcome: Result<usize, Rejection>,
    /// What a search climbs.
    pub score: i64,
}

/// Solvers keep what they have learnt about the layout, so one judge serves for many wirings.
pub struct Judge<'a> {
    layout: &'a PuzzleLayout,
    pub budget: Budget,
    solver: Solver,
    /// For each player, of the puzzle without the others.
    loners: Vec<Option<Solver>>,
    /// For each region, of getting someone there.
    scouts: Vec<Option<Solver>>,
}

pub fn presses(plan: &[Step]) -> usize {
    plan.iter().filter(|step| matches!(step.action, Action::Press { .. })).count()
}

impl<'a> Judge<'a> {
    pub fn new(layout: &'a PuzzleLayout, budget: Budget) -> Self {
        let (puzzle, none) = (layout.puzzle(), |count: usize| (0..count).map(|_| None).collect());
        Self {
            layout,
            budget,
            solver: Solver::new(puzzle),
            loners: none(puzzle.players.len()),
            scouts: none(puzzle.regions.len()),
        }
    }

    pub fn wired(&mut self, wiring: &Wiring) -> &mut Solver {
        self.layout.wire(&mut self.solver, wiring);
        &mut self.solver
    }

    pub fn shortest(&mut self, wiring: &Wiring) -> Result<SearchResult, Limit> {
        let budget = self.budget.clone();
        self.wired(wiring).shortest(&budget)
    }

    /// The only limit that is passed on is that of time.
    pub fn judge(&mut self, request: &BatchRequest, wiring: &Wiring) -> Result<Judgement, Limit> {
        match self.examine(request, wiring) {
            Err(Limit::Memory | Limit::States) => {
                Ok(Judgement { outcome: Err(Rejection::Undecided), score: 2 * WRONG_KIND })
            }
            judgement => judgement,
        }
    }

    fn examine(&mut self, request: &BatchRequest, wiring: &Wiring) -> Result<Judgement, Limit> {
        let budget = self.budget.clone();
        let refused = |fault: Rejection, score: i64| Ok(Judgement { outcome: Err(fault), score });
        if !wiring.open.iter().all(|door| wiring.toggles.iter().any(|doors| doors.contains(door))) {
            return refused(Rejection::OpenDoors, 2 * WRONG_KIND);
        }
        let plan = match (self.shortest(wiring)?.plan(), request.strategy) {
            (Some(_), BatchStrategy::Unsolvable) => return refused(Rejection::Solvable, WRONG_KIND),
            (Some(plan), _) => plan,
            (None, BatchStrategy::Draw) => return refused(Rejection::Unsolvable, WRONG_KIND),
            (None, BatchStrategy::Hardest) => {
                let reach =
                    self.solver.may_reach().concat().into_iter().filter(|is_reached| *is_reached).count();
                return refused(Rejection::Unsolvable, WRONG_KIND + 3 * reach as i64);
            }
            (None, BatchStrategy::Unsolvable) => {
                let areas = self.explorable(wiring)?;
                return Ok(Judgement { outcome: Ok(areas), score: 3 * areas as i64 });
            }
        };
        let score = |misses: usize| plan.len() as i64 - PENALTY * misses as i64;
        let unpressed = if request.every_button { self.unpressed(&plan) } else { 0 };
        let costly = [request.cooperation, request.every_button, request.trap_free].map(usize::from);
        let cheap = [
            (Rejection::Steps, request.steps.miss(plan.len())),
            (Rejection::Presses, request.presses.miss(presses(&plan))),
        ];
        let misses = unpressed + cheap[0].1 + cheap[1].1;
        if let Some((fault, _)) = cheap.into_iter().find(|(_, miss)| *miss > 0) {
            return refused(fault, score(misses + costly.iter().sum::<usize>()));
        }
        if request.cooperation && self.has_loner(wiring)? {
            return refused(Rejection::Cooperation, score(misses + costly.iter().sum::<usize>()));
        }
        if request.every_button && (unpressed > 0 || self.has_idle_button(wiring, plan.len())?) {
            return refused(Rejection::IdleButton, score(misses + costly[1] + costly[2]));
        }
        if request.trap_free && self.wired(wiring).has_trap(&budget)? {
            return refused(Rejection::Trap, score(1));
        }
        let play = |asked: &PlayRequest| playtest(self.layout.task(wiring).puzzle(), asked.games);
        if request
            .played
            .is_some_and(|it| it.is_filter() && !play(&it).is_some_and(|played| it.is_met_by(played)))
        {
            return refused(Rejection::Played, score(1));
        }
        Ok(Judgement { outcome: Ok(plan.len()), score: score(0) })
    }

    fn unpressed(&self, plan: &[Step]) -> usize {
        let controls = &self.layout.puzzle().controls;
        let is_pressed = |events: &&Vec<usize>| {
            plan.iter().any(|step| matches!(step.action, Action::Press { control } if events.contains(&controls[control].event)))
        };
        self.layout.events.iter().filter(|events| !is_pressed(events)).count()
    }

    fn has_idle_button(&mut self, wiring: &Wiring, steps: usize) -> Result<bool, Limit> {
        for button in 0..wiring.toggles.len() {
            let mut without = wiring.clone();
            without.toggles[button].clear();
            if self.shortest(&without)?.plan().is_some_and(|plan| plan.len() == steps) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn has_loner(&mut self, wiring: &Wiring) -> Result<bool, Limit> {
        let puzzle = self.layout.puzzle();
        for (player, solver) in self.loners.iter_mut().enumerate() {
            let solver = solver.get_or_insert_with(|| {
                let goal = PuzzleGoal {
                    places: puzzle.goal.places.for_only(player).unwrap_or_default(),
                    ..puzzle.goal.clone()
                };
                Solver::new(&Puzzle { players: vec![puzzle.players[player].clone()], goal, ..puzzle.clone() })
            });
            self.layout.wire(solver, wiring);
            if solver.shortest(&self.budget)?.plan().is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// How many regions some player can get to, each on a way of its own.
    pub fn explorable(&mut self, wiring: &Wiring) -> Result<usize, Limit> {
        let puzzle = self.layout.puzzle();
        let (may_reach, mut is_reached) = (self.wired(wiring).may_reach(), vec![false; puzzle.regions.len()]);
        for region in (0..is_reached.len()).rev().filter(|region| may_reach.iter().any(|own| own[*region])) {
            if is_reached[region] {
                continue;
            }
            let solver = self.scouts[region].get_or_insert_with(|| {
                let goal = PuzzleGoal {
                    places: Formula::someone_in(puzzle.players.len(), &[region]),
                    tests: Vec::new(),
                };
                Solver::new(&Puzzle { goal, ..puzzle.clone() })
            });
            self.layout.wire(solver, wiring);
            let Some(plan) = solver.shortest(&self.budget)?.plan() else { continue };
            is_reached[region] = true;
            for step in plan {
                if let Action::Pass { passage } | Action::Climb { passage, .. } = step.action {
                    is_reached[puzzle.passages[passage].to] = true;
                }
            }
        }
        Ok(is_reached.into_iter().filter(|is_reached| *is_reached).count())
    }
}
