//! How brightly the compiler lit the floors.

use glam::{Vec3, Vec3Swizzles, Vec4};

use crate::Bounds;

/// A face that points upwards, with its lightmap.
#[derive(Clone, Debug, PartialEq)]
pub struct LitFloor {
    /// The corners, in order.
    pub outline: Vec<Vec3>,
    /// For a displacement, these are the bounds of the displaced surface.
    pub bounds: Bounds,
    /// The dot products of these with `(x, y, z, 1)` are a point's column and row in the lightmap.
    pub to_lightmap: [Vec4; 2],
    /// How many samples a row has; at least 1.
    pub columns: usize,
    /// Row by row: red, green, blue, and the power of two that scales them.
    pub samples: Vec<[u8; 4]>,
    /// The brightness that switchable and flickering lights add when they are on.
    pub switchable_light: f32,
}

impl LitFloor {
    /// The light on the face straight below or above a point. It is linear, and 1 shows a texture in its own colours.
    pub fn brightness_at(&self, point: Vec3) -> Option<f32> {
        let edges = self.outline.iter().zip(self.outline.iter().cycle().skip(1));
        let sides = edges.map(|(start, end)| (end - start).xy().perp_dot((point - start).xy()));
        let (least, most) = sides.fold((0f32, 0f32), |(least, most), side| (least.min(side), most.max(side)));
        // A point inside lies on the same side of every edge, whichever way the outline runs.
        if least <= -1.0 && most >= 1.0 {
            return None;
        }
        let on_face = point.with_z(point.z.min(self.bounds.max.z).max(self.bounds.min.z)).extend(1.0);
        let [column, row] = self.to_lightmap.map(|axis| axis.dot(on_face).round() as usize);
        let row = self.samples.chunks(self.columns).take(row.saturating_add(1)).next_back()?;
        Some(brightness(row[column.min(row.len() - 1)]) + self.switchable_light)
    }
}

pub(crate) fn brightness([red, green, blue, exponent]: [u8; 4]) -> f32 {
    let scale = f32::from_bits(((i32::from(exponent as i8).max(-126) + 127) as u32) << 23);
    f32::from(red.max(green).max(blue)) / 255.0 * scale
}
