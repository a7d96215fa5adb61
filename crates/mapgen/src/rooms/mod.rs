//! Drawing a maze that has been laid out: the [`shell`] with its doors, the [`furniture`], and the
//! [`signs`] on both.

mod furniture;
mod shell;
mod signs;

pub use furniture::CRATE;
use glam::{IVec2, Vec3, vec3};
use waysmith_game::Profile;
use waysmith_level::InputError;
use waysmith_map::{Bounds, VmfBuilder};

use crate::layout::Layout;
use crate::puzzle::Puzzle;

/// From the middle of one cell to that of the next.
const PITCH: f32 = 384.0;
/// Half the thickness of a wall, which stands on the line between two cells.
const HALF_WALL: f32 = 8.0;
const HEADROOM: f32 = 256.0;
/// More than any game's crouch-jump, and less than one from a crate.
const STOREY: f32 = 80.0;

pub fn draw(puzzle: &Puzzle, layout: &Layout, profile: &Profile) -> Result<VmfBuilder, InputError> {
    let mut source = VmfBuilder::default();
    shell::doors(&mut source, puzzle, layout);
    let shafts = furniture::buttons(&mut source, puzzle, layout)?;
    furniture::things(&mut source, puzzle, layout, profile)?;
    furniture::lights(&mut source, puzzle, layout);
    shell::walls(&mut source, puzzle, layout);
    shell::baffles(&mut source, puzzle, layout);
    shell::floors_and_ceilings(&mut source, puzzle, layout, &shafts);
    Ok(source)
}

/// The middle of a cell's floor.
pub fn floor_of(cell: IVec2, storey: i32) -> Vec3 {
    (cell.as_vec2() * PITCH).extend(storey as f32 * STOREY)
}

/// One side of a cell, as a player sees it from the middle.
#[derive(Clone, Copy)]
struct Side {
    /// On the floor, in the middle of the wall's thickness.
    foot: Vec3,
    outwards: Vec3,
}

impl Side {
    fn new(cell: IVec2, storey: i32, direction: IVec2) -> Self {
        let outwards = direction.as_vec2().extend(0.0);
        Self { foot: floor_of(cell, storey) + outwards * PITCH / 2.0, outwards }
    }

    /// A box by its ranges: from left to right, from the floor up, and from the wall's middle inwards.
    fn part(self, across: [f32; 2], up: [f32; 2], inwards: [f32; 2]) -> Bounds {
        let right = vec3(self.outwards.y, -self.outwards.x, 0.0);
        Bounds::around(
            [0, 1].map(|end| {
                self.foot + right * across[end] + Vec3::Z * up[end] - self.outwards * inwards[end]
            }),
        )
    }
}
