//! The figures that tell puzzles apart, and how they go with the difficulty that bots have.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_planner::{Choices, PlanShape, Puzzle, Step};

use super::index::BatchEntry;

/// Rank correlations of fewer puzzles say nothing.
const MIN_CORRELATED: usize = 10;

/// A figure of a puzzle's plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Steps,
    Presses,
    Handovers,
    Undos,
    Depth,
    WrongChoices,
    Walking,
}

impl Measure {
    pub const ALL: [Self; 7] = [
        Self::Steps,
        Self::Presses,
        Self::Handovers,
        Self::Undos,
        Self::Depth,
        Self::WrongChoices,
        Self::Walking,
    ];

    /// That of its option.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Steps => "steps",
            Self::Presses => "presses",
            Self::Handovers => "handovers",
            Self::Undos => "undos",
            Self::Depth => "depth",
            Self::WrongChoices => "wrong-choices",
            Self::Walking => "walking",
        }
    }

    pub(super) fn pick(self, [steps, presses]: [usize; 2], measures: &Measures) -> Option<usize> {
        match self {
            Self::Steps => Some(steps),
            Self::Presses => Some(presses),
            Self::Handovers => Some(measures.handovers),
            Self::Undos => Some(measures.undos),
            Self::Depth => Some(measures.depth),
            Self::WrongChoices => measures.wrong_choices,
            Self::Walking => Some(measures.walking),
        }
    }

    pub fn of(self, entry: &BatchEntry) -> Option<usize> {
        self.pick([entry.steps?, entry.presses?], entry.measures.as_ref()?)
    }
}

/// What the plan of a puzzle asks of its players.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Measures {
    /// How often the lead passes to another player, if each goes on for as long as they can.
    pub handovers: usize,
    /// The presses that put a door back as it was before, and the times that a box is picked up again.
    pub undos: usize,
    /// The longest chain of actions of which each makes the next possible.
    pub depth: usize,
    /// Of the steps other than walks that players could take along the plan, the percentage that is on no shortest
    /// plan. It is missing if finding that out takes too many states.
    pub wrong_choices: Option<usize>,
    /// The percentage of the plan's steps that only take a player to another area.
    pub walking: usize,
}

impl Measures {
    pub(super) fn of(puzzle: &Puzzle, plan: &[Step], choices: Option<Choices>) -> Self {
        let PlanShape { handovers, undos, depth, walks } = PlanShape::of(puzzle, plan);
        let percent = |part: usize, whole: usize| (100 * part + whole / 2) / whole.max(1);
        let wrong_choices = choices.map(|choices| percent(choices.wrong, choices.on_offer));
        Self { handovers, undos, depth, wrong_choices, walking: percent(walks, plan.len()) }
    }
}

/// Spearman's correlation of each measure that varies with the steps that bots took.
pub fn correlations(entries: &[BatchEntry]) -> Vec<(Measure, f64)> {
    let correlation = |measure: Measure| {
        let (own, played): (Vec<usize>, Vec<usize>) =
            entries.iter().filter_map(|entry| Some((measure.of(entry)?, entry.played?.steps))).unzip();
        let [own, played] = [own, played].map(|values| centred_ranks(&values));
        let dot = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
        let spread = (dot(&own, &own) * dot(&played, &played)).sqrt();
        (own.len() >= MIN_CORRELATED && spread > 0.0).then(|| (measure, dot(&own, &played) / spread))
    };
    Measure::ALL.into_iter().filter_map(correlation).collect()
}

/// Equal values share the mean of their ranks.
fn centred_ranks(values: &[usize]) -> Vec<f64> {
    let sorted = values.iter().sorted().collect_vec();
    let rank =
        |value: &usize| sorted.partition_point(|it| *it < value) + sorted.partition_point(|it| *it <= value);
    values.iter().map(|value| (rank(value) as f64 - values.len() as f64) / 2.0).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn ties_share_their_ranks() {
        assert_eq!(super::centred_ranks(&[7, 1, 7, 9]), [0.0, -1.5, 0.0, 1.5]);
    }
}
