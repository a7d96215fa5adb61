//! What each door is to the graph.

use std::collections::BTreeMap;

use glam::Vec3;
use rayon::prelude::*;
use waysmith_entity_io::TracedControl;
use waysmith_level::{
    Device, DeviceId, DeviceState, Door, DoorRole, Level, Link, LinkKind, Mechanism, Need, SkipReason,
    WaypointId,
};
use waysmith_map::{Bounds, Contents, Entity};
use waysmith_physics::{DynamicId, SightCache, StateSet};
use waysmith_sim::{MapWorld, Spot};

use super::Numbered;

/// A door that no waypoint sees from this near is out of reach.
const NEAR: f32 = 160.0;

/// For each device, the indices of the controls that affect it.
fn by_device(controls: &[TracedControl]) -> BTreeMap<DeviceId, Vec<u32>> {
    let mut affecting: BTreeMap<DeviceId, Vec<u32>> = BTreeMap::new();
    for (control, index) in controls.iter().zip(0..) {
        for effect in &control.effects {
            let controls = affecting.entry(effect.device).or_default();
            controls.extend((controls.last() != Some(&index)).then_some(index));
        }
    }
    affecting
}

pub fn list(field: &MapWorld) -> Vec<Door> {
    let wiring = field.entity_io();
    let (mut buttons, mut triggers) = (by_device(&wiring.buttons), by_device(&wiring.triggers));
    let door = |(id, device): (DeviceId, &Device)| {
        let Mechanism::Door { returns_after, .. } = device.mechanism else { return None };
        let (entity, facts) = (field.entity(&device.label), &wiring.facts[id.index()]);
        let place = |state: DeviceState| {
            facts
                .poses
                .iter()
                .find(|pose| pose.state == state)
                .map_or(entity.placement(), |pose| pose.placement)
        };
        let solids = field.shapes().solids(entity, place(DeviceState::Closed));
        let Bounds { min, max } = if solids.is_empty() {
            Bounds::around([device.label.position])
        } else {
            Bounds::of_solids(&solids)
        };
        let tidy = |point: Vec3| (point.clamp(Vec3::splat(-1e5), Vec3::splat(1e5)) * 100.0).round() / 100.0;
        Some(Door {
            label: device.label.clone(),
            device: id,
            origin: tidy(place(device.start).origin),
            bounds: [min, max].map(tidy),
            start: device.start,
            locked: facts.at_start.locked,
            closes_after: returns_after,
            by: facts.by.clone(),
            buttons: buttons.remove(&id).unwrap_or_default(),
            triggers: triggers.remove(&id).unwrap_or_default(),
            role: None,
            sides: None,
            untagged: None,
            assumed_size: field.shapes().stand_in(entity).is_some(),
        })
    };
    (0..).map(DeviceId).zip(&wiring.devices).filter_map(door).collect()
}

/// The gate of a need, and those of its states that stand across a way and that the need rules out.
fn closing(level: &Level, field: &MapWorld, need: &Need) -> Option<(DynamicId, StateSet)> {
    let (device, allowed) = level.states_needed(need)?;
    let (dynamic, allowed) = field.dynamic_states(device, allowed)?;
    let (_, shut) = field.dynamic_states(device, &[DeviceState::Closed, DeviceState::On])?;
    let barriers = field.barriers().iter().filter(|barrier| barrier.dynamic == dynamic);
    Some((
        dynamic,
        barriers.filter_map(|barrier| barrier.when.get(dynamic)).fold(shut, |all, states| all | states)
            & !allowed,
    ))
}

/// Whether a crouched player would meet a gate in some states, going straight or over and down.
fn meets(
    numbered: &Numbered,
    (dynamic, states): (DynamicId, StateSet),
    from: Vec3,
    to: Vec3,
    on_foot: bool,
) -> bool {
    let world = numbered.field.world().based_on(waysmith_physics::BaseStates::Every);
    let bend = if on_foot {
        from
    } else if from.z > to.z {
        to.with_z(from.z)
    } else {
        from.with_z(to.z)
    };
    let hull = world.profile.body.hull(!on_foot || from == to);
    [(from, bend), (bend, to), (from, to)]
        .into_iter()
        .any(|(start, end)| world.meets_dynamic(dynamic, states, hull, start, end - start))
}

