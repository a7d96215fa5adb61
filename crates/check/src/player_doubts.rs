//! What outputs may do to players beyond what the level's links say.

use glam::Vec3;
use waysmith_game::{EntityClass, EntityRole};
use waysmith_level::{Control, DeviceId, DeviceState, EntityRef, Level, LinkKind, Mechanism};
use waysmith_map::Bounds;
use waysmith_navgen::inspect::{PlayerFit, Teleporter};
use waysmith_puzzle::devices_driven_by_map;
use waysmith_sim::DEEPEST_FALL;

use crate::context::CheckContext;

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

/// The switched teleports that another one drops players into, and whose destination has no waypoint. A cutscene
/// passes players along such a chain faster than they come to rest, and links join only places of rest.
pub fn chained_teleports<'a>(context: &'a CheckContext) -> Vec<&'a EntityRef> {
    let io = context.map_world.entity_io();
    let is_unfollowed = |teleporter: &&Teleporter| {
        let device = io.device_of(teleporter.label.entity as usize).map(|id| &io.devices[id.index()]);
        let is_switched =
            device.is_some_and(|it| it.states.len() > 1 && it.states.contains(&DeviceState::On));
        let has_no_waypoint = |to: &EntityRef| context.survey.waypoint_below(to.position).is_none();
        is_switched
            && teleporter.fit != PlayerFit::Buried
            && teleporter.destination.as_ref().is_some_and(has_no_waypoint)
    };
    let mut chained = Vec::from_iter(context.teleporters.iter().filter(is_unfollowed).map(|it| &it.label));
    if chained.is_empty() {
        return chained;
    }
    let fall = |to: &EntityRef| {
        let floor = context.survey.floor_below(to.position);
        Bounds::around([to.position, floor.unwrap_or(to.position - Vec3::Z * DEEPEST_FALL)])
    };
    let falls =
        context.teleporters.iter().filter_map(|it| Some((it.label.entity, fall(it.destination.as_ref()?))));
    let falls = Vec::from_iter(falls);
    chained.retain(|label| {
        let feet = context.feet_touching(context.map_world.bounds(label.entity as usize));
        falls.iter().any(|(sender, fall)| *sender != label.entity && fall.touches(&feet))
    });
    chained
}
