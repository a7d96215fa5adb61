//! The result of a sweep.

use glam::Vec3;

/// How far from a surface a swept box comes to rest.
pub const SURFACE_GAP: f32 = 1.0 / 32.0;

/// A surface is ground if the upward part of its normal is at least this.
pub const WALKABLE_NORMAL_Z: f32 = 0.7;

/// How a sweep ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trace {
    /// The share of the move that was made, from 0 to 1.
    pub fraction: f32,
    /// Where the box stopped.
    pub end: Vec3,
    /// The normal of the surface that stopped the box, or zero if none did.
    pub normal: Vec3,
    /// The highest point of the piece that stopped it.
    pub obstacle_top: f32,
    /// The box began inside something. That only stops it if it never gets out, and then the fraction is 0.
    pub started_solid: bool,
}

impl Trace {
    pub(super) const FREE: Self =
        Self { fraction: 1.0, end: Vec3::ZERO, normal: Vec3::ZERO, obstacle_top: 0.0, started_solid: false };

    /// Whether something stopped the box.
    #[inline]
    pub fn hit(&self) -> bool {
        self.fraction < 1.0
    }
}
