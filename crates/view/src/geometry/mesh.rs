//! Polygons in the form that the page unpacks.

use glam::{IVec3, Vec3};
use serde::Serialize;
use waysmith_map::{Face, Solid, Terrain};

/// Corners are rounded to this many steps for each map unit. `page/scene.js` has the same number.
const STEPS: f32 = 8.0;
/// How far a point may be from a side that it lies on.
const ON_SIDE: f32 = 0.05;

/// Corners, clockwise from outside, each with whether the edge that begins at it is drawn.
pub type OutlinedPolygon = Vec<(Vec3, bool)>;

/// Delta-encoded polygons: the number of corners, and for each its offset from the last and its edge's flag.
/// Offsets repeat far more than positions do, so they compress to a fraction.
#[derive(Default, Serialize)]
pub struct PackedMesh(Vec<i32>);

impl FromIterator<OutlinedPolygon> for PackedMesh {
    fn from_iter<T: IntoIterator<Item = OutlinedPolygon>>(polygons: T) -> Self {
        let (mut numbers, mut last) = (Vec::new(), IVec3::ZERO);
        for polygon in polygons {
            numbers.push(polygon.len() as i32);
            for (corner, is_edge) in polygon {
                let corner = (corner * STEPS).round().as_ivec3();
                numbers.extend((corner - last).extend(is_edge.into()).to_array());
                last = corner;
            }
        }
        Self(numbers)
    }
}

/// A piece of one of a solid's faces. Only the solid's own edges are drawn, and not the cuts.
pub fn of_piece(solid: &Solid, Face { normal, corners }: &Face) -> OutlinedPolygon {
    let is_on_rim = |point: Vec3| {
        let mut others = solid.sides().filter(|side| side.normal.dot(*normal).abs() < 0.999);
        others.any(|side| (side.normal.dot(point) - side.distance).abs() < ON_SIDE)
    };
    let ends = corners.iter().cycle().skip(1);
    corners.iter().zip(ends).map(|(start, end)| (*start, is_on_rim(start.midpoint(*end)))).collect()
}

pub fn of_solid(solid: &Solid) -> Vec<OutlinedPolygon> {
    solid.faces().iter().map(|face| face.corners.iter().map(|corner| (*corner, true)).collect()).collect()
}

pub fn of_terrain(terrain: &Terrain) -> impl Iterator<Item = OutlinedPolygon> {
    terrain.triangles().map(|corners| corners.map(|corner| (corner, false)).into())
}
