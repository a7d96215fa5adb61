//! How hard a puzzle is as it is played, over many seeds.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use waysmith_planner::{Action, Budget, Puzzle, PuzzleState, Solver, Step, tell};

use crate::cooperative::baselines::{games_to_learn, random_game};
use crate::cooperative::{Ending, Estimate, GameRecord};

const LEARNERS: u64 = 8;
/// For each question whether a game is lost.
const REFEREE: Budget = Budget { deadline: None, work: None, bytes: 256 << 20, states: 200_000 };
/// The work is fair if each start has at least this much of an equal share of the steps.
const FAIR: f64 = 0.5;

/// What counts of one game.
pub struct GameSummary {
    /// How it ended.
    pub ending: Ending,
    /// By player.
    steps: Vec<usize>,
    presses: Vec<usize>,
    lines: usize,
    /// The step after which the goal was lost, in words, and where it was taken.
    pub trap: Option<(String, String)>,
    is_undecided: bool,
}

/// How one kind of player has fared.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Performance {
    /// How many games ended at the goal.
    pub finished: usize,
    /// Their share.
    pub finishing_rate: Estimate,
    /// How many ended with nothing left to try.
    pub stuck: usize,
    /// How many reached the limit of steps.
    pub out_of_steps: usize,
    /// Of the finished games.
    pub mean_steps: Option<Estimate>,
    /// The same, over the length of the shortest plan.
    pub steps_over_shortest: Option<Estimate>,
    /// Of the finished games.
    pub mean_presses: Option<Estimate>,
    /// Of chat, in all games.
    pub mean_lines: Option<Estimate>,
    /// The share of games in which the goal was lost for good. In a puzzle with no plan, none counts.
    pub trapped: Estimate,
    /// The steps by which it was, the commonest first.
    pub traps: Vec<LosingStep>,
    /// How many unfinished games were too large to tell that of.
    pub undecided: usize,
    /// By player.
    pub shares: Vec<WorkShare>,
    /// Whether each has at least half of an equal share of the steps.
    pub is_fair: bool,
}

/// A step that lost games.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct LosingStep {
    /// The area in which it was taken.
    pub area: String,
    /// In words, which may change.
    pub step: String,
    /// How many.
    pub games: usize,
}

/// One player's part of the work.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WorkShare {
    /// Its name in the chat.
    pub player: String,
    /// The area that it starts in.
    pub start: String,
    /// Its mean share of a game's steps.
    pub of_steps: Option<Estimate>,
    /// The same of the presses.
    pub of_presses: Option<Estimate>,
}

/// How tabular learners have fared.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Learning {
    /// How many tried.
    pub learners: usize,
    /// How many of them came to finish ten games in a row, within a million steps.
    pub reliable: usize,
    /// The games that those played before.
    pub games_to_learn: Option<Estimate>,
    /// The games that the others played.
    pub games_in_vain: Option<Estimate>,
}

/// Judges games of one puzzle.
pub struct GameJudge<'a> {
    puzzle: &'a Puzzle,
    /// None if it has no plan.
    solver: Option<Solver>,
}

impl<'a> GameJudge<'a> {
    /// `has_plan` says whether the puzzle is known to be solvable.
    pub fn new(puzzle: &'a Puzzle, has_plan: bool) -> Self {
        Self { puzzle, solver: has_plan.then(|| Solver::new(puzzle)) }
    }

    /// With the step that lost the game, if one did.
    pub fn judge(&mut self, record: &GameRecord) -> GameSummary {
        let count = |counts: &dyn Fn(&Step) -> bool| {
            let of_player =
                |player| record.steps.iter().filter(|step| step.player == player && counts(step)).count();
            (0..self.puzzle.players.len()).map(of_player).collect()
        };
        let (steps, presses) = (count(&|_| true), count(&|step| matches!(step.action, Action::Press { .. })));
        let trap = if record.ending == Ending::Finished { Some(None) } else { self.trap(&record.steps) };
        GameSummary {
            ending: record.ending,
            steps,
            presses,
            lines: record.chat.len(),
            is_undecided: trap.is_none(),
            trap: trap.flatten(),
        }
    }

    /// The outer option is whether it could be told.
    fn trap(&mut self, steps: &[Step]) -> Option<Option<(String, String)>> {
        let Some(solver) = &mut self.solver else { return Some(None) };
        let after = |count: usize| {
            let mut game = PuzzleState::new(self.puzzle);
            steps[..count].iter().for_each(|step| game.take(*step));
            game
        };
        let (mut alive, mut lost) = (0, steps.len());
        if lost == 0 || solver.can_win(&after(lost), &REFEREE).ok()? {
            return Some(None);
        }
        while alive + 1 < lost {
            let middle = alive.midpoint(lost);
            *if solver.can_win(&after(middle), &REFEREE).ok()? { &mut alive } else { &mut lost } = middle;
        }
        let (game, step) = (after(alive), steps[alive]);
        let words = tell(self.puzzle, &steps[..lost]).pop()?;
        Some(Some((words, self.puzzle.regions[game.region_of(step.player)].symbol.clone())))
    }
}

impl GameSummary {
    /// Of all players.
    pub fn steps(&self) -> usize {
        self.steps.iter().sum()
    }
}

impl Performance {
    /// Of some games of a puzzle whose shortest plan has so many steps.
    pub fn of(puzzle: &Puzzle, shortest: Option<usize>, games: &[GameSummary]) -> Self {
        let those = |ending: Ending| games.iter().filter(move |game| game.ending == ending);
        let mean = |figure: &dyn Fn(&GameSummary) -> f64| Estimate::mean(those(Ending::Finished).map(figure));
        let traps = games.iter().filter_map(|game| game.trap.as_ref()).counts().into_iter();
        let traps = traps.sorted_by_key(|(trap, games)| (Reverse(*games), *trap));
        let traps = traps
            .map(|((step, area), games)| LosingStep { area: area.clone(), step: step.clone(), games })
            .collect_vec();
        let shares =
            Vec::from_iter((0..puzzle.players.len()).map(|player| WorkShare::of(puzzle, player, games)));
        let finished = those(Ending::Finished).count();
        Self {
            finished,
            finishing_rate: Estimate::share(finished, games.len()),
            stuck: those(Ending::Stuck).count(),
            out_of_steps: those(Ending::OutOfSteps).count(),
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
                .all(|it| it.value * shares.len() as f64 >= FAIR),
            shares,
        }
    }

    /// Of a player who takes any step, with a game for each seed.
    pub fn at_random(
        puzzle: &Puzzle,
        has_plan: bool,
        shortest: Option<usize>,
        seeds: &[u64],
        step_limit: usize,
    ) -> Self {
        let judge =
            |referee: &mut GameJudge, seed: &u64| referee.judge(&random_game(puzzle, *seed, step_limit));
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
    /// Each learner has a seed of its own, from this one on.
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
