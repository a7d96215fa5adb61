//! Planes, boxes and the convex solids that are made of them.

use glam::{EulerRot, Mat3, Vec3};

use crate::{Contents, Polyhedron};

/// The largest coordinate accepted, four times what the engine itself allows.
pub const COORDINATE_LIMIT: f32 = 65_536.0;

/// False for NaN too.
pub(crate) fn is_in_world(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(COORDINATE_LIMIT)).all()
}

/// A point is in front of the plane when `normal · point > distance`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// Unit length.
    pub normal: Vec3,
    /// From the origin, along the normal.
    pub distance: f32,
}

impl Plane {
    /// The axis that the normal runs along, if it does.
    pub fn axis(&self) -> Option<usize> {
        let magnitude = self.normal.abs();
        let axis = magnitude.max_position();
        (magnitude.element_sum() - magnitude[axis] < 1e-6).then_some(axis)
    }
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// Contains nothing, and leaves any other box unchanged in a union.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest box round some points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    /// The smallest box round some solids.
    pub fn of_solids(solids: &[Solid]) -> Self {
        solids.iter().fold(Self::EMPTY, |all, solid| all.union(solid.bounds))
    }

    /// The smallest box round both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box with each side moved outwards.
    pub fn grown(self, margin: Vec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Whether the boxes overlap or touch.
    pub fn touches(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// Along each axis; zero if it is empty.
    pub fn size(&self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    /// The middle.
    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// The six sides in the compiler's order: −X, +X, −Y, +Y, −Z, +Z.
    pub fn planes(&self) -> impl Iterator<Item = Plane> {
        (0..3).flat_map(|axis| {
            [
                Plane { normal: -Vec3::AXES[axis], distance: -self.min[axis] },
                Plane { normal: Vec3::AXES[axis], distance: self.max[axis] },
            ]
        })
    }
}

/// Where a model stands in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Where the model's own origin is.
    pub origin: Vec3,
    /// Pitch, yaw and roll.
    pub angles: Vec3,
    /// Uniform; 1 for the model's own size.
    pub scale: f32,
}

impl Placement {
    /// Leaves a model as it is.
    pub const IDENTITY: Self = Self { origin: Vec3::ZERO, angles: Vec3::ZERO, scale: 1.0 };

    /// The rotation that pitch, yaw and roll describe. Its first column points forwards.
    pub fn rotation(angles: Vec3) -> Mat3 {
        let [pitch, yaw, roll] = angles.to_array().map(f32::to_radians);
        let rotation = Mat3::from_euler(EulerRot::ZYX, yaw, pitch, roll);
        // Quarter turns must be exact, or upright walls would become slanted planes.
        let exact = |cell: f32| if (cell - cell.round()).abs() < 1e-6 { cell.round() } else { cell };
        Mat3::from_cols_array(&rotation.to_cols_array().map(exact))
    }

    /// Where this ends up if it is fixed to something that moves between two placements.
    pub fn carried(&self, from: &Self, to: &Self) -> Self {
        if from.angles == to.angles {
            return Self { origin: self.origin + (to.origin - from.origin), ..*self };
        }
        let turn = Self::rotation(to.angles) * Self::rotation(from.angles).transpose();
        let (yaw, pitch, roll) = (turn * Self::rotation(self.angles)).to_euler(EulerRot::ZYX);
        // Rounding keeps quarter turns exact.
        let angles = (Vec3::new(pitch, yaw, roll).map(f32::to_degrees) * 1000.0).round() / 1000.0;
        Self { origin: to.origin + turn * (self.origin - from.origin), angles, scale: self.scale }
    }

    /// A function from the model's space to the world's.
    pub fn to_world(&self) -> impl Fn(Vec3) -> Vec3 {
        let (rotation, origin) = (Self::rotation(self.angles) * self.scale, self.origin);
        move |point| origin + rotation * point
    }
}

/// A convex body: the part of `bounds` that lies behind every plane.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    /// The six axial sides.
    pub bounds: Bounds,
    /// The slanted faces, and the bevels that make a swept box meet slanted edges exactly.
    pub planes: Vec<Plane>,
    /// What it is made of.
    pub contents: Contents,
}

impl Solid {
    /// A plain box.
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

    /// The six axial sides, then the others.
    pub fn sides(&self) -> impl Iterator<Item = Plane> {
        self.bounds.planes().chain(self.planes.iter().copied())
    }

    /// The faces as polygons.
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

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn angles_follow_the_engine() {
        let forward = |angles| Placement::rotation(angles) * Vec3::X;
        assert_eq!(forward(vec3(0.0, 90.0, 0.0)), Vec3::Y);
        assert_eq!(forward(vec3(-90.0, 0.0, 0.0)), Vec3::Z);
        assert_eq!(Placement::rotation(vec3(0.0, 0.0, 90.0)) * Vec3::Y, Vec3::Z);
    }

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
}
