//! Giving each room its cells and its storey, so that the rooms of each passage meet.
//!
//! [`storeys`] follow from the walls. Rooms are put on a [`board`] one by one, as [`search`] picks
//! them; where two that must meet do not, one grows a corridor.

mod board;
mod search;
mod storeys;

use glam::IVec2;
use waysmith_level::InputError;

use crate::puzzle::Puzzle;
use crate::spec::{Spec, Two, unwritten};

/// Cells lie no further than this from the middle, which keeps them in the engine's world.
pub const REACH: i32 = 41;
pub const SIDES: [IVec2; 4] = [IVec2::Y, IVec2::X, IVec2::NEG_Y, IVec2::NEG_X];

pub struct Layout {
    /// Of each room: those that it asked for, south-west first, and then its corridors.
    pub cells: Vec<Vec<IVec2>>,
    pub storeys: Vec<i32>,
    /// For each passage, the cell on either side of it.
    pub joints: Vec<[IVec2; 2]>,
}

pub fn arrange(puzzle: &Puzzle) -> Result<Layout, InputError> {
    let storeys = storeys::of(puzzle)?;
    let (cells, joints) = search::lay_out(puzzle)?;
    Ok(Layout { cells, storeys, joints })
}

impl Layout {
    pub fn write_into(&self, spec: &mut Spec) {
        for (room, cells) in spec.rooms.iter_mut().zip(&self.cells) {
            room.at.get_or_insert(unwritten(Two(cells[0].to_array())));
        }
    }
}
