//! What weapons let a player do.

use std::ops::{BitAnd, BitOr};

/// A bit set of abilities. Each bit above the named ones is a marker for one weapon that the goal names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tools(pub u32);

impl Tools {
    pub const NONE: Self = Self(0);
    /// Lifts any box, also from the top of a wall.
    pub const GRAVITY_GUN: Self = Self(1);
    /// Presses buttons that must be shot.
    pub const SHOOTING: Self = Self(2);
    pub const BREAKING: Self = Self(4);
    pub(crate) const NAMED: [Self; 3] = [Self::GRAVITY_GUN, Self::SHOOTING, Self::BREAKING];

    /// Whether this set contains all of `others`.
    pub fn has(self, others: Self) -> bool {
        self & others == others
    }
}

impl BitOr for Tools {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Tools {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// Collects the union.
impl FromIterator<Self> for Tools {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}
