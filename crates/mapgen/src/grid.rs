//! Walking a rectangle of a grid.

use glam::{IVec2, ivec2};

/// Row by row, from the south-west corner.
pub fn block(corner: IVec2, size: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    (0..size.y).flat_map(move |row| (0..size.x).map(move |column| corner + ivec2(column, row)))
}
