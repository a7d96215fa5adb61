//! RCBot2's `.rcw` files, versions 1 to 5.

mod faults;
mod file;
mod flags;
mod graph;
mod repair;

pub use file::RcwFile;
pub(crate) use file::{RCBOT2_MAX_WAYPOINTS, has_magic, stamp_end};
