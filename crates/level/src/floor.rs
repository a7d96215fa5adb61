//! The reachable floor as a mesh of rectangles.

use glam::{IVec2, Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::is_default;

/// A rectangle of floor that is nearly a plane. The ids in its lists are indices of other patches.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FloorPatch {
    /// Least x, least y, greatest x and greatest y.
    pub bounds: [i32; 4],
    /// Of its corners, anticlockwise from that of least x and y.
    pub heights: [i32; 4],
    /// An index into the areas.
    pub area: u32,
    /// There is no room to stand.
    #[serde(default, skip_serializing_if = "is_default")]
    pub crouch: bool,
    /// Those that a player walks or drops to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub to: Vec<u32>,
    /// Those that a proved jump leads to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub jumps: Vec<u32>,
    /// For those of both that lie under or over it, the axis along which it is left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exits: Vec<(u32, [i8; 2])>,
    /// The corners that have a wall on both sides, numbered as the heights are.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nooks: Vec<u8>,
}

impl FloorPatch {
    /// The corner of least x and y.
    pub fn min(&self) -> Vec2 {
        IVec2::from_slice(&self.bounds).as_vec2()
    }

    /// The opposite one.
    pub fn max(&self) -> Vec2 {
        IVec2::from_slice(&self.bounds[2..]).as_vec2()
    }

    /// In square units.
    pub fn size(&self) -> f32 {
        (self.max() - self.min()).element_product()
    }

    /// Its point that is nearest to another, as seen from above.
    pub fn nearest(&self, point: Vec2) -> Vec3 {
        on_rectangle([self.min(), self.max()], self.heights.map(|height| height as f32), point)
    }

    /// Its middle.
    pub fn centre(&self) -> Vec3 {
        self.nearest(self.min().midpoint(self.max()))
    }
}

/// The point of a rectangle that is nearest to another, with its height between those of the corners.
pub fn on_rectangle([min, max]: [Vec2; 2], heights: [f32; 4], point: Vec2) -> Vec3 {
    let point = point.max(min).min(max);
    let share = (point - min) / (max - min).max(Vec2::splat(1e-3));
    let between = |a: f32, b: f32, share: f32| a + (b - a) * share;
    let [near, far] = [between(heights[0], heights[1], share.x), between(heights[3], heights[2], share.x)];
    point.extend(between(near, far, share.y))
}

/// The length of a ladder between two floors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ladder {
    /// On its surface, at the height of the lower floor.
    #[schemars(with = "[f32; 3]")]
    pub bottom: Vec3,
    /// The same at the upper floor.
    #[schemars(with = "[f32; 3]")]
    pub top: Vec3,
    /// The axis that points from it at the climber.
    pub facing: [i8; 2],
    /// The indices of the patches at its foot and at its head.
    pub patches: [u32; 2],
}
