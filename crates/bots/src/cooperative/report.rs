//! What `bot-playtest` prints of puzzles.

use schemars::JsonSchema;
use serde::Serialize;

use crate::cooperative::{Ending, Estimate, Learning, Performance};

const FORMAT: u32 = 1;

/// What `bot-playtest` prints of puzzles.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GamesReport<Results> {
    /// The version of this format: 1.
    format: u32,
    /// `games` or `wirings`.
    kind: &'static str,
    /// That of a puzzle's first game. Each further game has the next.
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
    /// It has.
    Solvable,
    /// It has none.
    Unsolvable,
    /// A limit was reached, or it depends on what is not modelled.
    #[default]
    Unknown,
}

/// The games of one puzzle.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Games {
    /// How many the bots played.
    pub games: usize,
    /// How many of them ended at the goal.
    pub finished: usize,
    /// As the solver found it.
    pub verdict: Solvability,
    /// The length of the shortest plan, if that was found in time.
    pub shortest_steps: Option<usize>,
    /// The collaborative bots.
    pub bots: Performance,
    /// A player who takes any step, in as many games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub random: Option<Performance>,
    /// Players who learn by trial, from game to game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub learner: Option<Learning>,
    /// With bodies, the simulated seconds of the finished games. Players move one at a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<Estimate>,
    /// The bots' games that were not finished.
    pub failures: Vec<UnfinishedGame>,
}

/// A game that was not finished.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct UnfinishedGame {
    /// It plays the game again.
    pub seed: u64,
    /// How it ended.
    pub ending: Ending,
    /// After how many steps.
    pub steps: usize,
    /// What a body failed at, or the step that lost the goal. Its wording may change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
}

/// The games of many wirings of one layout.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WiringsReport {
    /// On all wirings together.
    pub games: usize,
    /// How many of them ended at the goal.
    pub finished: usize,
    /// Their share.
    pub finishing_rate: Estimate,
    /// The mean over the wirings.
    pub steps_over_shortest: Option<Estimate>,
    /// How many wirings were left out, since they have no plan.
    pub unsolvable: usize,
    /// The others, in their order.
    pub wirings: Vec<WiringReport>,
}

/// The games of one wiring.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WiringReport {
    /// As `puzzle-gen --apply` takes it.
    pub wiring: String,
    /// They have only bots.
    #[serde(flatten)]
    pub games: Games,
}

impl Games {
    /// With the terms that they were played on.
    pub fn report(&self, seed: u64, step_limit: usize) -> GamesReport<&Self> {
        GamesReport { format: FORMAT, kind: "games", seed, step_limit, results: self }
    }
}

impl WiringsReport {
    /// With the terms that they were played on.
    pub fn report(&self, seed: u64, step_limit: usize) -> GamesReport<&Self> {
        GamesReport { format: FORMAT, kind: "wirings", seed, step_limit, results: self }
    }

    /// Sums them up.
    pub fn new(wirings: Vec<WiringReport>, unsolvable: usize) -> Self {
        let all = || wirings.iter().map(|wired| &wired.games);
        let (games, finished) = (all().map(|it| it.games).sum(), all().map(|it| it.finished).sum());
        let steps_over_shortest =
            Estimate::mean(all().filter_map(|it| Some(it.bots.steps_over_shortest?.value)));
        let finishing_rate = Estimate::share(finished, games);
        Self { games, finished, finishing_rate, steps_over_shortest, unsolvable, wirings }
    }
}
