//! What outputs may do to players beyond what the level's links say.

use waysmith_game::{EntityClass, EntityRole};
use waysmith_level::{Control, DeviceId, DeviceState, EntityRef, Level, LinkKind, Mechanism};
use waysmith_puzzle::devices_driven_by_map;

/// The point teleports that may take a player at some time for which the level has no link.
pub fn unfollowed_teleports(level: &Level) -> impl Iterator<Item = &EntityRef> {
    let driven_by_map = devices_driven_by_map(level);
    level.devices.iter().zip((0..).map(DeviceId)).filter_map(move |(device, id)| {
        if device.mechanism != Mechanism::Teleport
            || EntityClass::named(&device.label.class).role != EntityRole::PointTeleport
            || !device.states.contains(&DeviceState::On)
        {
            return None;
        }
        let sets_it_off = |control: &Control| control.effects.iter().any(|effect| effect.device == id);
        let mut controls = level.buttons.iter().chain(&level.triggers);
        let is_in_reach = controls.any(|control| sets_it_off(control) && control.untagged.is_none());
        let has_link = level.links.iter().filter(|link| link.kind == LinkKind::Teleport).any(|link| {
            link.sent_by() == Some(id)
                || link.touches.iter().any(|index| sets_it_off(&level.triggers[*index as usize]))
        });
        let is_followed = !driven_by_map.contains(&id) && (has_link || !is_in_reach);
        (!is_followed).then_some(&device.label)
    })
}
