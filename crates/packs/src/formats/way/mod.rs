//! Botrix's `.way` files, in all their variants. Botrix calls a link a path.

mod faults;
mod file;
pub mod flags;
mod graph;
mod limits;
mod repair;

pub use file::{BotrixPath, BotrixWaypoint, WayFile};
pub(crate) use file::{has_magic, stamp_end};
pub(crate) use limits::GRID;
pub use limits::{MIN_WAYPOINTS, numbered_classes};

pub use crate::bot_params::botrix_params;
