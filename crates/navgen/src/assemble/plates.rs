//! The other ways in which a physics object gets into a trigger than by being carried there as one of the level's
//! boxes.

use std::collections::BTreeMap;

use glam::Vec3;
use waysmith_game::Hull;
use waysmith_level::{Control, DeviceInput, Level, LooseBox, Routes, Wire};
use waysmith_map::Contents;
use waysmith_physics::BaseStates;
use waysmith_sim::{MapWorld, ObjectTrigger};

/// How far a player may throw or punt an object.
const LONGEST_THROW: f32 = 768.0;

/// Wires whatever spawns or thaws a box to the triggers that the box then drops into.
pub fn wire_dropped_boxes(level: &mut Level, map_world: &MapWorld) {
    let gravity = map_world.world().profile.server.gravity;
    let mut wires = Vec::new();
    for loose in level.boxes.iter().filter(|loose| !loose.starts_in.is_empty()) {
        let Some((device, state)) = loose.loose_while() else { continue };
        if level.devices[device.index()].start == state {
            continue;
        }
        let fall = map_world.object(loose.label.entity as usize).map_or(0.0, |object| object.fall);
        let release = if loose.frozen { DeviceInput::Kill } else { DeviceInput::Spawn };
        for wire in level.wires.iter().filter(|wire| wire.to == device && wire.input == release) {
            wires.extend(loose.starts_in.iter().map(|trigger| Wire {
                for_each: false,
                to: level.triggers[*trigger as usize].device,
                input: DeviceInput::Touch,
                delay: wire.delay + (2.0 * fall / gravity.max(1.0)).sqrt(),
                ..wire.clone()
            }));
        }
    }
    level.wires.append(&mut wires);
}

/// The tags must be there already.
pub fn mark_strays(level: &mut Level, map_world: &MapWorld) {
    if map_world.object_triggers().is_empty() {
        return;
    }
    let boxes = BTreeMap::from_iter(level.boxes.iter().map(|loose| (loose.label.entity as usize, loose)));
    let routes = Routes::new(level);
    let has_strays = |plate: &&ObjectTrigger| {
        let control = &level.triggers[plate.trigger as usize];
        if !plate.has_strays && plate.admitted.is_empty() {
            return false;
        }
        let is_followed =
            |entity: &usize| boxes.get(entity).is_some_and(|loose| is_followed(level, map_world, loose));
        let needs_objects =
            !plate.is_for_players && (plate.has_strays || !plate.admitted.iter().all(is_followed));
        let is_out_of_reach =
            control.untagged.is_some() || (control.waypoints.is_empty() && !plate.is_for_players);
        needs_objects || is_out_of_reach || can_be_thrown_at(level, &routes, map_world, control)
    };
    let marked = Vec::from_iter(map_world.object_triggers().iter().filter(has_strays));
    for plate in marked {
        level.triggers[plate.trigger as usize].stray_objects = true;
    }
}

/// Whether the planner can do all with a box that players can. A template may spawn it more than once.
fn is_followed(level: &Level, map_world: &MapWorld, loose: &LooseBox) -> bool {
    let is_spawned = loose.device.is_some_and(|id| level.devices[id.index()].templated);
    let plates = map_world.object_triggers().len() - loose.refused_by.len();
    loose.lifted_by.and(loose.waypoint).is_some() && loose.starts_in.len() <= 1 && !(is_spawned && plates > 1)
}

/// Whether it is in plain sight of a place from which players cannot simply carry an object there.
fn can_be_thrown_at(level: &Level, routes: &Routes, map_world: &MapWorld, plate: &Control) -> bool {
    let world = map_world.world().based_on(BaseStates::Start);
    let carried = routes.leading_to(plate.waypoints.iter().copied(), |link| {
        link.needs.is_empty() && link.kind.allows_carrying()
    });
    let bounds = map_world.bounds(plate.label.entity as usize);
    routes.ids().filter(|id| !carried[id.index()]).any(|id| {
        let eye = level.waypoint(id).position + Vec3::Z * world.profile.body.standing_eye;
        let offset = eye.max(bounds.min).min(bounds.max) - eye;
        offset.length() <= LONGEST_THROW && {
            let trace = world.trace(Hull::POINT, eye, offset, Contents::BLOCKS_USE);
            !trace.hit() && !trace.started_solid
        }
    })
}
