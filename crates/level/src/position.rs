//! Positions as messages print them.

use glam::Vec3;

/// A position as `x y z`, rounded to whole units.
pub fn coordinates(position: Vec3) -> String {
    // Adding 0 turns −0 into 0.
    let Vec3 { x, y, z } = position.round() + 0.0;
    format!("{x} {y} {z}")
}

/// The console command that puts a player's feet at a position. It adds one unit of height, since a player who is put
/// exactly on a floor gets stuck in it.
pub fn setpos(feet: Vec3) -> String {
    format!("setpos {}", coordinates(feet + Vec3::Z))
}
