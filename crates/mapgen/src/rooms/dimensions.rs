//! The measures of cells, in map units, and a way to place boxes on their walls.

use glam::{IVec2, Vec3, vec3};
use waysmith_map::Bounds;

/// From the middle of one cell to that of the next.
pub const CELL_SIZE: f32 = 384.0;
/// Half the thickness of a wall, which stands on the line between two cells.
pub const HALF_WALL: f32 = 8.0;
pub const HEADROOM: f32 = 256.0;
/// The height of a storey: more than any game's crouch-jump, and less than a crouch-jump from a crate.
pub const STOREY_HEIGHT: f32 = 80.0;
/// A button that is shot sits at the top of a shaft, which hides it from all but the floor below.
pub const SHAFT_HALF_WIDTH: f32 = 32.0;
pub const SHAFT_DEPTH: f32 = 96.0;
/// Wide enough for a crate of 40 units that is carried corner first, beside a player.
pub const DOOR_HALF_WIDTH: f32 = 48.0;
pub const DOOR_HEIGHT: f32 = 128.0;
pub const LEDGE_HALF_WIDTH: f32 = 80.0;
pub const WINDOW_HALF_WIDTH: f32 = 80.0;
/// The heights of its sill and its lintel.
pub const WINDOW_HEIGHTS: [f32; 2] = [40.0, 120.0];

/// The middle of a cell's floor.
pub fn floor_centre(cell: IVec2, storey: i32) -> Vec3 {
    (cell.as_vec2() * CELL_SIZE).extend(storey as f32 * STOREY_HEIGHT)
}

/// One side of a cell, as a player sees it from the middle.
#[derive(Clone, Copy)]
pub struct CellSide {
    /// On the floor, in the middle of the wall's thickness.
    pub foot: Vec3,
    pub outwards: Vec3,
}

impl CellSide {
    pub fn new(cell: IVec2, storey: i32, direction: IVec2) -> Self {
        let outwards = direction.as_vec2().extend(0.0);
        Self { foot: floor_centre(cell, storey) + outwards * CELL_SIZE / 2.0, outwards }
    }

    /// The same side, moved until its face is at a point of the floor.
    pub fn through(self, point: Vec3) -> Self {
        Self { foot: point + self.outwards * HALF_WALL, ..self }
    }

    /// A point in front of the side's middle.
    pub fn point(self, up: f32, inwards: f32) -> Vec3 {
        self.foot + Vec3::Z * up - self.outwards * inwards
    }

    /// A box given by three ranges: from left to right, from the floor up, and from the wall's middle inwards.
    pub fn part(self, across: [f32; 2], up: [f32; 2], inwards: [f32; 2]) -> Bounds {
        let right = vec3(self.outwards.y, -self.outwards.x, 0.0);
        Bounds::around(
            [0, 1].map(|end| {
                self.foot + right * across[end] + Vec3::Z * up[end] - self.outwards * inwards[end]
            }),
        )
    }
}
