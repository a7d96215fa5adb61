//! Convex bodies given by their polygons.

use glam::{DVec3, Vec3};

use super::bounds::Plane;
use super::winding::{area_vector, face_of};

/// A convex body given by its faces. The winding of a face does not matter.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polyhedron {
    /// The corners of each face, in order round it.
    pub faces: Vec<Vec<Vec3>>,
}

impl Polyhedron {
    /// The body behind all the planes. Planes that only touch it give no face.
    pub fn from_planes(planes: &[Plane]) -> Self {
        let faces = (0..planes.len()).map(|index| Self::face(planes, index));
        Self { faces: faces.filter(|face| face.len() >= 3).collect() }
    }

    /// The part of one of the planes that lies behind all the others.
    pub(crate) fn face(planes: &[Plane], index: usize) -> Vec<Vec3> {
        face_of(planes, index).into_iter().map(DVec3::as_vec3).collect()
    }

    pub fn volume(&self) -> f32 {
        let corners = self.faces.concat();
        let inside = corners.iter().sum::<Vec3>() / corners.len().max(1) as f32;
        let pyramid = |face: &Vec<Vec3>| {
            let height_times_area =
                face.first().map(|corner| area_vector(face).dot((corner - inside).as_dvec3()));
            height_times_area.unwrap_or(0.0).abs() as f32 / 3.0
        };
        self.faces.iter().map(pyramid).sum()
    }

    /// For each face, a vector at right angles to it, pointing either way, whose length is the face's area.
    pub fn face_areas(&self) -> impl Iterator<Item = Vec3> {
        self.faces.iter().map(|face| area_vector(face).as_vec3())
    }
}
