//! A map in play.

pub mod conditions;
pub mod ground_probe;
pub mod map_world;
pub mod proof;
pub mod simulation;
pub mod targets;

pub use map_world::{BodyPose, EntityBody, MapWorld, Solidity, WorldError, player_size};
pub use proof::replay;
