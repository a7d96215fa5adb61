//! View angles.

use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// View angles in degrees: the pitch, which is positive downwards, and the yaw.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Aim(pub [f32; 2]);

impl Aim {
    /// The angles of a direction, to a hundredth of a degree.
    pub fn along(direction: Vec3) -> Self {
        let flat = direction.truncate();
        let angles = [Vec2::new(flat.length(), -direction.z).to_angle(), flat.to_angle()];
        Self(angles.map(|angle| (angle.to_degrees() * 100.0).round() / 100.0 + 0.0))
    }

    /// The unit vector that the angles point along.
    pub fn direction(self) -> Vec3 {
        let [pitch, yaw] = self.0.map(|angle| Vec2::from_angle(angle.to_radians()));
        (yaw * pitch.x).extend(-pitch.y)
    }
}
