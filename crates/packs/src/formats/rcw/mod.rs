//! RCBot2's `.rcw` files, versions 1 to 5.

mod faults;
mod file;
pub mod flags;
mod graph;
mod repair;

pub(crate) use file::{RCBOT2_MAX_WAYPOINTS, has_magic, stamp_end};
pub use file::{RcwFile, RcwWaypoint};
