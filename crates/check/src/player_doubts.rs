//! What outputs may do to players beyond what the level's links say.

use std::collections::BTreeSet;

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
    let volume = |label: &EntityRef| context.map_world.bounds(label.entity as usize);
    // A chain begins at floor that players reach, or wherever a point teleport puts them.
    let has_point_teleport = context
        .level
        .devices
        .iter()
        .any(|it| EntityClass::named(&it.label.class).role == EntityRole::PointTeleport);
    let may_begin =
        |it: &&Teleporter| has_point_teleport || context.is_near_floor(&context.reachable, volume(&it.label));
    let mut senders = Vec::from_iter(context.teleporters.iter().filter(may_begin));
    let mut dropped_into = BTreeSet::new();
    while let Some(sender) = senders.pop() {
        let Some(fall) = sender.destination.as_ref().map(fall) else { continue };
        for next in context.teleporters.iter().filter(|it| it.label.entity != sender.label.entity) {
            if fall.touches(&context.feet_touching(volume(&next.label)))
                && dropped_into.insert(next.label.entity)
            {
                senders.push(next);
            }
        }
    }
    chained.retain(|label| dropped_into.contains(&label.entity));
    chained
}
