//! What the puzzles of a batch must be like.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::measures::Measure;

/// A range of whole numbers that includes both of its ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Range {
    /// The lowest number.
    pub min: usize,
    /// The highest number, if there is a limit.
    pub max: Option<usize>,
}

impl Range {
    /// How far a number lies outside the range, or 0 if it is inside.
    pub(crate) fn distance_to(self, number: usize) -> usize {
        self.min.saturating_sub(number) + self.max.map_or(0, |max| number.saturating_sub(max))
    }

    pub(crate) fn contains(self, number: usize) -> bool {
        self.distance_to(number) == 0
    }
}

impl FromStr for Range {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (min, max) = text.split_once("..").or_else(|| text.split_once('-')).unwrap_or((text, text));
        let parse_end = |end: &str| match end.trim().trim_start_matches('=') {
            "" => Ok(None),
            number => number.parse::<u32>().map(|number| Some(number as usize)),
        };
        let (Ok(min), Ok(max)) = (parse_end(min), parse_end(max)) else {
            return Err("write a number, or a range such as 30..40, 30.. or ..40");
        };
        let range = Self { min: min.unwrap_or(0), max };
        if range.contains(range.min) { Ok(range) } else { Err("write the smaller number first") }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.min, self.max) {
            (min, Some(max)) if min == max => write!(out, "{min}"),
            (min, Some(max)) => write!(out, "{min}..{max}"),
            (min, None) => write!(out, "{min}.."),
        }
    }
}

/// How puzzles are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum BatchStrategy {
    /// Solvable puzzles, drawn at random.
    #[default]
    Draw,
    /// A search for those whose shortest plans are longest, or that are best by the request's objective.
    Hardest,
    /// A search for unsolvable wirings in which players can reach as many areas as possible.
    Unsolvable,
}

/// The options that decide, together with the layout, which puzzles a batch has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BatchRequest {
    /// The number of puzzles.
    pub count: usize,
    /// The seed of the random numbers.
    pub seed: u64,
    /// How the wirings are found.
    pub strategy: BatchStrategy,
    /// For a search, how many wirings it tries. For random draws, how many in a row may be rejected.
    pub tries: u64,
    /// The most states that solving one wiring may visit. A wiring that needs more is rejected.
    pub state_limit: usize,
    /// How many doors each button flips.
    pub doors_per_button: Range,
    /// How many doors start open. Without this, the doors start as they do in the input.
    pub open_doors: Option<Range>,
    /// The length of the shortest plan.
    pub steps: Range,
    /// The number of presses in the shortest plan.
    pub presses: Range,
    /// Whether to require that no player can finish alone.
    pub cooperation: bool,
    /// Whether to require that without any one button the shortest plan is longer, or there is none.
    pub every_button: bool,
    /// Whether to require that the goal stays reachable whatever players do.
    pub trap_free: bool,
    /// If this is given, bots play each puzzle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub played: Option<PlayRequest>,
    /// Whether to require that the goal is out of reach without any one player.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all_players: bool,
    /// Whether to require of every plate, key, box, weapon, drop and teleporter too what `every_button` does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub every_element: bool,
    /// Whether any plan will do, with bounds on the length of the shortest.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub quick: bool,
    /// The ranges of other measures than the steps and the presses.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub ranges: BTreeMap<Measure, Range>,
    /// What a search is for, if not for the most steps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub objective: Option<Objective>,
    /// The percentage in which solutions must differ. Without this they are kept apart only as far as that is easy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min_distance: Option<usize>,
    /// The buttons that flip the same doors in every wiring, each with those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pins: Vec<(usize, Vec<usize>)>,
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
            all_players: false,
            every_element: false,
            quick: false,
            ranges: BTreeMap::new(),
            objective: None,
            min_distance: None,
            pins: Vec::new(),
        }
    }
}

impl BatchRequest {
    pub(super) fn asks_for(&self, measure: Measure) -> bool {
        self.ranges.contains_key(&measure)
            || self.objective.is_some_and(|objective| objective.measure == measure)
    }
}

/// The measure that a search makes as large or as small as it can.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Objective {
    /// The measure.
    pub measure: Measure,
    /// Whether less is better.
    pub is_minimised: bool,
}

impl Objective {
    /// Turns a value of the measure into a merit, of which more is better, and a merit back into the value.
    pub fn merit(self, value: usize) -> usize {
        const CEILING: usize = 100_000;
        if self.is_minimised { CEILING.saturating_sub(value) } else { value }
    }
}

/// How often bots play each puzzle, and how they must fare.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlayRequest {
    /// The number of games for each puzzle.
    pub games: usize,
    /// The mean number of steps in a game.
    pub steps: Range,
    /// The percentage of games that end at the goal.
    pub finished_percent: Range,
}

impl PlayRequest {
    /// Whether the games can reject a puzzle, and are not only played to rank it.
    pub(super) fn is_filter(&self) -> bool {
        [self.steps, self.finished_percent] != [Range::default(); 2]
    }
}
