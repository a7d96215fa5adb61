//! Positions as keys of hash maps, where two must match exactly.

use glam::Vec3;

pub type PositionKey = [u32; 3];

pub fn position_key(position: Vec3) -> PositionKey {
    position.to_array().map(f32::to_bits)
}
