//! What a batch is asked to be, and how it can fall short.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Both ends are included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Range {
    /// The least.
    pub min: usize,
    /// The most, if there is a limit.
    pub max: Option<usize>,
}

impl Range {
    /// How far a number lies outside.
    pub(crate) fn miss(self, number: usize) -> usize {
        self.min.saturating_sub(number) + self.max.map_or(0, |max| number.saturating_sub(max))
    }
}

impl FromStr for Range {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (min, max) = text.split_once("..").or_else(|| text.split_once('-')).unwrap_or((text, text));
        let end = |end: &str| {
            Some(end.trim().trim_start_matches('='))
                .filter(|end| !end.is_empty())
                .map(str::parse::<u32>)
                .transpose()
        };
        let (Ok(min), Ok(max)) = (end(min), end(max)) else {
            return Err("write a number, or a range such as 30..40, 30.. or ..40");
        };
        let range = Self { min: min.unwrap_or(0) as usize, max: max.map(|max| max as usize) };
        if range.miss(range.min) == 0 { Ok(range) } else { Err("write the smaller number first") }
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (self.min, self.max) {
            (min, Some(max)) if min == max => write!(out, "{min}"),
            (min, Some(max)) => write!(out, "{min}..{max}"),
            (min, None) => write!(out, "{min}.."),
        }
    }
}

/// How wirings are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum BatchStrategy {
    /// Solvable ones, drawn blindly.
    #[default]
    Draw,
    /// A search for the longest shortest plans.
    Hardest,
    /// A search for unsolvable ones in which players get to as many areas as possible.
    Unsolvable,
}

/// All that decides, with the layout, which puzzles a batch has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BatchRequest {
    /// How many puzzles.
    pub count: usize,
    /// Of the random numbers.
    pub seed: u64,
    /// How they are found.
    pub strategy: BatchStrategy,
    /// For a search, how many wirings it tries. For draws, how many in a row may fail.
    pub tries: u64,
    /// The most states for one question about one wiring. A wiring that needs more is passed over.
    pub state_limit: usize,
    /// How many doors each button flips.
    pub doors_per_button: Range,
    /// How many doors start open. Without it, those that do in the input.
    pub open_doors: Option<Range>,
    /// The length of the shortest plan.
    pub steps: Range,
    /// The presses in that plan.
    pub presses: Range,
    /// No player can finish alone.
    pub cooperation: bool,
    /// Without any one button, the plan is longer or there is none.
    pub every_button: bool,
    /// The goal can never be lost.
    pub trap_free: bool,
    /// Bots play each puzzle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub played: Option<PlayRequest>,
}

/// What is asked of a puzzle as bots play it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlayRequest {
    /// How often it is played.
    pub games: usize,
    /// Of its [`Played::steps`].
    pub steps: Range,
    /// Of the games that are finished, in percent.
    pub finished_percent: Range,
}

/// How bots who do not know the wiring have fared, with the seeds from 1 on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlayedDifficulty {
    /// How many they played.
    pub games: usize,
    /// How many of those ended at the goal.
    pub finished: usize,
    /// The mean. A game that was not finished counts as 2,000.
    pub steps: usize,
    /// Its place in the batch by that, with 1 for the easiest.
    pub rank: usize,
}

impl PlayRequest {
    pub(super) fn is_filter(&self) -> bool {
        [self.steps, self.finished_percent] != [Range::default(); 2]
    }

    pub(super) fn is_met_by(&self, played: PlayedDifficulty) -> bool {
        self.steps.miss(played.steps) + self.finished_percent.miss(100 * played.finished / played.games) == 0
    }
}

impl Default for BatchRequest {
    fn default() -> Self {
        Self {
            count: 1,
            seed: 0,
            strategy: BatchStrategy::Draw,
            tries: 50_000,
            state_limit: 1_000_000,
            doors_per_button: Range { min: 1, max: Some(2) },
            open_doors: None,
            steps: Range::default(),
            presses: Range::default(),
            cooperation: false,
            every_button: false,
            trap_free: false,
            played: None,
        }
    }
}

/// Why a wiring is turned down, in the order in which that is tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rejection {
    /// It has fewer doors than a button is to flip.
    DoorsPerButton,
    /// A door starts open that no button flips, which makes it no door at all.
    OpenDoors,
    /// It has no plan.
    Unsolvable,
    /// It has one, and was not to.
    Solvable,
    /// A question about it ran out of states or memory.
    Undecided,
    /// Its plan is too short or too long.
    Steps,
    /// Its plan has too few presses or too many.
    Presses,
    /// A player can finish alone.
    Cooperation,
    /// A button makes no difference.
    IdleButton,
    /// The goal can be lost.
    Trap,
    /// Bots find it too easy or too hard.
    Played,
    /// It is an earlier one under other names.
    Duplicate,
}

/// One of several runs that make a batch together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub number: usize,
    /// How many there are.
    pub of: usize,
}

impl Shard {
    /// The only run.
    pub const WHOLE: Self = Self { number: 1, of: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(number, of)| number.trim().parse().ok().zip(of.trim().parse().ok()));
        let shard = numbers.map(|(number, of)| Self { number, of });
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.number))
            .ok_or("write I/N with I from 1 to N, such as 2/4")
    }
}

/// Why there is no batch.
#[derive(Clone, Debug, PartialEq)]
pub enum BatchError {
    /// No wiring, or too few, can meet the request. With the constraint that stands in the way, and why.
    Impossible(Rejection, String),
    /// The tries ran out. With the last constraint that turned wirings down.
    GaveUp(Rejection),
}
