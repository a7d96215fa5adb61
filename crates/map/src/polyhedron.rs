//! Convex bodies as polygons: the form that can be turned, and given bevels afterwards.

use glam::{DVec3, Vec3};

use crate::geometry::is_in_world;
use crate::{Bounds, COORDINATE_LIMIT, Contents, Placement, Plane, Solid};

/// How far a corner may stick out of a plane that still counts as supporting the body.
const SUPPORT_TOLERANCE: f32 = 0.02;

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
        let others = planes.iter().enumerate().filter(|(other, _)| *other != index);
        section(&planes[index], others.map(|(_, knife)| *knife)).into_iter().map(DVec3::as_vec3).collect()
    }

    /// In cubic units.
    pub fn volume(&self) -> f32 {
        let corners = self.faces.concat();
        let inside = corners.iter().sum::<Vec3>() / corners.len().max(1) as f32;
        let pyramid = |face: &Vec<Vec3>| {
            let height_times_area =
                face.first().map(|corner| area_of(face).dot((corner - inside).as_dvec3()));
            height_times_area.unwrap_or(0.0).abs() as f32 / 3.0
        };
        self.faces.iter().map(pyramid).sum()
    }

    /// For each face, a vector square to it, pointing either way, whose length is the face's area.
    pub fn face_areas(&self) -> impl Iterator<Item = Vec3> {
        self.faces.iter().map(|face| area_of(face).as_vec3())
    }

    /// The body in place, with bevels. `None` if it has no faces or lies outside the world.
    pub fn solid(&self, placement: &Placement, contents: Contents) -> Option<Solid> {
        let to_world = placement.to_world();
        let faces: Vec<Vec<Vec3>> =
            self.faces.iter().map(|face| face.iter().copied().map(&to_world).collect()).collect();
        let mut corners = faces.concat();
        if corners.is_empty() || !corners.iter().copied().all(is_in_world) {
            return None;
        }
        corners.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.total_cmp(&b.z)));
        corners.dedup();

        let mut planes: Vec<Plane> = Vec::new();
        let mut add = |normal: Vec3, distance: f32| {
            let plane = Plane { normal, distance };
            if plane.axis().is_none() && planes.iter().all(|known| known.normal.distance(normal) > 1e-4) {
                planes.push(plane);
            }
        };
        let support =
            |normal: Vec3| corners.iter().map(|corner| normal.dot(*corner)).fold(f32::MIN, f32::max);
        let supports = |normal: Vec3, at: Vec3| {
            corners.iter().all(|corner| normal.dot(*corner - at) <= SUPPORT_TOLERANCE)
        };
        for face in &faces {
            let Some(normal) = face_normal(face) else { continue };
            // Model hulls are not quite convex, so a face counts on whichever side is nearer to all.
            let overhang = |normal: Vec3| support(normal) - normal.dot(face[0]);
            let least = overhang(normal).min(overhang(-normal));
            for side in [normal, -normal].into_iter().filter(|side| overhang(*side) <= least + 1e-3) {
                add(side, support(side));
            }
        }
        for (start, end) in faces.iter().flat_map(|face| edges(face)) {
            let bevels = Vec3::AXES.into_iter().filter_map(|axis| (end - start).cross(axis).try_normalize());
            for normal in
                bevels.flat_map(|normal| [normal, -normal]).filter(|normal| supports(*normal, start))
            {
                add(normal, support(normal));
            }
        }
        Some(Solid { bounds: Bounds::around(corners), planes, contents })
    }
}

pub(crate) fn edges<T: Copy>(polygon: &[T]) -> impl Iterator<Item = (T, T)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

pub(crate) fn area_of(face: &[Vec3]) -> DVec3 {
    let first = face.first().map_or(DVec3::ZERO, |corner| corner.as_dvec3());
    edges(face).map(|(a, b)| (a.as_dvec3() - first).cross(b.as_dvec3() - first)).sum::<DVec3>() / 2.0
}

fn face_normal(face: &[Vec3]) -> Option<Vec3> {
    let area = area_of(face);
    (area.length() > 5e-4).then(|| area.normalize().as_vec3())
}

/// The part of a plane that lies behind all the others.
pub(crate) fn section(plane: &Plane, others: impl IntoIterator<Item = Plane>) -> Vec<DVec3> {
    others.into_iter().fold(world_square(plane), |polygon, knife| {
        if polygon.iter().all(|point| height(&knife, *point) <= 0.0) {
            polygon
        } else {
            clip(&polygon, &knife)
        }
    })
}

pub(crate) fn height(plane: &Plane, point: DVec3) -> f64 {
    plane.normal.as_dvec3().dot(point) - f64::from(plane.distance)
}

/// A square in the plane that is larger than the world.
fn world_square(plane: &Plane) -> Vec<DVec3> {
    let normal = plane.normal.as_dvec3().normalize();
    let centre = normal * f64::from(plane.distance);
    let (u, v) = normal.any_orthonormal_pair();
    [u + v, u - v, -u - v, v - u].map(|corner| centre + corner * 4.0 * f64::from(COORDINATE_LIMIT)).to_vec()
}

/// The part of the polygon behind the plane.
pub(crate) fn clip(polygon: &[DVec3], plane: &Plane) -> Vec<DVec3> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (start, end) in edges(polygon) {
        let (from, to) = (height(plane, start), height(plane, end));
        if from <= 1e-3 {
            kept.push(start);
        }
        if from.min(to) < -1e-3 && from.max(to) > 1e-3 {
            kept.push(start.lerp(end, from / (from - to)));
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn a_long_thin_slab_keeps_all_its_corners() {
        let bounds = Bounds { min: Vec3::ZERO, max: vec3(832.0, 1568.0, 4.0) };
        let slab = Solid::cuboid(bounds, Contents::SOLID).polyhedron();
        assert_eq!(slab.faces.len(), 6);
        assert_eq!(slab.solid(&Placement::IDENTITY, Contents::SOLID).unwrap().bounds, bounds);
    }

    #[test]
    fn a_tilted_cube_gains_edge_bevels() {
        let cube = Solid::cuboid(Bounds { min: Vec3::splat(-8.0), max: Vec3::splat(8.0) }, Contents::SOLID);
        let tilted =
            cube.placed(&Placement { angles: vec3(20.0, 35.0, 10.0), ..Placement::IDENTITY }).unwrap();
        // Six faces, and two bevels for each of three edge directions crossed with three axes.
        assert_eq!(tilted.planes.len(), 6 + 18);
    }
}
