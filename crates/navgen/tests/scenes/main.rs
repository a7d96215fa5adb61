//! Small levels that the generator must get right, each shifted and turned.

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
mod specs;
mod support;
mod tags;
mod triggers;
