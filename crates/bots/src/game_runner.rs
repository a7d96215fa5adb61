//! Playing games of one puzzle, with or without bodies, and summing many of them up.

use itertools::Itertools;
use rayon::prelude::*;
use waysmith_level::{Level, setpos};
use waysmith_planner::{Budget, Puzzle, Solver, Step};
use waysmith_puzzle::{ExtractOptions, LevelPuzzle, Optimism, is_proved_unsolvable};
use waysmith_sim::SimulationSetup;

use crate::cooperative::{
    Ending, Estimate, GameJudge, GameLoop, GameRecord, GameSetup, Games, Learning, Performance, Solvability,
    UnfinishedGame,
};
use crate::plan_executor::PlanExecutor;
use crate::walker::MoveFailure;

/// What the planner knows about a puzzle, which games are measured against.
#[derive(Default)]
pub struct ReferenceSolution {
    pub verdict: Solvability,
    pub shortest_plan: Option<Vec<Step>>,
}

impl ReferenceSolution {
    /// Searches for a shortest plan and, if that reaches a limit, for any plan. Each search gets a new `budget`.
    ///
    /// `level` is the one that the puzzle was extracted from, if any. Without a plan it counts as unsolvable only if
    /// an optimistic extraction has none either.
    pub fn find(puzzle: &Puzzle, level: Option<&Level>, budget: impl Fn() -> Budget) -> Self {
        let mut solver = Solver::new(puzzle);
        let (has_plan, shortest_plan) = match solver.shortest(&budget()).map(|result| result.plan()) {
            Ok(plan) => (plan.is_some(), plan),
            Err(_) => match solver.quick(&budget()) {
                Ok(result) => (result.plan().is_some(), None),
                Err(_) => return Self { verdict: Solvability::Unknown, shortest_plan: None },
            },
        };
        let is_unsolvable = |level: &Level| {
            let options = ExtractOptions {
                players: Some(puzzle.players.len()),
                outlook: Optimism::Hopeful,
                ..ExtractOptions::default()
            };
            LevelPuzzle::of(level, options).is_ok_and(|optimistic| {
                is_proved_unsolvable(&optimistic.puzzle, &optimistic.doubts, &budget()) == Ok(true)
            })
        };
        let verdict = if has_plan {
            Solvability::Solvable
        } else if level.is_none_or(is_unsolvable) {
            Solvability::Unsolvable
        } else {
            Solvability::Unknown
        };
        Self { verdict, shortest_plan }
    }
}

/// The map in which simulated players carry out each step of a game.
#[derive(Clone, Copy)]
pub struct Embodiment<'a> {
    pub simulation: &'a SimulationSetup<'a>,
    pub level: &'a Level,
    pub puzzle: &'a LevelPuzzle,
}

pub struct GameRunner<'a> {
    pub setup: &'a GameSetup,
    pub step_limit: usize,
    /// Without it, a step always succeeds.
    pub embodiment: Option<Embodiment<'a>>,
    /// The bodies take the shortest plan, if there is one, instead of the bots' own steps.
    pub follows_shortest_plan: bool,
}

pub struct GameResult {
    pub record: GameRecord,
    /// The move at which a body failed, which ended the game.
    pub failure: Option<MoveFailure>,
    /// The simulated time that the bodies took.
    seconds: f32,
}

impl GameResult {
    /// Why the game ended, if a body failed, with a console command that goes to the place.
    pub fn failure_text(&self) -> Option<String> {
        self.failure.as_ref().map(|failure| format!("{}: {}", failure.message, setpos(failure.position)))
    }
}

impl GameRunner<'_> {
    pub fn play(&self, seed: u64, reference: &ReferenceSolution) -> GameResult {
        match &reference.shortest_plan {
            Some(plan) if self.follows_shortest_plan => self.with_bodies(|take_step| {
                let (steps, ending) = match plan.iter().position(|step| !take_step(*step)) {
                    Some(failed) => (&plan[..=failed], Ending::Mishap),
                    None => (&plan[..], Ending::Finished),
                };
                GameRecord { steps: steps.into(), chat: Vec::new(), ending }
            }),
            _ => self.play_with(seed, |game| game.play()),
        }
    }

    /// Lets `drive` run the game of a seed, as an interactive player does.
    pub fn play_with(&self, seed: u64, drive: impl FnOnce(GameLoop) -> GameRecord) -> GameResult {
        self.with_bodies(|take_step| {
            drive(GameLoop::new(self.setup, seed, self.step_limit).with_bodies(take_step))
        })
    }

    /// `game` gets a function that carries out a step, and says whether that succeeded.
    fn with_bodies(&self, game: impl FnOnce(&mut dyn FnMut(Step) -> bool) -> GameRecord) -> GameResult {
        let Some(Embodiment { simulation, level, puzzle }) = self.embodiment else {
            return GameResult { record: game(&mut |_| true), failure: None, seconds: 0.0 };
        };
        let mut executor = PlanExecutor::new(simulation, level, puzzle);
        let mut failure = None;
        let mut record = game(&mut |step| {
            failure = executor.take(step).err();
            failure.is_none()
        });
        if record.ending == Ending::Finished
            && let Err(last) = executor.finish()
        {
            record.ending = Ending::Mishap;
            failure = Some(last);
        }
        GameResult { record, failure, seconds: executor.seconds() }
    }

    /// Plays one game for each seed, in parallel. With `has_baselines`, a random player and a learner play too.
    pub fn play_all(&self, seeds: &[u64], reference: &ReferenceSolution, has_baselines: bool) -> Games {
        let puzzle = &self.setup.puzzle;
        let shortest = reference.shortest_plan.as_ref().map(Vec::len);
        let has_plan = reference.verdict == Solvability::Solvable;
        let play = |judge: &mut GameJudge, seed: &u64| {
            let result = self.play(*seed, reference);
            let summary = judge.judge(&result.record);
            if result.record.ending == Ending::Finished {
                return (summary, Ok(f64::from(result.seconds)));
            }
            let cause =
                result.failure_text().or_else(|| Some(format!("lost when {}", summary.trap.as_ref()?.0)));
            let GameRecord { steps, ending, .. } = result.record;
            (summary, Err(UnfinishedGame { seed: *seed, ending, steps: steps.len(), cause }))
        };
        let (summaries, ends): (Vec<_>, Vec<_>) =
            seeds.par_iter().map_init(|| GameJudge::new(puzzle, has_plan), play).unzip();
        let (seconds, failures): (Vec<_>, Vec<_>) = ends.into_iter().partition_result();
        let learner_seed = seeds.first().filter(|_| has_baselines && has_plan);
        Games {
            games: seeds.len(),
            finished: seconds.len(),
            verdict: reference.verdict,
            shortest_steps: shortest,
            bots: Performance::of(puzzle, shortest, &summaries),
            random: has_baselines
                .then(|| Performance::at_random(puzzle, has_plan, shortest, seeds, self.step_limit)),
            learner: learner_seed.map(|seed| Learning::of(puzzle, *seed, self.step_limit)),
            seconds: if self.embodiment.is_some() { Estimate::mean(seconds) } else { None },
            failures,
        }
    }
}
