//! What goes on in one player's head. Nothing here can see the game.
//!
//! A [`witness`] turns what is seen into remarks, and those make [`beliefs`], with the [`door_belief`] of each door. The
//! [`strategy`] makes a [`model`] of them for [`planning`].

mod beliefs;
mod door_belief;
mod model;
mod planning;
mod strategy;
mod witness;

pub use beliefs::{Beliefs, Impact, Whereabouts};
pub use door_belief::each;
pub use strategy::{Company, Plan, Strategy};
pub use witness::View;
