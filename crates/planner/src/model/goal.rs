//! Goals: a formula in negation normal form over players and items, and conditions on the variables.

use super::ids::RegionId;
use super::tools::Tools;
use super::variables::Condition;

/// The goal is reached when the formula and all the conditions hold. The default always holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PuzzleGoal {
    pub formula: Formula,
    pub conditions: Vec<Condition>,
}

/// An atomic statement about players, boxes and weapons, which are given by their indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    /// A player is in a region.
    At(usize, RegionId),
    /// A box lies in a region.
    BoxAt(usize, RegionId),
    /// A player has the one weapon whose tools include this marker.
    Has(usize, Tools),
    /// A weapon has not been taken.
    Untaken(usize),
    /// A player carries a box.
    Carries(usize, usize),
    /// A player carries no box.
    EmptyHanded(usize),
}

impl Fact {
    pub(crate) fn map_player(self, map: impl Fn(usize) -> usize) -> Self {
        match self {
            Self::At(player, region) => Self::At(map(player), region),
            Self::Has(player, marker) => Self::Has(map(player), marker),
            Self::Carries(player, box_id) => Self::Carries(map(player), box_id),
            Self::EmptyHanded(player) => Self::EmptyHanded(map(player)),
            Self::BoxAt(..) | Self::Untaken(_) => self,
        }
    }

    pub(crate) fn is_about_boxes(self) -> bool {
        matches!(self, Self::BoxAt(..) | Self::Carries(..) | Self::EmptyHanded(_))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Formula {
    Is(Fact),
    Not(Fact),
    /// A conjunction, which is true when empty.
    All(Vec<Formula>),
    /// A disjunction, which is false when empty.
    Any(Vec<Formula>),
}

impl Default for Formula {
    fn default() -> Self {
        Self::All(Vec::new())
    }
}

impl Formula {
    pub fn everyone_in(players: usize, region: RegionId) -> Self {
        Self::All((0..players).map(|player| Self::Is(Fact::At(player, region))).collect())
    }

    pub fn someone_in(players: usize, regions: &[RegionId]) -> Self {
        let of_player = |player| regions.iter().map(move |region| Self::Is(Fact::At(player, *region)));
        Self::Any((0..players).flat_map(of_player).collect())
    }

    pub fn some_box_in(boxes: usize, region: RegionId) -> Self {
        Self::Any((0..boxes).map(|box_id| Self::Is(Fact::BoxAt(box_id, region))).collect())
    }

    pub fn holds(&self, is_true: &impl Fn(Fact) -> bool) -> bool {
        match self {
            Self::Is(fact) => is_true(*fact),
            Self::Not(fact) => !is_true(*fact),
            Self::All(parts) => parts.iter().all(|part| part.holds(is_true)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(is_true)),
        }
    }

    /// Every fact that occurs in the formula, negated or not.
    pub fn facts(&self) -> Vec<Fact> {
        match self {
            Self::Is(fact) | Self::Not(fact) => vec![*fact],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::facts).collect(),
        }
    }

    /// The pairs of a player and a region that the formula requires outside any disjunction.
    pub(crate) fn destinations(&self) -> Vec<(usize, RegionId)> {
        match self {
            Self::Is(Fact::At(player, region)) => vec![(*player, *region)],
            Self::All(parts) => parts.iter().flat_map(Self::destinations).collect(),
            Self::Is(_) | Self::Not(_) | Self::Any(_) => Vec::new(),
        }
    }

    /// Drops the facts about other players, and numbers the `kept` ones in that order. Returns `None` if the whole
    /// formula is such a fact.
    pub fn restricted_to(&self, kept: &[usize]) -> Option<Self> {
        let kept_parts = |parts: &[Self]| parts.iter().filter_map(|part| part.restricted_to(kept)).collect();
        let renumbered = |fact: &Fact| {
            let number = kept.iter().position(|player| fact.map_player(|_| *player) == *fact)?;
            Some(fact.map_player(|_| number))
        };
        match self {
            Self::Is(fact) => renumbered(fact).map(Self::Is),
            Self::Not(fact) => renumbered(fact).map(Self::Not),
            Self::All(parts) => Some(Self::All(kept_parts(parts))),
            Self::Any(parts) => Some(Self::Any(kept_parts(parts))),
        }
    }

    /// Replaces each fact, and sorts all operands so that formulas that differ only in their order become
    /// equal.
    pub(crate) fn map_sorted(&self, map: &impl Fn(Fact) -> Fact) -> Self {
        let sorted = |parts: &[Self]| {
            let mut parts: Vec<Self> = parts.iter().map(|part| part.map_sorted(map)).collect();
            parts.sort_unstable();
            parts
        };
        match self {
            Self::Is(fact) => Self::Is(map(*fact)),
            Self::Not(fact) => Self::Not(map(*fact)),
            Self::All(parts) => Self::All(sorted(parts)),
            Self::Any(parts) => Self::Any(sorted(parts)),
        }
    }
}
