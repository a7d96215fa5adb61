//! Batches of puzzles, made by rewiring one layout or by drawing whole mazes.
//!
//! - A [`PuzzleLayout`] is a puzzle whose [`Wiring`], the assignment of doors to buttons, is left open. It
//!   comes from a PDDL problem, from the [`WirableParts`] of a level, or from a [`RewirableSpec`].
//! - A [`MazeSource`] draws specs for a `[maze]`. The puzzle of each is read from the map that it builds.
//! - A [`Batch`] finds [`Design`]s of either kind that meet a [`BatchRequest`], by sampling or by parallel tempering.
//!   No two of them are isomorphic. The same seed gives the same puzzles, however the work is split between
//!   threads, runs and [`Shard`]s.
//! - A [`BatchDir`] holds the puzzles' files and their [`BatchIndex`].
//! - A [`RewirableMap`] writes a wiring into a copy of its map, so that it can be played.

mod batch;
mod colour_refinement;
mod directory;
mod rewirable_map;
mod specs;
mod wirings;

pub use batch::{
    AcceptedDesign, Batch, BatchEntry, BatchError, BatchIndex, BatchProgress, BatchRequest, BatchSource,
    BatchStrategy, Design, Measure, Measures, Objective, PlayRequest, PlayedDifficulty, Range, Rejection,
    Shard, WiringSolver, correlations,
};
pub use directory::{BatchDir, BatchDirError, MapWriter, Published, SavedSearch, SearchEnd, Staged, Staging};
pub use rewirable_map::{MapForm, OriginalMap, RewirableMap, RewireError, RewiredMap};
pub use specs::{MazeSource, RewirableSpec, SPEC_EXTENSION, SpecError, SpecMap};
pub use wirings::{NoLayout, PuzzleLayout, WirableParts, Wiring};
