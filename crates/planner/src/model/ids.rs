//! Indices into the lists of a puzzle.

pub type RegionId = usize;
pub type VariableId = usize;
pub type EventId = usize;
