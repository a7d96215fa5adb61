//! Convex solids given by planes: the form of a brush, in which a swept box can be clipped against it.

use glam::Vec3;

use super::bounds::{Bounds, Plane, is_in_world};
use super::placement::Placement;
use super::polyhedron::Polyhedron;
use super::winding::{edges, face_normal};
use crate::Contents;

/// How far a corner may stick out of a plane that still counts as supporting the body.
const SUPPORT_TOLERANCE: f32 = 0.02;

/// A convex body: the part of `bounds` that lies behind every plane.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    /// The six axial sides.
    pub bounds: Bounds,
    /// The slanted faces, and the bevels that make a swept box meet slanted edges exactly.
    pub planes: Vec<Plane>,
    pub contents: Contents,
}

impl Solid {
    pub fn cuboid(bounds: Bounds, contents: Contents) -> Self {
        Self { bounds, planes: Vec::new(), contents }
    }

    /// The solid behind all of `sides`, or `None` if they leave no volume.
    pub(crate) fn from_sides(sides: &[Plane], contents: Contents) -> Option<Self> {
        let mut bounds = Bounds { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY };
        let mut planes = Vec::new();
        for side in sides {
            match side.axis() {
                Some(axis) if side.normal[axis] > 0.0 => {
                    bounds.max[axis] = bounds.max[axis].min(side.distance);
                }
                Some(axis) => bounds.min[axis] = bounds.min[axis].max(-side.distance),
                None => planes.push(*side),
            }
        }
        if is_in_world(bounds.min) && is_in_world(bounds.max) {
            return bounds.min.cmple(bounds.max).all().then_some(Self { bounds, planes, contents });
        }
        // Some compilers leave the axial bevels out.
        Polyhedron::from_planes(sides).solid(&Placement::IDENTITY, contents)
    }

    /// A thin ladder just behind one of a brush's `sides`. A side with a ladder's material can be climbed even if the
    /// brush, which takes its contents from the first side, is no ladder.
    pub(crate) fn ladder_behind(sides: &[Plane], side: Plane) -> Option<Self> {
        const THICKNESS: f32 = 0.5;
        let back = Plane { normal: -side.normal, distance: THICKNESS - side.distance };
        let sheet = Polyhedron::from_planes(&[sides, &[back]].concat());
        sheet.solid(&Placement::IDENTITY, Contents::LADDER | Contents::GRATE)
    }

    /// The six axial sides, then the others.
    pub fn sides(&self) -> impl Iterator<Item = Plane> {
        self.bounds.planes().chain(self.planes.iter().copied())
    }

    pub fn polyhedron(&self) -> Polyhedron {
        Polyhedron::from_planes(&self.sides().collect::<Vec<_>>())
    }

    /// The solid moved into place, or `None` if that is outside the world.
    pub fn placed(&self, placement: &Placement) -> Option<Self> {
        if placement.angles != Vec3::ZERO || placement.scale != 1.0 {
            // Bevels belong to the world's axes, so a turned solid needs new ones.
            return self.polyhedron().solid(placement, self.contents);
        }
        let origin = placement.origin;
        let shifted = |plane: &Plane| Plane { distance: plane.distance + plane.normal.dot(origin), ..*plane };
        let bounds = Bounds { min: self.bounds.min + origin, max: self.bounds.max + origin };
        (is_in_world(bounds.min) && is_in_world(bounds.max)).then(|| Self {
            bounds,
            planes: self.planes.iter().map(shifted).collect(),
            contents: self.contents,
        })
    }
}

impl Bounds {
    pub fn of_solids(solids: &[Solid]) -> Self {
        solids.iter().fold(Self::EMPTY, |all, solid| all.union(solid.bounds))
    }
}

impl Polyhedron {
    /// Places the body, and adds the bevel planes of its edges. `None` if it has no faces or lies outside the world.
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
            // Model hulls are not quite convex, so a face's normal points to the side on which the corners overhang
            // least.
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

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn a_quarter_turn_leaves_a_box_a_box() {
        let door = Solid::cuboid(Bounds { min: Vec3::ZERO, max: vec3(64.0, 4.0, 100.0) }, Contents::SOLID);
        let placement = Placement { origin: vec3(10.0, 0.0, 0.0), angles: vec3(0.0, 90.0, 0.0), scale: 1.0 };
        let turned = door.placed(&placement).unwrap();
        assert_eq!(turned.bounds, Bounds { min: vec3(6.0, 0.0, 0.0), max: vec3(10.0, 64.0, 100.0) });
        assert!(turned.planes.is_empty());
    }

    #[test]
    fn missing_axial_sides_are_worked_out() {
        let slant = Plane { normal: Vec3::ONE.normalize(), distance: 30.0 / 3f32.sqrt() };
        let mut sides = Vec3::AXES.map(|axis| Plane { normal: -axis, distance: 0.0 }).to_vec();
        sides.push(slant);
        let corner = Solid::from_sides(&sides, Contents::SOLID).unwrap();
        assert!(corner.bounds.max.abs_diff_eq(Vec3::splat(30.0), 0.01));
    }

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
