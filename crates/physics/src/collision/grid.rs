//! The broad phase for short sweeps: columns of the map that overlap their neighbours, so that one
//! column holds every candidate. A column is filled on first use, and places where no player goes
//! cost nothing.

use std::sync::OnceLock;

use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::Bvh;
use waysmith_map::{Bounds, Contents};
use wide::f32x4;

use super::piece::Piece;

const CELL_WIDTH: f32 = 64.0;
/// How far a cell reaches into its neighbours: half of the widest player, and half of a move.
const MARGIN: f32 = 44.0;
const MOST_CELLS_A_SIDE: f32 = 512.0;

pub struct Grid {
    pub bounds: Bounds,
    width: f32,
    columns: usize,
    rows: usize,
    cells: Vec<OnceLock<Cell>>,
}

pub struct Cell {
    /// Of all its pieces together.
    pub contents: Contents,
    packets: Box<[BoundsPacket]>,
}

/// The bounds of four pieces, component by component.
struct BoundsPacket {
    min: [f32x4; 3],
    max: [f32x4; 3],
    pieces: [u32; 4],
}

impl Grid {
    pub fn new(bounds: Bounds) -> Self {
        let extent = (bounds.max - bounds.min).xy().max(Vec2::ZERO);
        let width = CELL_WIDTH.max(extent.max_element() / MOST_CELLS_A_SIDE);
        let [columns, rows] = (extent / width).to_array().map(|cells| cells as usize + 1);
        Self { bounds, width, columns, rows, cells: (0..columns * rows).map(|_| OnceLock::new()).collect() }
    }

    /// The cell that holds every piece that the box can overlap, unless the box is too wide.
    #[inline]
    pub fn cell(&self, min: Vec3A, max: Vec3A, hierarchy: &Bvh, pieces: &[Piece]) -> Option<&Cell> {
        let size = max - min;
        let place = ((min + max) * 0.5 - Vec3A::from(self.bounds.min)) / self.width;
        if size.x.max(size.y) > 2.0 * MARGIN {
            return None;
        }
        // No piece lies beyond the outermost cells, so they serve for what is outside too.
        let (column, row) = ((place.x as usize).min(self.columns - 1), (place.y as usize).min(self.rows - 1));
        Some(
            self.cells[row * self.columns + column].get_or_init(|| self.fill(column, row, hierarchy, pieces)),
        )
    }

    fn fill(&self, column: usize, row: usize, hierarchy: &Bvh, pieces: &[Piece]) -> Cell {
        let corner = self.bounds.min.xy() + Vec2::new(column as f32, row as f32) * self.width;
        let reach = Aabb::new(
            (corner - MARGIN - 1.0).extend(self.bounds.min.z),
            (corner + self.width + MARGIN + 1.0).extend(self.bounds.max.z),
        );
        let mut found: Vec<u32> = hierarchy.intersect_aabb(&reach).collect();
        found.sort_unstable();
        let packet = |chunk: &[u32]| {
            let lanes = |corner: fn(&Piece) -> Vec3A, spare: Vec3| {
                let corners = [0, 1, 2, 3].map(|lane| {
                    chunk.get(lane).map_or(spare, |index| corner(&pieces[*index as usize]).into())
                });
                [0, 1, 2].map(|axis| f32x4::from(corners.map(|corner| corner[axis])))
            };
            BoundsPacket {
                min: lanes(|piece| piece.min, Bounds::EMPTY.min),
                max: lanes(|piece| piece.max, Bounds::EMPTY.max),
                pieces: [0, 1, 2, 3].map(|lane| chunk.get(lane).copied().unwrap_or(0)),
            }
        };
        Cell {
            contents: found.iter().fold(Contents::EMPTY, |all, index| all | pieces[*index as usize].contents),
            packets: found.chunks(4).map(packet).collect(),
        }
    }
}

impl Cell {
    /// The pieces whose bounds overlap a box.
    #[inline]
    pub fn overlaps(&self, min: Vec3A, max: Vec3A) -> impl Iterator<Item = u32> {
        let (min, max) = (min.to_array().map(f32x4::splat), max.to_array().map(f32x4::splat));
        let (mut packets, mut pieces, mut lanes) = (self.packets.iter(), &[0; 4], 0u32);
        std::iter::from_fn(move || {
            while lanes == 0 {
                let packet = packets.next()?;
                let overlap =
                    |axis: usize| packet.min[axis].simd_le(max[axis]) & min[axis].simd_le(packet.max[axis]);
                (pieces, lanes) = (&packet.pieces, (overlap(0) & overlap(1) & overlap(2)).to_bitmask());
            }
            let lane = lanes.trailing_zeros() as usize % 4;
            lanes &= lanes - 1;
            Some(pieces[lane])
        })
    }
}
