//! What Botrix requires of a file beyond its layout.

use std::ops::Range;

use waysmith_level::PlayerSize;

use crate::bot_params::is_tf2;

/// With fewer waypoints than this, bots stand still.
pub const MIN_WAYPOINTS: usize = 65;
/// The coordinates that the loader's spatial grid covers. For any other it writes out of bounds.
pub const GRID: Range<f32> = -16_384.0..16_352.0;

/// The entity classes that Botrix numbers as doors, and those that it numbers as buttons. Arguments refer to
/// entities by these numbers.
pub fn numbered_classes(player: &PlayerSize) -> [&'static [&'static str]; 2] {
    if is_tf2(player) {
        [&[], &[]]
    } else {
        [&["prop_door_rotating", "func_door", "func_tracktrain"], &["func_button"]]
    }
}
