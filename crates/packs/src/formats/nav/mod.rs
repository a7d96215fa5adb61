//! The games' `.nav` meshes, versions 4 to 16, with the data that each game adds.

mod area;
mod faults;
mod file;
mod graph;
mod layout;
mod repair;

pub use area::{
    AVOID, COMPLETELY_VISIBLE, CROUCH, EncounterPath, JUMP, NO_HOSTAGES, NavArea, OUTWARDS, PARTLY_VISIBLE,
    PRECISE, Portal,
};
pub(crate) use area::{ApproachArea, HidingSpot, NO_HIDING, side_between};
pub(crate) use file::{MAX_RECORDS, has_magic, stamp_end};
pub use file::{NavFile, NavLadder};
pub use layout::Layout;
