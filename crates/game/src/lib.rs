//! What Waysmith knows of each game.

mod hull;
mod profile;

pub use hull::Hull;
pub use profile::{Body, Entities, Ladders, Profile, ProfileError, StockModel};
