//! Small scenes that the generator must get right. Most are run in several poses, so that no result depends on how
//! the walls line up with the lattice.

mod areas;
mod boxes;
mod doors;
mod edits;
mod edits_at_random;
mod hazards;
mod heights;
mod ladders_and_water;
mod layout;
mod leaks;
mod lifts;
mod locality;
mod openings;
mod random;
mod special_moves;
mod specs;
mod support;
mod tags;
mod triggers;
