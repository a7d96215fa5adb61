//! The chat: turning remarks into sentences, and typed lines back into remarks.
//!
//! A [`Phrasebook`] and the names of one puzzle's things make a [`Language`]. Its `lexicon` splits a line into tokens,
//! and the `matcher` scores them against each sentence template. `loading` reads and validates a user's phrasebook.

mod language;
mod lexicon;
mod loading;
mod matcher;
mod meaning;
mod phrasebook;
#[cfg(test)]
mod tests;

pub use language::{Language, SlotLabels, Understanding};
pub use meaning::{Meaning, Remark, Slot};
pub use phrasebook::Phrasebook;
