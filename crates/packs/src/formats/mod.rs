//! The file formats. Nothing here knows what a level is.
//!
//! Each format has a folder with the same parts: `file` reads and writes it, `faults` lists the problems that its
//! loader would have, `graph` converts it to a `WaypointGraph`, and `repair` applies a [`GraphRepair`].

pub mod binary;
mod fault;
mod graph;
mod limits;
pub mod nav;
pub mod rcw;
pub mod smnav;
pub mod way;

pub use fault::PackFault;
pub use graph::GraphRepair;
pub use limits::{MAX_FILE_BYTES, MAX_WAYPOINTS, STAMP_BYTES};
