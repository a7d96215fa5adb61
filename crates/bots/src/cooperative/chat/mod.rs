//! The chat: turning remarks into sentences, and typed lines back into remarks.
//!
//! A [`Phrasebook`] and the names of one puzzle's things make a [`Language`]. Its `lexicon` splits a line into tokens,
//! and the `matcher` scores them against each sentence template. A line that is none of those is tried against the
//! `pattern`s of `everyday` English. `loading` reads and validates a user's phrasebook.

mod everyday;
mod language;
mod lexicon;
mod loading;
mod matcher;
mod meaning;
mod pattern;
mod phrasebook;
#[cfg(test)]
mod tests;

pub use language::{Language, ThingLabel, ThingLabels, Understanding};
pub use meaning::{Meaning, Remark, Slot, UNSPECIFIED};
pub use phrasebook::Phrasebook;
