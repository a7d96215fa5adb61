//! Batches of puzzles.

mod batch;
mod wirings;

pub use batch::{
    AcceptedWiring, Batch, BatchEntry, BatchError, BatchIndex, BatchProgress, BatchRequest, BatchStrategy,
    INDEX_FORMAT, PlayRequest, PlayedDifficulty, Range, Rejection, Shard,
};
pub use wirings::{NoLayout, PuzzleLayout, WirableParts, Wiring};
