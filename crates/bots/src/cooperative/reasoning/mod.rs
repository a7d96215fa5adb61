//! One player's beliefs and planning. Nothing here can see the true state of the game.
//!
//! `perception` turns what a player sees into remarks. Those, and the remarks of others, update its
//! `beliefs`, which hold a `door_belief` for each door. The `strategy` picks what to aim for, `model` turns
//! the beliefs into a puzzle, and `planning` solves that.

mod beliefs;
mod door_belief;
mod model;
mod perception;
mod planning;
mod references;
mod strategy;

pub use beliefs::{BeliefChange, Beliefs, BoxPlace};
pub use door_belief::members;
pub use perception::Observation;
pub use strategy::{JointPlan, Participants, Strategy};
