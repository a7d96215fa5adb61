//! NavBot's `.smnav` meshes, version 1, with the data that each game adds.

mod area;
mod faults;
mod file;
mod graph;
mod records;
mod repair;

pub use area::{OffMeshLink, SmnavArea, SmnavLadder, move_type};
pub use file::SmnavFile;
pub(crate) use file::{has_magic, stamp_end};
pub use records::{
    Condition, Elevator, ElevatorFloor, EntityLink, HintWaypoint, Prerequisite, Volume, elevator_type,
};
