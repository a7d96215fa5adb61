//! The games' `.nav` meshes, versions 4 to 16, with the data that each game adds.

mod area;
mod faults;
mod file;
mod graph;
mod layout;
mod repair;

pub use area::{CROUCH, NavArea, Portal};
pub(crate) use area::{HidingSpot, JUMP, PARTLY_VISIBLE, side_between};
pub use file::NavFile;
pub(crate) use file::{NavLadder, has_magic, stamp_end};
pub use layout::Layout;
