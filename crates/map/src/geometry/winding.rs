//! Convex polygons as lists of corners, which the compiler calls windings. They are clipped by the Sutherland–Hodgman
//! method, in double precision.

use glam::{DVec3, Vec3};

use super::bounds::{COORDINATE_LIMIT, Plane};

pub fn edges<T: Copy>(polygon: &[T]) -> impl Iterator<Item = (T, T)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// A vector at right angles to the polygon, whose length is its area. It points at a viewer who sees the corners run
/// anticlockwise.
pub fn area_vector(face: &[Vec3]) -> DVec3 {
    let first = face.first().map_or(DVec3::ZERO, |corner| corner.as_dvec3());
    edges(face).map(|(a, b)| (a.as_dvec3() - first).cross(b.as_dvec3() - first)).sum::<DVec3>() / 2.0
}

/// `None` if the polygon has almost no area.
pub fn face_normal(face: &[Vec3]) -> Option<Vec3> {
    let area = area_vector(face);
    (area.length() > 5e-4).then(|| area.normalize().as_vec3())
}

/// The part of a plane that lies behind all the others.
pub fn section(plane: &Plane, others: impl IntoIterator<Item = Plane>) -> Vec<DVec3> {
    let mut polygon = world_square(plane);
    for other in others {
        if !polygon.iter().all(|point| signed_distance(&other, *point) <= 0.0) {
            polygon = clip(&polygon, &other);
        }
    }
    polygon
}

/// The face that the plane at `index` gives the body behind all the planes.
pub fn face_of(planes: &[Plane], index: usize) -> Vec<DVec3> {
    let others = planes.iter().enumerate().filter(|(other, _)| *other != index);
    section(&planes[index], others.map(|(_, plane)| *plane))
}

/// Positive in front of the plane.
pub fn signed_distance(plane: &Plane, point: DVec3) -> f64 {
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
pub fn clip(polygon: &[DVec3], plane: &Plane) -> Vec<DVec3> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (start, end) in edges(polygon) {
        let (from, to) = (signed_distance(plane, start), signed_distance(plane, end));
        if from <= 1e-3 {
            kept.push(start);
        }
        if from.min(to) < -1e-3 && from.max(to) > 1e-3 {
            kept.push(start.lerp(end, from / (from - to)));
        }
    }
    kept
}
