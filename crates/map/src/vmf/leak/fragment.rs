//! Splitting brushes along planes, with the compiler's tolerances.

use glam::DVec3;

use crate::geometry::winding::{clip, edges, section, signed_distance};
use crate::{Bounds, Plane, Solid};

/// What lies no further than this from a plane is on it.
const ON_PLANE_EPSILON: f64 = 0.1;
/// A polygon with fewer than three edges this long is only a rounding error.
const MIN_EDGE_LENGTH: f64 = 0.2;

pub type Winding = Vec<DVec3>;

/// Whether any of the points is clearly in front of the plane, and whether any is clearly behind.
pub fn classify<'a>(plane: &Plane, points: impl IntoIterator<Item = &'a DVec3>) -> [bool; 2] {
    let heights = points.into_iter().map(|point| signed_distance(plane, *point));
    heights.fold([false; 2], |[front, back], signed_distance| {
        [front || signed_distance > ON_PLANE_EPSILON, back || signed_distance < -ON_PLANE_EPSILON]
    })
}

pub fn is_tiny(polygon: &[DVec3]) -> bool {
    edges(polygon).filter(|(start, end)| start.distance(*end) > MIN_EDGE_LENGTH).count() < 3
}

struct FragmentSide {
    plane: Plane,
    polygon: Winding,
    /// Whether the tree has been split along this side.
    is_used: bool,
}

/// The part of a brush that lies in one node of the tree.
pub struct BrushFragment {
    faces: Vec<FragmentSide>,
    pub bounds: Bounds,
}

impl BrushFragment {
    pub fn of(solid: &Solid) -> Option<Self> {
        let planes: Vec<Plane> = solid.sides().collect();
        let face = |plane: &Plane| {
            let polygon = section(plane, planes.iter().copied().filter(|other| other != plane));
            FragmentSide { plane: *plane, polygon, is_used: false }
        };
        Self::new(planes.iter().map(face).collect())
    }

    fn new(mut faces: Vec<FragmentSide>) -> Option<Self> {
        // Bevels only touch the brush, and have no area.
        faces.retain(|face| face.polygon.len() >= 3);
        for face in &mut faces {
            face.is_used |= is_tiny(&face.polygon);
        }
        let bounds = Bounds::around(faces.iter().flat_map(|face| &face.polygon).map(|point| point.as_vec3()));
        (faces.len() >= 4).then_some(Self { faces, bounds })
    }

    /// A side that the tree has not been split along, axial if possible. A fragment without one fills its node.
    pub fn unused_side(&self) -> Option<Plane> {
        let unused = self.faces.iter().filter(|face| !face.is_used).map(|face| face.plane);
        unused.min_by_key(|plane| plane.axis().is_none())
    }

    /// What is in front of the plane, and what is behind.
    pub fn split(mut self, plane: Plane) -> [Option<Self>; 2] {
        let mut extends = [false; 2];
        for face in &mut self.faces {
            let [front, back] = classify(&plane, &face.polygon);
            face.is_used |= !front && !back;
            extends = [extends[0] || front, extends[1] || back];
        }
        match extends {
            [false, false] => [None, None],
            [true, false] => [Some(self), None],
            [false, true] => [None, Some(self)],
            [true, true] => {
                let cut = section(&plane, self.faces.iter().map(|face| face.plane));
                [plane.flipped(), plane].map(|boundary| {
                    let part = |face: &FragmentSide| FragmentSide {
                        polygon: clip(&face.polygon, &boundary),
                        ..*face
                    };
                    let cap = FragmentSide { plane: boundary, polygon: cut.clone(), is_used: true };
                    Self::new(self.faces.iter().map(part).chain([cap]).collect())
                })
            }
        }
    }
}
