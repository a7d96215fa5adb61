//! Splitting a batch between several runs.
//!
//! The positions of a batch are dealt to *lanes* in turn, and the lanes to shards. Each puzzle belongs to one
//! lane by its isomorphism-invariant hash, so no two shards can accept equivalent ones.

use std::str::FromStr;

/// One of several runs that make a batch together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Counts from 1.
    pub number: usize,
    /// The number of shards.
    pub of: usize,
}

impl Shard {
    /// The shard of a batch that is not split.
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    /// With fewer lanes than shards, every shard searches all lanes, and only the writing is split.
    pub(super) fn searches(self, lane: usize, lanes: usize) -> bool {
        lanes < self.of || lane % self.of == self.number - 1
    }

    pub(super) fn writes(self, position: usize, lanes: usize) -> bool {
        let share = if lanes < self.of { position } else { position % lanes };
        share % self.of == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Some((number, of)) = text.split_once('/')
            && let (Ok(number), Ok(of)) = (number.trim().parse(), of.trim().parse())
            && (1..=of).contains(&number)
        {
            return Ok(Self { number, of });
        }
        Err("write I/N with I from 1 to N, such as 2/4")
    }
}
