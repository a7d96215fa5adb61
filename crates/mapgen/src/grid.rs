//! Square grids. Rooms are made of the cells of one, which is centred on the map's origin.

use glam::{IVec2, ivec2};

/// The largest column or row of a room's cell, in either direction. It keeps rooms within the engine's world.
pub const MAX_CELL: i32 = 41;
/// North, east, south and west.
pub const DIRECTIONS: [IVec2; 4] = [IVec2::Y, IVec2::X, IVec2::NEG_Y, IVec2::NEG_X];

const WIDTH: i32 = 2 * MAX_CELL + 1;

/// The cells of a rectangle, row by row from its south-west corner.
pub fn rectangle(corner: IVec2, size: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    (0..size.y).flat_map(move |row| (0..size.x).map(move |column| corner + ivec2(column, row)))
}

pub fn adjacent(cell: IVec2) -> [IVec2; 4] {
    DIRECTIONS.map(|direction| cell + direction)
}

/// An optional value for each cell within [`MAX_CELL`]. Cells beyond that never have one.
pub struct CellMap<T>(Vec<Option<T>>);

impl<T: Copy> CellMap<T> {
    pub fn new() -> Self {
        Self(vec![None; (WIDTH * WIDTH) as usize])
    }

    fn index(cell: IVec2) -> Option<usize> {
        (cell.abs().max_element() <= MAX_CELL)
            .then(|| ((cell.y + MAX_CELL) * WIDTH + cell.x + MAX_CELL) as usize)
    }

    pub fn get(&self, cell: IVec2) -> Option<T> {
        self.0[Self::index(cell)?]
    }

    pub fn set(&mut self, cell: IVec2, value: Option<T>) {
        if let Some(index) = Self::index(cell) {
            self.0[index] = value;
        }
    }
}
