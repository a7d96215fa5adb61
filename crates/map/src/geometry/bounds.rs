//! Planes and axis-aligned boxes.

use glam::Vec3;

/// The largest coordinate accepted, four times what the engine itself allows.
pub const COORDINATE_LIMIT: f32 = 65_536.0;

/// Whether each coordinate is within [`COORDINATE_LIMIT`], which NaN is not.
pub fn is_in_world(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(COORDINATE_LIMIT)).all()
}

/// A point is in front of the plane when `normal · point > distance`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// Unit length.
    pub normal: Vec3,
    pub distance: f32,
}

impl Plane {
    /// The index of the axis that the normal runs along, if the plane is axial.
    pub fn axis(&self) -> Option<usize> {
        let magnitude = self.normal.abs();
        let axis = magnitude.max_position();
        (magnitude.element_sum() - magnitude[axis] < 1e-6).then_some(axis)
    }

    pub(crate) fn flipped(self) -> Self {
        Self { normal: -self.normal, distance: -self.distance }
    }
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    /// Contains nothing, and leaves any other box unchanged in a union.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// Contains every coordinate that is accepted.
    pub const WORLD: Self = Self { min: Vec3::splat(-COORDINATE_LIMIT), max: Vec3::splat(COORDINATE_LIMIT) };

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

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

    /// The point of the box that is nearest to a point.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        point.max(self.min).min(self.max)
    }

    /// The size along each axis, which is zero for an empty box.
    pub fn size(&self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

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
