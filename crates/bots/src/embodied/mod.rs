//! Simulated players who go by the level's own links, in a running simulation of the map.
//!
//! A `walker` takes one player along links, and deals with the doors and lifts on them; where that fails,
//! it makes further `attempts`. The [`PlanExecutor`] has
//! walkers carry out the steps of a puzzle, and [`roam`] sends them after pickups and objectives.

mod activation;
mod attempts;
mod breath;
mod failure;
mod plan_executor;
mod roaming;
mod walker;

pub use failure::{FailureCause, MoveFailure};
pub use plan_executor::PlanExecutor;
pub use roaming::{Roaming, SpawnTimes, Traffic, roam};
pub use walker::TakenLink;
