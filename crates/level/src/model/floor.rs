//! The reachable floor as a nav mesh of rectangles.

use glam::{IVec2, Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::need::Need;
use crate::defaults::is_default;

/// An axis-aligned rectangle of floor that is nearly planar. A patch's id is its index in `floor`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FloorPatch {
    /// Its least x, least y, greatest x and greatest y.
    pub bounds: [i32; 4],
    /// The heights of its corners, anticlockwise from the corner of least x and y.
    pub heights: [i32; 4],
    /// The id of the area that the patch belongs to.
    pub area: u32,
    /// There is no room to stand.
    #[serde(default, skip_serializing_if = "is_default")]
    pub crouch: bool,
    /// A player who stays here is hurt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hurts: bool,
    /// The conditions under which a player can stand here, as in a doorway or on a lift.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs: Vec<Need>,
    /// The patches that a player can walk or drop to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub to: Vec<u32>,
    /// The patches that a proved jump leads to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub jumps: Vec<u32>,
    /// For each patch in `to` or `jumps` that lies under or over this one, its id and the direction in which this one
    /// is left for it, as x and y.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exits: Vec<(u32, [i8; 2])>,
    /// The corners that have a wall on both sides, as indices into `heights`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nooks: Vec<u8>,
}

impl FloorPatch {
    /// The corner of least x and y.
    pub fn min(&self) -> Vec2 {
        IVec2::from_slice(&self.bounds).as_vec2()
    }

    /// The corner of greatest x and y.
    pub fn max(&self) -> Vec2 {
        IVec2::from_slice(&self.bounds[2..]).as_vec2()
    }

    /// The area as seen from above, in square units.
    pub fn surface_area(&self) -> f32 {
        (self.max() - self.min()).element_product()
    }

    /// The point of the patch that is nearest to `point`, as seen from above.
    pub fn nearest(&self, point: Vec2) -> Vec3 {
        nearest_on_rectangle([self.min(), self.max()], self.heights.map(|height| height as f32), point)
    }

    pub fn centre(&self) -> Vec3 {
        self.nearest(self.min().midpoint(self.max()))
    }
}

/// The point of a rectangle that is nearest to `point`, as seen from above. Its height is interpolated bilinearly
/// from `heights`, which go anticlockwise from `min`.
pub fn nearest_on_rectangle([min, max]: [Vec2; 2], heights: [f32; 4], point: Vec2) -> Vec3 {
    let point = point.max(min).min(max);
    let fraction = (point - min) / (max - min).max(Vec2::splat(1e-3));
    let lerp = |a: f32, b: f32, fraction: f32| a + (b - a) * fraction;
    let [near, far] = [lerp(heights[0], heights[1], fraction.x), lerp(heights[3], heights[2], fraction.x)];
    point.extend(lerp(near, far, fraction.y))
}

/// The stretch of a ladder between two floors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ladder {
    /// A point on its face at the height of the lower floor.
    #[schemars(with = "[f32; 3]")]
    pub bottom: Vec3,
    /// A point on its face at the height of the upper floor.
    #[schemars(with = "[f32; 3]")]
    pub top: Vec3,
    /// The direction from the ladder to the climber, as x and y.
    pub facing: [i8; 2],
    /// The ids of the floor patches at its bottom and at its top.
    pub patches: [u32; 2],
}
