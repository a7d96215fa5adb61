//! What is to be reached.

use crate::{Condition, RegionId, Tools};

/// Both parts must hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PuzzleGoal {
    /// Of players and things.
    pub places: Formula,
    /// Of the wiring.
    pub tests: Vec<Condition>,
}

/// A statement about players and things, which are given by their indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    /// A player is in a region.
    At(usize, RegionId),
    /// A box lies in a region.
    BoxAt(usize, RegionId),
    /// A player has the weapon that alone has this mark among its tools.
    Has(usize, Tools),
    /// A weapon has not been taken.
    Lies(usize),
    /// A player carries a box.
    Carries(usize, usize),
    /// A player carries none.
    Empty(usize),
}

/// Facts joined by "and" and "or".
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Formula {
    /// It holds.
    Is(Fact),
    /// It does not.
    Not(Fact),
    /// True if there are none.
    All(Vec<Formula>),
    /// False if there are none.
    Any(Vec<Formula>),
}

impl Default for Formula {
    fn default() -> Self {
        Self::All(Vec::new())
    }
}

impl Formula {
    /// The goal of the game.
    pub fn everyone_in(players: usize, region: RegionId) -> Self {
        Self::All((0..players).map(|player| Self::Is(Fact::At(player, region))).collect())
    }

    /// Some player is in one of these regions.
    pub fn someone_in(players: usize, regions: &[RegionId]) -> Self {
        let of_player = |player| regions.iter().map(move |region| Self::Is(Fact::At(player, *region)));
        Self::Any((0..players).flat_map(of_player).collect())
    }

    /// Some box lies in a region.
    pub fn some_box_in(boxes: usize, region: RegionId) -> Self {
        Self::Any((0..boxes).map(|index| Self::Is(Fact::BoxAt(index, region))).collect())
    }

    /// Its value, given those of the facts.
    pub fn holds(&self, is_true: &impl Fn(Fact) -> bool) -> bool {
        match self {
            Self::Is(fact) => is_true(*fact),
            Self::Not(fact) => !is_true(*fact),
            Self::All(parts) => parts.iter().all(|part| part.holds(is_true)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(is_true)),
        }
    }

    /// All that it names.
    pub fn facts(&self) -> Vec<Fact> {
        match self {
            Self::Is(fact) | Self::Not(fact) => vec![*fact],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::facts).collect(),
        }
    }

    /// For each player who must be in one certain region, that region.
    pub fn destinations(&self) -> Vec<(usize, RegionId)> {
        match self {
            Self::Is(Fact::At(player, region)) => vec![(*player, *region)],
            Self::All(parts) => parts.iter().flat_map(Self::destinations).collect(),
            _ => Vec::new(),
        }
    }

    /// What it asks of one player, who becomes player 0, and of things.
    pub fn for_only(&self, player: usize) -> Option<Self> {
        let own = |fact: &Fact| (fact.with_players(|_| player) == *fact).then(|| fact.with_players(|_| 0));
        let kept = |parts: &[Self]| parts.iter().filter_map(|part| part.for_only(player)).collect();
        match self {
            Self::Is(fact) => own(fact).map(Self::Is),
            Self::Not(fact) => own(fact).map(Self::Not),
            Self::All(parts) => Some(Self::All(kept(parts))),
            Self::Any(parts) => Some(Self::Any(kept(parts))),
        }
    }

    /// With each fact replaced, in an order that makes like formulas equal.
    pub fn renamed(&self, rename: &impl Fn(Fact) -> Fact) -> Self {
        let sorted = |parts: &[Self]| {
            let mut parts: Vec<Self> = parts.iter().map(|part| part.renamed(rename)).collect();
            parts.sort_unstable();
            parts
        };
        match self {
            Self::Is(fact) => Self::Is(rename(*fact)),
            Self::Not(fact) => Self::Not(rename(*fact)),
            Self::All(parts) => Self::All(sorted(parts)),
            Self::Any(parts) => Self::Any(sorted(parts)),
        }
    }
}

impl Fact {
    pub fn with_players(self, rename: impl Fn(usize) -> usize) -> Self {
        match self {
            Self::At(player, region) => Self::At(rename(player), region),
            Self::Has(player, mark) => Self::Has(rename(player), mark),
            Self::Carries(player, index) => Self::Carries(rename(player), index),
            Self::Empty(player) => Self::Empty(rename(player)),
            Self::BoxAt(..) | Self::Lies(_) => self,
        }
    }

    pub fn is_about_boxes(self) -> bool {
        matches!(self, Self::BoxAt(..) | Self::Carries(..) | Self::Empty(_))
    }
}
