//! How hard a puzzle is in play, measured over many seeded games.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use waysmith_planner::{Action, Budget, Limit, Puzzle, PuzzleState, Solver, Step, describe_plan};

use super::baselines::{games_to_learn, random_game};
use super::record::{Ending, GameRecord};
use super::statistics::Estimate;

const LEARNERS: u64 = 8;
/// The budget for each search that decides whether a game can still be won.
const DEAD_END_BUDGET: Budget = Budget { deadline: None, work: None, bytes: 256 << 20, states: 200_000 };
/// The work is fairly divided if each player takes at least this much of an equal share of the steps.
const FAIR_SHARE: f64 = 0.5;

/// The figures of one game that go into a [`Performance`].
pub struct GameSummary {
    pub ending: Ending,
    /// The steps, and below the presses, of each player.
    steps: Vec<usize>,
    presses: Vec<usize>,
    lines: usize,
    /// The step after which the goal could no longer be reached, in words, and the area in which it was
    /// taken.
    pub trap: Option<(String, String)>,
    is_undecided: bool,
}

/// How one kind of player has fared.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Performance {
    /// How many games ended at the goal.
    pub finished: usize,
    /// The share of games that ended at the goal.
    pub finishing_rate: Estimate,
    /// How many games ended with nothing left to try.
    pub stuck: usize,
    /// How many games reached the step limit.
    pub out_of_steps: usize,
    /// The mean number of steps in a finished game.
    pub mean_steps: Option<Estimate>,
    /// The mean number of steps in a finished game, divided by the length of the shortest plan.
    pub steps_over_shortest: Option<Estimate>,
    /// The mean number of button presses in a finished game.
    pub mean_presses: Option<Estimate>,
    /// The mean number of chat lines in a game.
    pub mean_lines: Option<Estimate>,
    /// The share of games that reached a dead end, from which the goal cannot be reached. It is 0 for a
    /// puzzle with no plan.
    pub trapped: Estimate,
    /// The steps that led into dead ends, the most frequent first.
    pub traps: Vec<LosingStep>,
    /// For how many unfinished games the search could not tell whether they had reached a dead end.
    pub undecided: usize,
    /// Each player's part of the work.
    pub shares: Vec<WorkShare>,
    /// Whether each player takes at least half of an equal share of the steps.
    pub is_fair: bool,
}

/// A step that led into a dead end.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct LosingStep {
    /// The area in which it was taken.
    pub area: String,
    /// The step in words. The wording may change.
    pub step: String,
    /// How many games it lost.
    pub games: usize,
}

/// One player's part of the work.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WorkShare {
    /// The player's name in the chat.
    pub player: String,
    /// The area in which the player starts.
    pub start: String,
    /// The player's mean share of a game's steps.
    pub of_steps: Option<Estimate>,
    /// The player's mean share of a game's button presses.
    pub of_presses: Option<Estimate>,
}

/// How tabular Q-learners have fared.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Learning {
    /// How many learners played.
    pub learners: usize,
    /// How many of them came to finish ten games in a row, within a million steps.
    pub reliable: usize,
    /// The mean number of games that a reliable learner played before its ten in a row.
    pub games_to_learn: Option<Estimate>,
    /// The mean number of games that the other learners played before giving up.
    pub games_in_vain: Option<Estimate>,
}

/// Sums up games of one puzzle, and finds the step that lost each unfinished one.
pub struct GameJudge<'a> {
    puzzle: &'a Puzzle,
    /// `None` unless the puzzle is known to have a plan.
    solver: Option<Solver>,
}

impl<'a> GameJudge<'a> {
    /// `has_plan` says whether the puzzle is known to be solvable.
    pub fn new(puzzle: &'a Puzzle, has_plan: bool) -> Self {
        Self { puzzle, solver: has_plan.then(|| Solver::new(puzzle)) }
    }

    pub fn judge(&mut self, record: &GameRecord) -> GameSummary {
        let count = |counts: &dyn Fn(&Step) -> bool| {
            let of_player =
                |player| record.steps.iter().filter(|step| step.player == player && counts(step)).count();
            (0..self.puzzle.players.len()).map(of_player).collect()
        };
        let (steps, presses) = (count(&|_| true), count(&|step| matches!(step.action, Action::Press { .. })));
        let trap = if record.ending == Ending::Finished { Ok(None) } else { self.losing_step(&record.steps) };
        GameSummary {
            ending: record.ending,
            steps,
            presses,
            lines: record.chat.len(),
            is_undecided: trap.is_err(),
            trap: trap.unwrap_or_default(),
        }
    }

