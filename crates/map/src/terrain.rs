use glam::Vec3;

use crate::Contents;

/// A displacement: a quad whose grid of vertices has been moved. Only its surface collides.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    /// The base quad, beginning at the start corner and clockwise seen from outside.
    pub corners: [Vec3; 4],
    /// 2 to 4. The grid has 2^power cells a side.
    pub power: u32,
    /// How far each vertex has moved. Rows advance from corner 0 to corner 1.
    pub offsets: Vec<Vec3>,
    /// What it is made of.
    pub contents: Contents,
    /// Whether players collide with it.
    pub blocks_boxes: bool,
    /// Whether it stops bullets and sight.
    pub blocks_rays: bool,
}

impl Terrain {
    /// Vertices along one side of a grid of this power.
    pub const fn side(power: u32) -> usize {
        (1 << power) + 1
    }

    /// Where a vertex would be if it had not moved.
    pub fn base_point(&self, vertex: usize) -> Vec3 {
        let side = Self::side(self.power);
        let fraction = |step: usize| step as f32 / (side - 1) as f32;
        let (row, column) = (fraction(vertex / side), fraction(vertex % side));
        let [p0, p1, p2, p3] = self.corners;
        p0.lerp(p1, row).lerp(p3.lerp(p2, row), column)
    }

    /// The surface, split as the engine splits it: the diagonals alternate.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let side = Self::side(self.power);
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
