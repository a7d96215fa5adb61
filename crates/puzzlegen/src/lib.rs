//! Batches of puzzles.

mod batch;
mod directory;
mod rewirable_map;
mod wirings;

pub use batch::{
    AcceptedWiring, Batch, BatchEntry, BatchError, BatchIndex, BatchProgress, BatchRequest, BatchStrategy,
    INDEX_FORMAT, PlayRequest, PlayedDifficulty, Range, Rejection, Shard,
};
pub use directory::{BatchDir, BatchDirError, Published, SavedSearch, SearchEnd, Staged, Staging};
pub use rewirable_map::{MapForm, OriginalMap, RewirableMap, RewireError, RewiredMap};
pub use wirings::{NoLayout, PuzzleLayout, WirableParts, Wiring};
