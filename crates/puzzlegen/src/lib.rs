//! Batches of button-and-door puzzles, made by rewiring one layout.
//!
//! - A [`PuzzleLayout`] is a puzzle whose [`Wiring`], the assignment of doors to buttons, is left open. It
//!   comes from a PDDL problem, or from the [`WirableParts`] of a level.
//! - A [`Batch`] finds wirings that meet a [`BatchRequest`], by rejection sampling or by parallel tempering.
//!   No two of them are isomorphic. The same seed gives the same puzzles, however the work is split between
//!   threads, runs and [`Shard`]s.
//! - A [`BatchDir`] holds the puzzles' files and their [`BatchIndex`].
//! - A [`RewirableMap`] writes a wiring into a copy of its map, so that it can be played.

mod batch;
mod directory;
mod rewirable_map;
mod wirings;

pub use batch::{
    AcceptedWiring, Batch, BatchEntry, BatchError, BatchIndex, BatchProgress, BatchRequest, BatchStrategy,
    PlayRequest, PlayedDifficulty, Range, Rejection, Shard,
};
pub use directory::{BatchDir, BatchDirError, Published, SavedSearch, SearchEnd, Staged, Staging};
pub use rewirable_map::{MapForm, OriginalMap, RewirableMap, RewireError, RewiredMap};
pub use wirings::{NoLayout, PuzzleLayout, WirableParts, Wiring};
