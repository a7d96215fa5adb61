//! The position, rotation and scale of a model.

use glam::{EulerRot, Mat3, Vec3};

/// Where a model stands in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub origin: Vec3,
    /// Pitch, yaw and roll, in degrees.
    pub angles: Vec3,
    /// Uniform; 1 for the model's own size.
    pub scale: f32,
}

impl Placement {
    pub const IDENTITY: Self = Self { origin: Vec3::ZERO, angles: Vec3::ZERO, scale: 1.0 };

    /// The rotation that pitch, yaw and roll describe. Its first column points forwards.
    pub fn rotation(angles: Vec3) -> Mat3 {
        let [pitch, yaw, roll] = angles.to_array().map(f32::to_radians);
        let rotation = Mat3::from_euler(EulerRot::ZYX, yaw, pitch, roll);
        // Quarter turns must be exact, or upright walls would become slanted planes.
        let exact = |cell: f32| if (cell - cell.round()).abs() < 1e-6 { cell.round() } else { cell };
        Mat3::from_cols_array(&rotation.to_cols_array().map(exact))
    }

    /// Where this placement ends up if its parent moves from one placement to another.
    pub fn moved_with_parent(&self, from: &Self, to: &Self) -> Self {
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
}
