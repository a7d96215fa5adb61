//! Followers: simulated bots that go by a pack as the bots that it is for would.
//!
//! A [`LoadedPack`] is the file as its program holds it once the map has started. `botrix`, `rcbot2` and `mesh` each have
//! one program's routing and steering, and move a `body`. [`Trips`] says who goes where, `playtest` sends the bots off,
//! and `report` and `fitness` sum up. `mending` uses the same bots to correct a pack before it is written.
//!
//! Do not share steering with the prover in `waysmith-sim`. That a follower gets along the links which the prover
//! established is evidence only because the two are independent: with shared steering, a mistake would pass both.

mod body;
mod botrix;
mod fitness;
mod loaded_pack;
mod mending;
mod mesh;
mod playtest;
mod rcbot2;
mod report;
mod rotation;
mod round;
mod tally;
mod trials;
mod trip;
mod trips;
mod waypoint_index;

pub use loaded_pack::{LoadedPack, can_take};
pub use mending::tried_pack;
pub use playtest::playtest;
pub use report::{MissedObjective, ProblemLink, Reach, TripsReport, Unfinished};
pub use rotation::{MapTrips, RotationReport};
pub use trips::Trips;
