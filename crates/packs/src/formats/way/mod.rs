//! Botrix's `.way` files, in all their variants. Botrix calls a link a path.

mod faults;
mod file;
pub mod flags;
mod graph;
mod limits;
mod repair;

pub use file::{BotrixPath, BotrixWaypoint, WayFile};
pub(crate) use file::{has_magic, stamp_end};
pub use limits::numbered_classes;
pub(crate) use limits::{GRID, MIN_WAYPOINTS};

pub use crate::bot_params::botrix_params;