/// Gives each door its role and sides, and says for each link whether it passes through anything.
pub fn relate(level: &mut Level, numbered: &Numbered) -> Vec<bool> {
    let mut through: Vec<Vec<(&Link, (DynamicId, StateSet))>> = vec![Vec::new(); level.doors.len()];
    let mut roles = vec![None; level.doors.len()];
    let mut barred = vec![false; level.links.len()];
    for (link, is_barred) in level.links.iter().zip(&mut barred) {
        for need in &link.needs {
            let closing = closing(level, numbered.field, need).filter(|closing| {
                let (from, to) = level.ends(link);
                let to = link.technique.via.filter(|_| link.kind == LinkKind::Teleport).unwrap_or(to);
                link.kind != LinkKind::Lift && meets(numbered, *closing, from, to, link.kind.is_on_foot())
            });
            *is_barred |= closing.is_some();
            if let Need::Door { door, .. } = need {
                let door = *door as usize;
                through[door].extend(closing.map(|closing| (link, closing)));
                let is_ridden =
                    link.ride.as_ref().is_some_and(|ride| ride.device == level.doors[door].device);
                roles[door] =
                    if is_ridden { Some(DoorRole::Lift) } else { roles[door].or(Some(DoorRole::Obstacle)) };
            }
        }
    }
    let mut loads: BTreeMap<usize, Vec<&Entity>> = BTreeMap::new();
    let (shapes, names) = (numbered.field.shapes(), numbered.field.names());
    for entity in shapes.map.entities.iter().filter(|entity| shapes.is_obstacle(entity)) {
        names.parent_of(entity).into_iter().for_each(|parent| loads.entry(parent).or_default().push(entity));
    }
    let load = |door: &Door| loads.get(&(door.label.entity as usize)).map_or(&[][..], Vec::as_slice);
    let judge = |((door, role), links): ((&Door, Option<DoorRole>), &Vec<_>)| match sides(
        level, numbered, door, links,
    ) {
        Some(sides) if role != Some(DoorRole::Lift) => (Some(DoorRole::Passage), Some(sides), None),
        _ => (role, None, role.is_none().then(|| reason(level, numbered, door, load(door)))),
    };
    let verdicts: Vec<_> = level.doors.par_iter().zip(roles).zip(&through).map(judge).collect();
    level
        .doors
        .iter_mut()
        .zip(verdicts)
        .for_each(|(door, verdict)| (door.role, door.sides, door.untagged) = verdict);
    barred
}

/// The ends of the most direct way through that are not themselves in the doorway. A walk counts before a
/// leap, and one through this door alone before one through others too.
fn sides(
    level: &Level,
    numbered: &Numbered,
    door: &Door,
    links: &[(&Link, (DynamicId, StateSet))],
) -> Option<[WaypointId; 2]> {
    let closing = links.first()?.1;
    let is_inside = |id: WaypointId| {
        let at = level.waypoint(id).position;
        meets(numbered, closing, at, at, true)
    };
    let mut ways: Vec<((bool, bool), [WaypointId; 2])> = Vec::new();
    for (entry, _) in links.iter().filter(|(link, _)| !is_inside(link.from)) {
        let mut reached = vec![entry.to];
        let mut next = 0;
        while let Some(&at) = reached.get(next) {
            next += 1;
            let onward =
                links.iter().filter(|(link, _)| link.from == at && is_inside(at)).map(|(link, _)| link.to);
            reached.extend(onward.filter(|to| !reached.contains(to)).collect::<Vec<_>>());
        }
        let middle = door.bounds[0].midpoint(door.bounds[1]).with_z(numbered.spot(entry.from).position.z);
        let is_beyond = |id: &WaypointId| {
            *id == entry.to
                || (level.waypoint(*id).position - middle).dot(level.waypoint(entry.from).position - middle)
                    < 0.0
        };
        let exits = reached.into_iter().filter(|id| !is_inside(*id) && *id != entry.from).filter(is_beyond);
        let is_other = |need: &Need| matches!(need, Need::Door { door: other, .. } if level.doors[*other as usize].label.name != door.label.name);
        let drawbacks = (!entry.kind.is_on_foot(), entry.needs.iter().any(is_other));
        ways.extend(exits.map(|exit| (drawbacks, [entry.from, exit])));
    }
    let middle = door.bounds[0].midpoint(door.bounds[1]);
    let length = |ends: &[WaypointId; 2]| {
        ends.iter().map(|id| level.waypoint(*id).position.distance(middle)).sum::<f32>() as u32
    };
    ways.into_iter().min_by_key(|(drawbacks, ends)| (*drawbacks, length(ends), *ends)).map(|(_, ends)| ends)
}

/// `load` is whatever solid the door carries.
fn reason(level: &Level, numbered: &Numbered, door: &Door, load: &[&Entity]) -> SkipReason {
    let (field, states) = (numbered.field, &level.devices[door.device.index()].states);
    let near = Bounds::around(door.bounds).grown(Vec3::splat(NEAR));
    let is_at_hand = |spot: &Spot| {
        let eye = spot.eye(field.world());
        let nearest = eye.max(door.bounds[0]).min(door.bounds[1]).move_towards(eye, 2.0);
        near.touches(&Bounds::around([spot.position]))
            && field.world().is_line_clear(eye, nearest, Contents::SOLID, &mut SightCache::default())
    };
    let shapes = field.shapes();
    let is_missing = |part: &&Entity| shapes.prop(part).is_some_and(|prop| !shapes.models.has(&prop));
    let is_passable = !shapes.is_obstacle(field.entity(&door.label));
    if *states == [DeviceState::Gone] {
        SkipReason::Absent
    } else if is_passable && load.iter().any(is_missing) {
        SkipReason::MissingModel
    } else if is_passable && load.iter().all(|part| shapes.model_bounds(part) == Bounds::EMPTY) {
        SkipReason::NotSolid
    } else if states.len() == 1 && !field.entity_io().facts[door.device.index()].may_be_unlocked {
        SkipReason::StaysLocked
    } else if states.len() == 1 {
        SkipReason::NeverMoves
    } else if (0..level.waypoints.len() as u32).any(|id| is_at_hand(numbered.spot(WaypointId(id)))) {
        SkipReason::NotInTheWay
    } else {
        SkipReason::OutOfReach
    }
}
