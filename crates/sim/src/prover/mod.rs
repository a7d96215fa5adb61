//! The prover establishes links by playing them with the movement tick.
//!
//! `steering` plays one timetable of keys. `search` tries timetables, plainest first, with the dynamic
//! entities held still. `moves` repeats that search over their states, and replays the result in each
//! state to learn what the link needs. `climbs` and `lifts` cover the moves that take a box or a lift,
//! and `replay` plays the links of a finished level again.

mod arrivals;
mod climbs;
mod lifts;
mod moves;
mod proof;
mod replay;
pub(crate) mod search;
pub(crate) mod steering;

pub use arrivals::{is_short_walk, landing_of};
pub use climbs::{RESTING_STEP_REACH, find_climb, place_box};
pub use lifts::{is_aboard, ride_end, verify_ride};
pub use moves::{
    find_move, find_two_way_walk, find_unobstructed_move, find_walk, find_walk_or_move, proof_trajectory,
    verify_move,
};
pub use proof::Proof;
pub use replay::{link_trajectory, replay};
pub use search::MoveEffort;
pub use steering::coast;
