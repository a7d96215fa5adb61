//! The faces of solids as polygons, for drawing.

use glam::{DVec3, Vec3};

use super::bounds::{Bounds, Plane};
use super::solid::Solid;
use super::winding::{area_vector, clip, face_of};

/// In square units. A smaller face is a sliver that rounding has left.
const MIN_AREA: f64 = 0.25;

/// A convex polygon.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    /// Points out of the solid.
    pub normal: Vec3,
    /// Clockwise, seen from outside.
    pub corners: Vec<Vec3>,
}

impl Solid {
    /// A side that only touches the solid, as a bevel does, gives no face.
    pub fn faces(&self) -> Vec<Face> {
        let sides = Vec::from_iter(self.sides());
        (0..sides.len()).filter_map(|index| Face::new(sides[index].normal, &face_of(&sides, index))).collect()
    }
}

impl Face {
    fn new(normal: Vec3, corners: &[DVec3]) -> Option<Self> {
        let corners = Vec::from_iter(corners.iter().copied().map(DVec3::as_vec3));
        (area_vector(&corners).length() >= MIN_AREA).then_some(Self { normal, corners })
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners.iter().copied())
    }

    /// The mean of the corners.
    pub fn middle(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / self.corners.len() as f32
    }

    /// Cuts away the part that a solid covers, judged at a distance of `gap` in front of the face, and returns the
    /// convex pieces that remain. `None` if the solid covers none of it.
    pub fn subtract(&self, solid: &Solid, gap: f32) -> Option<Vec<Self>> {
        let mut covered = Vec::from_iter(self.corners.iter().copied().map(Vec3::as_dvec3));
        let mut uncovered = Vec::new();
        for Plane { normal, distance } in solid.sides() {
            let distance = distance - normal.dot(self.normal) * gap;
            let plane = Plane { normal, distance };
            uncovered.push(clip(&covered, &plane.flipped()));
            covered = clip(&covered, &plane);
            if covered.len() < 3 {
                return None;
            }
        }
        // A sliver does not count as covered.
        Self::new(self.normal, &covered)?;
        Some(uncovered.iter().filter_map(|piece| Self::new(self.normal, piece)).collect())
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;
    use crate::Contents;

    fn block(min: Vec3, max: Vec3) -> Solid {
        Solid::cuboid(Bounds { min, max }, Contents::SOLID)
    }

    #[test]
    fn faces_run_clockwise_and_lose_just_what_stands_on_them() {
        let faces = block(vec3(0.0, 0.0, -8.0), vec3(100.0, 100.0, 0.0)).faces();
        assert!(
            faces.len() == 6
                && faces.iter().all(|it| area_vector(&it.corners).as_vec3().dot(it.normal) < 0.0)
        );
        let (top, pillar) = (&faces[5], block(vec3(10.0, 10.0, 0.0), vec3(30.0, 20.0, 50.0)));
        let left = top.subtract(&pillar, 0.1).unwrap();
        assert_eq!(left.iter().map(|piece| area_vector(&piece.corners).length()).sum::<f64>(), 9_800.0);
        let (beside, flush) = (vec3(100.0, 0.0, -8.0), vec3(10.0, 10.0, -4.0));
        assert_eq!(top.subtract(&block(beside, beside + 50.0), 0.1), None);
        assert_eq!(top.subtract(&block(flush, flush + 4.0), 0.1), None);
    }
}
