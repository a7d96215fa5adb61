//! Gives each room its cells and its storey, so that the two rooms of each passage are adjacent.
//!
//! The [`storeys`] follow from the passages. A backtracking [`search`] puts the rooms on a [`room_grid`] one by one.
//! Where two rooms must meet and do not, one of them grows a corridor.

mod room_grid;
mod search;
mod storeys;

use glam::IVec2;
use waysmith_files::InputError;

use crate::resolved::ResolvedSpec;

pub struct RoomLayout {
    /// For each room, the cells of its own rectangle from the south-west on, and then those of its corridors.
    pub cells: Vec<Vec<IVec2>>,
    /// For each room, the number of storeys that it lies above the first room that it is connected to.
    pub storeys: Vec<i32>,
    /// For each passage, the cell on either side of it, in the order of its rooms.
    pub openings: Vec<[IVec2; 2]>,
}

/// Whether the heights of its passages add up.
pub fn has_heights(spec: &ResolvedSpec) -> bool {
    storeys::assign(spec).is_ok()
}

pub fn arrange(spec: &ResolvedSpec) -> Result<RoomLayout, InputError> {
    let storeys = storeys::assign(spec)?;
    let (cells, openings) = search::lay_out(spec)?;
    Ok(RoomLayout { cells, storeys, openings })
}
