//! A greedy cover of the floor cells with rectangles. Each starts from the uncovered cell with the most clearance,
//! and grows by a row on each side in turn for as long as the floor stays close to the surface through its corners.

use std::collections::VecDeque;

use glam::Vec2;
use waysmith_level::{FloorPatch, nearest_on_rectangle};

use super::cells::{CellClass, FloorCell};
use crate::survey::{SPACING, most_clearance_first};

/// How far the floor may be above or below the surface of its rectangle.
const MAX_ERROR: f32 = 12.0;
/// How far a patch may be above the floor. The games look for a player's area up to 5 units above the feet.
const MAX_ABOVE_FLOOR: f32 = 4.0;
/// In cells.
const MAX_SIDE: usize = 64;
/// An uneven rectangle is tested whole each time that it grows, so its number of cells is limited.
const MAX_UNEVEN_CELLS: usize = 1024;
const UNCOVERED: u32 = u32::MAX;

/// Returns the patches, still without connections, and for each cell the index of its patch.
pub fn cover(cells: &[FloorCell]) -> (Vec<FloorPatch>, Vec<u32>) {
    let mut seeds = Vec::from_iter(0..cells.len() as u32);
    seeds.sort_by_cached_key(|id| {
        most_clearance_first(cells[*id as usize].clearance, cells[*id as usize].cell)
    });
    let mut patches = Vec::new();
    let mut cell_patches = vec![UNCOVERED; cells.len()];
    for seed in seeds {
        if cell_patches[seed as usize] != UNCOVERED {
            continue;
        }
        let mut rectangle = CellRectangle::new(cells, seed);
        let mut growing_sides = vec![0, 1, 2, 3];
        while !growing_sides.is_empty() {
            growing_sides.retain(|side| rectangle.grow(*side, &cell_patches));
        }
        for cell in rectangle.rows.iter().flatten() {
            cell_patches[*cell as usize] = patches.len() as u32;
        }
        patches.push(rectangle.to_patch());
    }
    (patches, cell_patches)
}

/// Sides are numbered as the lattice's axes are: +x, +y, −x, −y.
struct CellRectangle<'a> {
    cells: &'a [FloorCell],
    /// Indices into `cells`, by ascending y and then x.
    rows: VecDeque<VecDeque<u32>>,
    min_height: f32,
    max_height: f32,
}

impl<'a> CellRectangle<'a> {
    fn new(cells: &'a [FloorCell], seed: u32) -> Self {
        let height = cells[seed as usize].height;
        Self { cells, rows: [[seed].into()].into(), min_height: height, max_height: height }
    }

    fn get(&self, index: u32) -> &'a FloorCell {
        &self.cells[index as usize]
    }

    /// In cells, along x and y.
    fn size(&self) -> [usize; 2] {
        [self.rows[0].len(), self.rows.len()]
    }

    /// Adds a line of cells on one side if it can, and returns whether it did.
    fn grow(&mut self, side: usize, cell_patches: &[u32]) -> bool {
        if self.size()[side % 2] >= MAX_SIDE {
            return false;
        }
        let Some(line) = self.line_beyond(side, cell_patches) else { return false };
        let heights = line.iter().map(|cell| self.get(*cell).height);
        let min_height = heights.clone().fold(self.min_height, f32::min);
        let max_height = heights.fold(self.max_height, f32::max);
        self.push_line(side, line);
        let [columns, rows] = self.size();
        let fits = max_height - min_height <= MAX_ERROR
            || (columns * rows <= MAX_UNEVEN_CELLS && self.errors().all(|error| error.abs() <= MAX_ERROR));
        if fits {
            self.min_height = min_height;
            self.max_height = max_height;
        } else {
            self.pop_line(side);
        }
        fits
    }

    /// The cells just beyond one side, if they are all uncovered, of the rectangle's class, and joined in a line.
    fn line_beyond(&self, side: usize, cell_patches: &[u32]) -> Option<Vec<u32>> {
        let class = self.get(self.rows[0][0]).class;
        let beyond = |cell: &u32| {
            let next = self.get(*cell).adjacent[side]?;
            (cell_patches[next as usize] == UNCOVERED && self.get(next).class == class).then_some(next)
        };
        let [columns, rows] = self.size();
        let line: Option<Vec<u32>> = match side {
            0 => self.rows.iter().map(|row| beyond(&row[columns - 1])).collect(),
            1 => self.rows[rows - 1].iter().map(beyond).collect(),
            2 => self.rows.iter().map(|row| beyond(&row[0])).collect(),
            _ => self.rows[0].iter().map(beyond).collect(),
        };
        let along = 1 - side % 2;
        line.filter(|line| line.windows(2).all(|pair| self.get(pair[0]).adjacent[along] == Some(pair[1])))
    }

    fn push_line(&mut self, side: usize, line: Vec<u32>) {
        match side {
            1 => self.rows.push_back(line.into()),
            3 => self.rows.push_front(line.into()),
            _ => {
                for (row, cell) in self.rows.iter_mut().zip(line) {
                    if side == 0 { row.push_back(cell) } else { row.push_front(cell) }
                }
            }
        }
    }

    fn pop_line(&mut self, side: usize) {
        match side {
            1 => drop(self.rows.pop_back()),
            3 => drop(self.rows.pop_front()),
            _ => {
                for row in &mut self.rows {
                    if side == 0 {
                        row.pop_back()
                    } else {
                        row.pop_front()
                    };
                }
            }
        }
    }

    /// Anticlockwise from the least x and y.
    fn corners(&self) -> [&'a FloorCell; 4] {
        let [x, y] = self.size().map(|count| count - 1);
        [(0, 0), (x, 0), (x, y), (0, y)].map(|(x, y)| self.get(self.rows[y][x]))
    }

    /// How far the bilinear surface through the corner cells is above each cell.
    fn errors(&self) -> impl Iterator<Item = f32> {
        let corners = self.corners();
        let extent = [corners[0], corners[2]].map(|corner| corner.cell.as_vec2());
        let heights = corners.map(|corner| corner.height);
        let cells = self.rows.iter().flatten().map(|index| self.get(*index));
        cells.map(move |cell| nearest_on_rectangle(extent, heights, cell.cell.as_vec2()).z - cell.height)
    }

    fn to_patch(&self) -> FloorPatch {
        let corners = self.corners();
        let spacing = SPACING as i32;
        let (min, max) = (corners[0].cell * spacing - spacing / 2, corners[2].cell * spacing + spacing / 2);
        let lowered_by = self.errors().fold(MAX_ABOVE_FLOOR, f32::max) - MAX_ABOVE_FLOOR;
        // The patch's corners are half a cell beyond the centres of its corner cells, so heights are extrapolated.
        let overshoot = 0.5 / (corners[2].cell - corners[0].cell).as_vec2().max(Vec2::ONE);
        let height = |corner: usize| {
            let rise_from = |other: usize| corners[corner].height - corners[other].height;
            let (along_x, along_y) =
                (rise_from(corner ^ 1) * overshoot.x, rise_from(3 - corner) * overshoot.y);
            (corners[corner].height + along_x + along_y - lowered_by).round() as i32
        };
        let CellClass { is_low, hurts, area, .. } = corners[0].class;
        FloorPatch {
            bounds: [min.x, min.y, max.x, max.y],
            heights: std::array::from_fn(height),
            area,
            crouch: is_low,
            hurts,
            ..FloorPatch::default()
        }
    }
}
