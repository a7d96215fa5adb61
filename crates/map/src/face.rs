//! Single faces of solids, for those who draw them.

use glam::{DVec3, Vec3};

use crate::polyhedron::{area_of, clip, section};
use crate::{Bounds, Plane, Solid};

/// In square units. A smaller face is a sliver that rounding has left.
const LEAST_AREA: f64 = 0.25;

/// A convex polygon.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    /// Outwards.
    pub normal: Vec3,
    /// Clockwise, seen from outside.
    pub corners: Vec<Vec3>,
}

impl Solid {
    /// Those of its sides that are more than an edge or a corner.
    pub fn faces(&self) -> Vec<Face> {
        let sides = Vec::from_iter(self.sides());
        let face = |(index, side): (usize, &Plane)| {
            let others = sides.iter().enumerate().filter(|(other, _)| *other != index);
            Face::new(side.normal, &section(side, others.map(|(_, knife)| *knife)))
        };
        sides.iter().enumerate().filter_map(face).collect()
    }
}

impl Face {
    fn new(normal: Vec3, corners: &[DVec3]) -> Option<Self> {
        let corners = Vec::from_iter(corners.iter().copied().map(DVec3::as_vec3));
        (area_of(&corners).length() >= LEAST_AREA).then_some(Self { normal, corners })
    }

    /// The box round it.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners.iter().copied())
    }

    /// A point within it.
    pub fn middle(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / self.corners.len() as f32
    }

    /// What is left of it, if a solid takes up any of the space at `gap` in front of it.
    pub fn without(&self, solid: &Solid, gap: f32) -> Option<Vec<Self>> {
        let mut inner = Vec::from_iter(self.corners.iter().copied().map(Vec3::as_dvec3));
        let mut outer = Vec::new();
        for Plane { normal, distance } in solid.sides() {
            let distance = distance - normal.dot(self.normal) * gap;
            outer.push(clip(&inner, &Plane { normal: -normal, distance: -distance }));
            inner = clip(&inner, &Plane { normal, distance });
            inner.get(2)?;
        }
        Self::new(self.normal, &inner)?;
        Some(outer.iter().filter_map(|piece| Self::new(self.normal, piece)).collect())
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
            faces.len() == 6 && faces.iter().all(|it| area_of(&it.corners).as_vec3().dot(it.normal) < 0.0)
        );
        let (top, pillar) = (&faces[5], block(vec3(10.0, 10.0, 0.0), vec3(30.0, 20.0, 50.0)));
        let left = top.without(&pillar, 0.1).unwrap();
        assert_eq!(left.iter().map(|piece| area_of(&piece.corners).length()).sum::<f64>(), 9_800.0);
        let (beside, flush) = (vec3(100.0, 0.0, -8.0), vec3(10.0, 10.0, -4.0));
        assert_eq!(top.without(&block(beside, beside + 50.0), 0.1), None);
        assert_eq!(top.without(&block(flush, flush + 4.0), 0.1), None);
    }
}