    /// Bisects a game for the step that led into a dead end. Returns it in words, with the area it was taken in.
    fn losing_step(&mut self, steps: &[Step]) -> Result<Option<(String, String)>, Limit> {
        let Some(solver) = &mut self.solver else { return Ok(None) };
        let after = |count: usize| {
            let mut game = PuzzleState::new(self.puzzle);
            for step in &steps[..count] {
                game.apply(*step);
            }
            game
        };
        let (mut alive, mut lost) = (0, steps.len());
        if lost == 0 || solver.is_solvable_from(&after(lost), &DEAD_END_BUDGET)? {
            return Ok(None);
        }
        while alive + 1 < lost {
            let middle = alive.midpoint(lost);
            if solver.is_solvable_from(&after(middle), &DEAD_END_BUDGET)? {
                alive = middle;
            } else {
                lost = middle;
            }
        }
        let area = &self.puzzle.regions[after(alive).region_of(steps[alive].player)];
        Ok(describe_plan(self.puzzle, &steps[..lost]).pop().map(|words| (words, area.symbol.clone())))
    }
}

impl GameSummary {
    /// The number of steps of all players together.
    pub fn steps(&self) -> usize {
        self.steps.iter().sum()
    }
}

impl Performance {
    /// Aggregates games of a puzzle. `shortest` is the length of its shortest plan, if that is known.
    pub fn of(puzzle: &Puzzle, shortest: Option<usize>, games: &[GameSummary]) -> Self {
        let ending_in = |ending: Ending| games.iter().filter(move |game| game.ending == ending);
        let mean =
            |figure: &dyn Fn(&GameSummary) -> f64| Estimate::mean(ending_in(Ending::Finished).map(figure));
        let traps = games.iter().filter_map(|game| game.trap.as_ref()).counts().into_iter();
        let traps = traps.sorted_by_key(|(trap, games)| (Reverse(*games), *trap));
        let traps = traps
            .map(|((step, area), games)| LosingStep { area: area.clone(), step: step.clone(), games })
            .collect_vec();
        let shares =
            Vec::from_iter((0..puzzle.players.len()).map(|player| WorkShare::of(puzzle, player, games)));
        let finished = ending_in(Ending::Finished).count();
        Self {
            finished,
            finishing_rate: Estimate::share(finished, games.len()),
            stuck: ending_in(Ending::Stuck).count(),
            out_of_steps: ending_in(Ending::OutOfSteps).count(),
            mean_steps: mean(&|game| game.steps() as f64),
            steps_over_shortest: shortest
                .filter(|it| *it > 0)
                .and_then(|it| mean(&|game| game.steps() as f64 / it as f64)),
            mean_presses: mean(&|game| game.presses.iter().sum::<usize>() as f64),
            mean_lines: Estimate::mean(games.iter().map(|game| game.lines as f64)),
            trapped: Estimate::share(traps.iter().map(|trap| trap.games).sum(), games.len()),
            traps,
            undecided: games.iter().filter(|game| game.is_undecided).count(),
            is_fair: shares
                .iter()
                .filter_map(|it| it.of_steps)
                .all(|it| it.value * shares.len() as f64 >= FAIR_SHARE),
            shares,
        }
    }

    /// The performance of the random baseline, with one game for each seed.
    pub fn at_random(
        puzzle: &Puzzle,
        has_plan: bool,
        shortest: Option<usize>,
        seeds: &[u64],
        step_limit: usize,
    ) -> Self {
        let judge = |judge: &mut GameJudge, seed: &u64| judge.judge(&random_game(puzzle, *seed, step_limit));
        let games = seeds.par_iter().map_init(|| GameJudge::new(puzzle, has_plan), judge);
        Self::of(puzzle, shortest, &games.collect::<Vec<_>>())
    }
}

impl WorkShare {
    fn of(puzzle: &Puzzle, player: usize, games: &[GameSummary]) -> Self {
        let share = |counts: fn(&GameSummary) -> &Vec<usize>| {
            let totals = games.iter().map(counts).map(|own| (own[player], own.iter().sum::<usize>()));
            Estimate::mean(totals.filter(|(_, all)| *all > 0).map(|(own, all)| own as f64 / all as f64))
        };
        let own = &puzzle.players[player];
        let (player, start) = (own.name.symbol.clone(), puzzle.regions[own.region].symbol.clone());
        Self { player, start, of_steps: share(|game| &game.steps), of_presses: share(|game| &game.presses) }
    }
}

impl Learning {
    /// Trains several learners, with consecutive seeds from `seed` on.
    pub fn of(puzzle: &Puzzle, seed: u64, step_limit: usize) -> Self {
        let learners =
            (0..LEARNERS).into_par_iter().map(|it| games_to_learn(puzzle, seed.wrapping_add(it), step_limit));
        let (learnt, in_vain): (Vec<_>, Vec<_>) = learners.collect::<Vec<_>>().into_iter().partition_result();
        let mean = |games: &[usize]| Estimate::mean(games.iter().map(|games| *games as f64));
        Self {
            learners: LEARNERS as usize,
            reliable: learnt.len(),
            games_to_learn: mean(&learnt),
            games_in_vain: mean(&in_vain),
        }
    }
}
