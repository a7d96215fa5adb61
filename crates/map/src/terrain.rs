//! Displacements, and their triangulation.

use glam::Vec3;

use crate::geometry::is_in_world;
use crate::{Contents, Placement};

/// Collision flags, which are the same in a `.vmf` and in a compiled map.
const PASSES_BOXES: u32 = 0x4;
const PASSES_RAYS: u32 = 0x8;

/// A displacement: a quad whose grid of vertices has been moved. Only its surface collides.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    /// The base quad, beginning at the start corner and clockwise seen from outside.
    pub corners: [Vec3; 4],
    /// 2 to 4. The grid has 2^power cells a side.
    pub power: u32,
    /// How far each vertex has moved. Rows advance from corner 0 to corner 1.
    pub offsets: Vec<Vec3>,
    pub contents: Contents,
    /// Whether players collide with it.
    pub blocks_boxes: bool,
    /// Whether it stops bullets and sight.
    pub blocks_rays: bool,
}

impl Terrain {
    /// Takes the corners as files give them: clockwise from any one, with a point near the start corner. `None` if
    /// it lies outside the world.
    pub(crate) fn new(
        mut corners: [Vec3; 4],
        start: Vec3,
        power: u32,
        offsets: Vec<Vec3>,
        contents: Contents,
        flags: u32,
    ) -> Option<Self> {
        if !corners.iter().chain(&offsets).copied().all(is_in_world) {
            return None;
        }
        let from_start = |corner: usize| corners[corner].distance_squared(start);
        let first = (0..4).min_by(|a, b| from_start(*a).total_cmp(&from_start(*b))).unwrap_or(0);
        corners.rotate_left(first);
        let blocks_boxes = flags & PASSES_BOXES == 0;
        let blocks_rays = flags & PASSES_RAYS == 0;
        Some(Self { corners, power, offsets, contents, blocks_boxes, blocks_rays })
    }

    /// The inverse of what [`Self::new`] does with its `flags`.
    pub(crate) fn collision_flags(&self) -> u32 {
        (if self.blocks_boxes { 0 } else { PASSES_BOXES }) | (if self.blocks_rays { 0 } else { PASSES_RAYS })
    }

    /// Rotates and translates it. The scale applies to the corners only.
    pub fn place(&mut self, placement: &Placement) {
        let rotation = Placement::rotation(placement.angles);
        self.corners = self.corners.map(placement.to_world());
        for offset in &mut self.offsets {
            *offset = rotation * *offset;
        }
    }

    /// The number of vertices along one side of a grid of this power.
    pub const fn vertices_per_side(power: u32) -> usize {
        (1 << power) + 1
    }

    /// Where a vertex would be if it had not moved.
    pub fn base_point(&self, vertex: usize) -> Vec3 {
        let side = Self::vertices_per_side(self.power);
        let fraction = |step: usize| step as f32 / (side - 1) as f32;
        let (row, column) = (fraction(vertex / side), fraction(vertex % side));
        let [p0, p1, p2, p3] = self.corners;
        p0.lerp(p1, row).lerp(p3.lerp(p2, row), column)
    }

    /// The surface, split as the engine splits it: the diagonals alternate.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let side = Self::vertices_per_side(self.power);
        let cells = (0..side * (side - 1)).filter(move |k| k % side != side - 1);
        let halves = move |k: usize| {
            let above = k + side;
            if k % 2 == 1 {
                [[k, above, k + 1], [k + 1, above, above + 1]]
            } else {
                [[k, above, above + 1], [k, above + 1, k + 1]]
            }
        };
        cells
            .flat_map(halves)
            .map(|corners| corners.map(|vertex| self.base_point(vertex) + self.offsets[vertex]))
    }
}
