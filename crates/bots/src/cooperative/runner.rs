//! Playing games of one puzzle, in its map or without one, and summing many of them up.

use itertools::Itertools;
use rayon::prelude::*;
use waysmith_level::Level;
use waysmith_planner::{Budget, Puzzle, Solver, Step};
use waysmith_puzzle::{ExtractOptions, LevelPuzzle, Optimism, is_proved_unsolvable};
use waysmith_sim::SimulationSetup;

use super::difficulty::{GameJudge, Learning, Performance};
use super::game_loop::GameLoop;
use super::record::{Ending, GameRecord, GameResult};
use super::report::{Games, Solvability, UnfinishedGame};
use super::setup::GameSetup;
use super::statistics::Estimate;
use crate::embodied::PlanExecutor;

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
        let (has_plan, shortest_plan) = match solver.shortest_plan(&budget()).map(|result| result.plan()) {
            Ok(plan) => (plan.is_some(), plan),
            Err(_) => match solver.greedy_plan(&budget()) {
                Ok(result) => (result.plan().is_some(), None),
                Err(_) => return Self { verdict: Solvability::Unknown, shortest_plan: None },
            },
        };
        let is_unsolvable = |level: &Level| {
            let options = ExtractOptions {
                players: Some(puzzle.players.len()),
                optimism: Optimism::Optimistic,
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

/// The terms on which the games of one puzzle are played.
pub struct GameRunner<'a> {
    pub setup: &'a GameSetup,
    pub step_limit: usize,
    /// Without it, a step always succeeds.
    pub embodiment: Option<Embodiment<'a>>,
    /// The players take the shortest plan, if there is one, instead of the bots' own steps.
    pub follows_shortest_plan: bool,
}

impl<'a> GameRunner<'a> {
    /// Sets up the game of a seed, for a caller who drives it, as an interactive player does.
    pub fn start(&self, seed: u64) -> GameLoop<'a> {
        let game = GameLoop::new(self.setup, seed, self.step_limit);
        match self.embodiment {
            Some(Embodiment { simulation, level, puzzle }) => {
                game.embodied_by(PlanExecutor::new(simulation, level, puzzle))
            }
            None => game,
        }
    }

    pub fn play(&self, seed: u64, reference: &ReferenceSolution) -> GameResult {
        match &reference.shortest_plan {
            Some(plan) if self.follows_shortest_plan => self.start(seed).follow_plan(plan),
            _ => self.start(seed).play_out(),
        }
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
