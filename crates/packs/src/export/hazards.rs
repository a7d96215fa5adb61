//! Places in a level that a pack should keep its bots out of.

use glam::{Vec3, Vec3Swizzles};
use waysmith_level::{DeviceState, Door, DoorRole, Level};

/// Whether a lift that rests above these feet would come down on them.
pub fn is_under_lift(level: &Level, feet: Vec3) -> bool {
    let comes_down_on = |door: &Door| {
        let travel = door.travel.unwrap_or_default();
        let (offset, onwards) =
            if door.start == DeviceState::Closed { (Vec3::ZERO, travel) } else { (travel, -travel) };
        let [min, max] = door.bounds.map(|corner| corner + offset);
        let is_below = feet.z < min.z && feet.z + level.player.standing_height > min.z + onwards.z;
        let aside = (min - feet).max(feet - max).xy().max_element();
        onwards.z < 0.0 && is_below && aside < level.player.width / 2.0
    };
    level.doors.iter().filter(|door| door.role == Some(DoorRole::Lift)).any(comes_down_on)
}
