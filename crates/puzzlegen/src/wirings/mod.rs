//! Wirings: which button flips which doors.
//!
//! A [`PuzzleLayout`] is a puzzle in which that is left open, and [`WirableParts`] are the entities of a
//! level that it is about. [`notation`] reads and writes wirings as text, [`edits`] puts one into a map, and
//! [`isomorphism`] tells when two make the same puzzle.

mod edits;
mod isomorphism;
mod layout;
mod notation;
mod parts;
mod wiring;

pub use isomorphism::LayoutGraph;
pub use layout::{NoLayout, PuzzleLayout};
pub use parts::WirableParts;
pub use wiring::Wiring;
