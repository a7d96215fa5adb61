//! Sizes and limits that hold for all formats.

use glam::Vec3;

/// The largest file that is read. Real packs have a few megabytes at most.
pub const MAX_FILE_BYTES: u64 = 160 << 20;
/// The most waypoints that are read or written. Botrix's visibility table for this many takes 128 MB.
pub const MAX_WAYPOINTS: usize = 32_768;
/// The room that a stamp needs at the end of a text field.
pub const STAMP_BYTES: usize = 12;
/// Twice as far as the coordinates of the largest map go.
const COORDINATE_LIMIT: f32 = 65_536.0;

/// Whether a stored position could lie in a map. One with a NaN cannot.
pub fn is_in_world(point: [f32; 3]) -> bool {
    Vec3::from(point).abs().cmple(Vec3::splat(COORDINATE_LIMIT)).all()
}
