//! The broad phase for short sweeps: a loose grid of vertical columns. Each overlaps its neighbours, so that
//! one column holds every candidate. A column is filled on first use, so places where no player goes cost
//! nothing.

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};
use glam::{Vec2, Vec3A, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::Bvh;
use waysmith_map::{Bounds, Contents};

use super::piece::{LANES, Piece};

const CELL_WIDTH: f32 = 64.0;
/// How far a cell reaches into its neighbours: half of the widest player, and half of a move.
const MARGIN: f32 = 44.0;
const MAX_CELLS_A_SIDE: f32 = 512.0;

pub struct Grid {
    pub bounds: Bounds,
    width: f32,
    cells_per_unit: f32,
    columns: usize,
    rows: usize,
    cells: Vec<OnceLock<Cell>>,
}

pub struct Cell {
    /// The union of the contents of its pieces.
    pub contents: Contents,
    packets: Box<[BoundsPacket]>,
}

/// Eight pieces with their bounds, as a structure of arrays.
#[repr(align(64))]
struct BoundsPacket {
    min: [[f32; LANES]; 3],
    max: [[f32; LANES]; 3],
    contents: [u32; LANES],
    pieces: [u32; LANES],
}

/// The pieces of a cell that are in a mask, and whose bounds overlap a box.
pub struct Overlaps<'a, S> {
    simd: S,
    space: [Vec3A; 2],
    mask: Contents,
    packets: std::slice::Iter<'a, BoundsPacket>,
    pieces: &'a [u32; LANES],
    lanes: u64,
}

impl Grid {
    pub fn new(bounds: Bounds) -> Self {
        let extent = (bounds.max - bounds.min).xy().max(Vec2::ZERO);
        let width = CELL_WIDTH.max(extent.max_element() / MAX_CELLS_A_SIDE);
        let [columns, rows] = (extent / width).to_array().map(|cells| cells as usize + 1);
        let cells = (0..columns * rows).map(|_| OnceLock::new()).collect();
        Self { bounds, width, cells_per_unit: width.recip(), columns, rows, cells }
    }

    /// The cell that holds every piece that the box can overlap, unless the box is too wide.
    #[inline]
    pub fn cell(&self, [min, max]: [Vec3A; 2], hierarchy: &Bvh, pieces: &[Piece]) -> Option<&Cell> {
        if (max - min).cmpgt(Vec3A::new(2.0 * MARGIN, 2.0 * MARGIN, f32::INFINITY)).any() {
            return None;
        }
        // No piece lies beyond the outermost cells, so they serve for what is outside too.
        let place =
            (((min + max) * 0.5 - Vec3A::from(self.bounds.min)) * self.cells_per_unit).max(Vec3A::ZERO);
        let (column, row) =
            ((place.x as i32 as usize).min(self.columns - 1), (place.y as i32 as usize).min(self.rows - 1));
        let cell = &self.cells[row * self.columns + column];
        Some(cell.get_or_init(move || self.fill(column, row, hierarchy, pieces)))
    }

    #[cold]
    fn fill(&self, column: usize, row: usize, hierarchy: &Bvh, pieces: &[Piece]) -> Cell {
        let corner = self.bounds.min.xy() + Vec2::new(column as f32, row as f32) * self.width;
        let reach = Aabb::new(
            (corner - MARGIN - 1.0).extend(self.bounds.min.z),
            (corner + self.width + MARGIN + 1.0).extend(self.bounds.max.z),
        );
        let mut found: Vec<u32> = hierarchy.intersect_aabb(&reach).collect();
        found.sort_unstable();
        let packet = |chunk: &[u32]| {
            // Spare lanes have no contents.
            let indices: [_; LANES] = std::array::from_fn(|lane| chunk[lane.min(chunk.len() - 1)]);
            let own = indices.map(|index| &pieces[index as usize]);
            BoundsPacket {
                min: [0, 1, 2].map(|axis| own.map(|piece| piece.min[axis])),
                max: [0, 1, 2].map(|axis| own.map(|piece| piece.max[axis])),
                contents: std::array::from_fn(
                    |lane| if lane < chunk.len() { own[lane].contents.0 } else { 0 },
                ),
                pieces: indices,
            }
        };
        Cell {
            contents: found.iter().fold(Contents::EMPTY, |all, index| all | pieces[*index as usize].contents),
            packets: found.chunks(LANES).map(packet).collect(),
        }
    }
}

impl Cell {
    #[inline(always)]
    pub fn overlaps<S: Simd>(&self, simd: S, space: [Vec3A; 2], mask: Contents) -> Overlaps<'_, S> {
        Overlaps { simd, space, mask, packets: self.packets.iter(), pieces: &[0; LANES], lanes: 0 }
    }
}

impl<S: Simd> Iterator for Overlaps<'_, S> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let (simd, [min, max]) = (self.simd, self.space);
        while self.lanes == 0 {
            let packet = self.packets.next()?;
            let mut overlaps = !(u32x8::load_array_ref(simd, &packet.contents) & self.mask.0).simd_eq(0);
            for axis in 0..3 {
                overlaps &= f32x8::load_array_ref(simd, &packet.min[axis]).simd_le(max[axis])
                    & f32x8::load_array_ref(simd, &packet.max[axis]).simd_ge(min[axis]);
            }
            self.pieces = &packet.pieces;
            self.lanes = overlaps.to_bitmask();
        }
        let lane = self.lanes.trailing_zeros() as usize % LANES;
        self.lanes &= self.lanes - 1;
        Some(self.pieces[lane])
    }
}
