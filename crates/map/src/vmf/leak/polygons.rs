//! Cutting convex polygons and bodies, with the compiler's tolerance.

use glam::DVec3;

use crate::polyhedron::{clip, edges, height, section};
use crate::{Bounds, Plane, Solid};

/// What lies no further than this from a plane is on it.
const ON_PLANE: f64 = 0.1;
/// A polygon with fewer than three edges this long is a crack that rounding has made.
const SHORTEST_EDGE: f64 = 0.2;

pub type Polygon = Vec<DVec3>;

pub fn flipped(plane: Plane) -> Plane {
    Plane { normal: -plane.normal, distance: -plane.distance }
}

/// Whether any of the points is clearly in front of the plane, and whether any is clearly behind.
pub fn sides<'a>(plane: &Plane, points: impl IntoIterator<Item = &'a DVec3>) -> [bool; 2] {
    let heights = points.into_iter().map(|point| height(plane, *point));
    heights.fold([false; 2], |[front, back], height| [front || height > ON_PLANE, back || height < -ON_PLANE])
}

pub fn is_crack(polygon: &[DVec3]) -> bool {
    edges(polygon).filter(|(start, end)| start.distance(*end) > SHORTEST_EDGE).count() < 3
}

struct Face {
    plane: Plane,
    polygon: Polygon,
    /// Space has been cut along it.
    is_used: bool,
}

/// The part of a brush that lies in one cell.
pub struct Fragment {
    faces: Vec<Face>,
    pub bounds: Bounds,
}

impl Fragment {
    pub fn of(solid: &Solid) -> Option<Self> {
        let planes: Vec<Plane> = solid.sides().collect();
        let face = |plane: &Plane| {
            let polygon = section(plane, planes.iter().copied().filter(|other| other != plane));
            Face { plane: *plane, polygon, is_used: false }
        };
        Self::new(planes.iter().map(face).collect())
    }

    fn new(mut faces: Vec<Face>) -> Option<Self> {
        // Bevels only touch the brush, and have no area.
        faces.retain(|face| face.polygon.len() >= 3);
        faces.iter_mut().for_each(|face| face.is_used |= is_crack(&face.polygon));
        let bounds = Bounds::around(faces.iter().flat_map(|face| &face.polygon).map(|point| point.as_vec3()));
        (faces.len() >= 4).then_some(Self { faces, bounds })
    }

    /// A side that space has not been cut along yet. With none, it fills its cell.
    pub fn unused_side(&self) -> Option<Plane> {
        let unused = self.faces.iter().filter(|face| !face.is_used).map(|face| face.plane);
        unused.min_by_key(|plane| plane.axis().is_none())
    }

    /// What is in front of the plane, and what is behind.
    pub fn split(mut self, plane: Plane) -> [Option<Self>; 2] {
        let mut reach = [false; 2];
        for face in &mut self.faces {
            let [front, back] = sides(&plane, &face.polygon);
            face.is_used |= !front && !back;
            reach = [reach[0] || front, reach[1] || back];
        }
        match reach {
            [false, false] => [None, None],
            [true, false] => [Some(self), None],
            [false, true] => [None, Some(self)],
            [true, true] => {
                let cut = section(&plane, self.faces.iter().map(|face| face.plane));
                [flipped(plane), plane].map(|knife| {
                    let part = |face: &Face| Face { polygon: clip(&face.polygon, &knife), ..*face };
                    let cap = Face { plane: knife, polygon: cut.clone(), is_used: true };
                    Self::new(self.faces.iter().map(part).chain([cap]).collect())
                })
            }
        }
    }
}
