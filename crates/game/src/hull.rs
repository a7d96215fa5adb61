//! The box that a player collides as.

use glam::{Vec3, vec3};

/// An upright box that never turns. Its position is the centre of its bottom face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull {
    /// Half of the width, the depth and the height.
    pub half: Vec3,
}

impl Hull {
    /// A hull of no size. Sweeping it traces a ray.
    pub const POINT: Self = Self { half: Vec3::ZERO };

    /// A box with a square footprint.
    pub const fn new(width: f32, height: f32) -> Self {
        Self { half: vec3(width / 2.0, width / 2.0, height / 2.0) }
    }

    pub const fn height(self) -> f32 {
        self.half.z * 2.0
    }
}
