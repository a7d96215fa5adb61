//! Extracts a puzzle from a level.
//!
//! 1. The [`causal_graph`] of the entity I/O tells which devices can affect a route.
//! 2. The [`place_graph`] lists the level's links and controls, with what each requires of those devices and
//!    does to them.
//! 3. The [`tables`] give each device a state variable. Its values and effects are found by [`settling`] the
//!    entity I/O after everything that a player can do.
//! 4. States that last only a while become time windows, and [`timed_runs`] finds the routes that fit into
//!    them, with some [`leeway`] while a door moves. [`races`] adds the presses that come before the entity I/O
//!    is at rest.
//! 5. The [`builder`] makes a puzzle with a region for each waypoint. [`level_puzzle`] reduces that, and
//!    gives what is left its [`names`].

mod builder;
mod causal_graph;
mod doubts;
mod fates;
mod footprints;
mod initial_state;
mod leeway;
mod level_puzzle;
mod names;
mod one_shots;
mod options;
mod personal;
mod place_graph;
mod plates;
mod races;
mod settling;
mod tables;
mod timed_runs;

pub use causal_graph::devices_driven_by_map;
pub use doubts::{Doubt, is_proved_unsolvable};
pub use level_puzzle::{LevelPuzzle, NoStart};
pub use names::device_state_of;
pub use names::{describe_entity, is_key};
pub use options::{ExtractOptions, Optimism};
