//! The JSON reports of `bot-playtest` on puzzles.

use schemars::JsonSchema;
use serde::Serialize;

use super::difficulty::{Learning, Performance};
use super::record::Ending;
use super::statistics::Estimate;

const FORMAT: u32 = 1;

/// The report of `bot-playtest` on a puzzle, or on many wirings of one.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GamesReport<Results> {
    /// The version of this format: 1.
    format: u32,
    /// `games` or `wirings`.
    kind: &'static str,
    /// The seed of a puzzle's first game. Each further game has the next seed.
    seed: u64,
    /// The steps after which a game was given up.
    step_limit: usize,
    #[serde(flatten)]
    results: Results,
}

/// Whether a puzzle has a plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Solvability {
    /// The puzzle has a plan.
    Solvable,
    /// The puzzle has no plan.
    Unsolvable,
    /// A limit was reached, or the answer depends on unmodelled entities.
    #[default]
    Unknown,
}

/// The games of one puzzle.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Games {
    /// How many games the bots played.
    pub games: usize,
    /// How many of them ended at the goal.
    pub finished: usize,
    /// Whether the solver found the puzzle solvable.
    pub verdict: Solvability,
    /// The length of the shortest plan, if that was found in time.
    pub shortest_steps: Option<usize>,
    /// How the cooperating bots fared.
    pub bots: Performance,
    /// How a player who takes random steps fared, in as many games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub random: Option<Performance>,
    /// How players who learn by trial and error, from game to game, fared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub learner: Option<Learning>,
    /// With `--embodied`, the mean simulated time of a finished game, in seconds. Players move one at a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<Estimate>,
    /// The bots' games that were not finished.
    pub failures: Vec<UnfinishedGame>,
}

/// A game that was not finished.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct UnfinishedGame {
    /// The seed that replays this game.
    pub seed: u64,
    /// How it ended.
    pub ending: Ending,
    /// How many steps had been taken.
    pub steps: usize,
    /// What a simulated player failed to do, or the step that led into a dead end. The wording may change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
}

/// The games of many wirings of one layout.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WiringsReport {
    /// How many games were played on all wirings together.
    pub games: usize,
    /// How many of them ended at the goal.
    pub finished: usize,
    /// The share of games that ended at the goal.
    pub finishing_rate: Estimate,
    /// The mean, over the wirings, of the bots' steps divided by the length of the shortest plan.
    pub steps_over_shortest: Option<Estimate>,
    /// How many wirings were left out, since they have no plan.
    pub unsolvable: usize,
    /// The solvable wirings, in their order.
    pub wirings: Vec<WiringReport>,
}

/// The games of one wiring.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WiringReport {
    /// The wiring, as `puzzle-gen --apply` takes it.
    pub wiring: String,
    /// Its games. No baselines are played.
    #[serde(flatten)]
    pub games: Games,
}

impl Games {
    /// Adds the header of the report: its format, and the options that the games were played with.
    pub fn report(&self, seed: u64, step_limit: usize) -> GamesReport<&Self> {
        GamesReport { format: FORMAT, kind: "games", seed, step_limit, results: self }
    }
}

impl WiringsReport {
    /// Adds the header of the report: its format, and the options that the games were played with.
    pub fn report(&self, seed: u64, step_limit: usize) -> GamesReport<&Self> {
        GamesReport { format: FORMAT, kind: "wirings", seed, step_limit, results: self }
    }

    /// Totals the games of the solvable wirings.
    pub fn new(wirings: Vec<WiringReport>, unsolvable: usize) -> Self {
        let all = || wirings.iter().map(|wired| &wired.games);
        let (games, finished) = (all().map(|it| it.games).sum(), all().map(|it| it.finished).sum());
        let steps_over_shortest =
            Estimate::mean(all().filter_map(|it| Some(it.bots.steps_over_shortest?.value)));
        let finishing_rate = Estimate::share(finished, games);
        Self { games, finished, finishing_rate, steps_over_shortest, unsolvable, wirings }
    }
}
