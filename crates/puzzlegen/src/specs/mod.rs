//! Puzzles from specs. Each spec is built, and its puzzle is read from that map like any other's, so that the two cannot
//! differ.

mod maze_source;
mod rewirable_spec;
mod spec_map;

pub use maze_source::{MazeSource, structure_hash};
pub use rewirable_spec::RewirableSpec;
pub use spec_map::{SPEC_EXTENSION, SpecError, SpecMap};
