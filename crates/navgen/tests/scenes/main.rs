//! Small levels that the generator must get right, each shifted and turned.

mod hazards;
mod heights;
mod ladders_and_water;
mod layout;
mod openings;
mod random;
mod support;
mod triggers;
