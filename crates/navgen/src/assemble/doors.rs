//! The level's doors, and the role of each in the graph: a passage that links lead through, a lift, an obstacle
//! that links merely depend on, or none, with the reason. Hull sweeps against the closed door tell which.

use std::collections::BTreeMap;

use glam::Vec3;
use rayon::prelude::*;
use waysmith_entity_io::TracedControl;
use waysmith_level::{
    Device, DeviceId, DeviceState, Door, DoorRole, Level, Link, LinkKind, Mechanism, Need, SkipReason,
    WaypointId,
};
use waysmith_map::{Bounds, Contents, Entity};
use waysmith_physics::{BaseStates, DynamicId, SightCache, StateSet};
use waysmith_sim::{MapWorld, Spot};

use super::numbered::NumberedGraph;

/// A door that no waypoint sees from this near is out of reach.
const NEAR: f32 = 160.0;

/// Lists the doors, still without roles.
pub fn list(map_world: &MapWorld) -> Vec<Door> {
    let io = map_world.entity_io();
    let (mut buttons, mut triggers) = (controls_by_device(&io.buttons), controls_by_device(&io.triggers));
    let door = |(id, device): (DeviceId, &Device)| {
        let Mechanism::Door { returns_after, .. } = device.mechanism else { return None };
        let (entity, facts) = (map_world.entity(&device.label), &io.facts[id.index()]);
        let placement = |state: DeviceState| {
            facts
                .poses
                .iter()
                .find(|pose| pose.state == state)
                .map_or(entity.placement(), |pose| pose.placement)
        };
        let solids = map_world.shapes().solids(entity, placement(DeviceState::Closed));
        let Bounds { min, max } = if solids.is_empty() {
            Bounds::around([device.label.position])
        } else {
            Bounds::of_solids(&solids)
        };
        let rounded =
            |point: Vec3| (point.clamp(Vec3::splat(-1e5), Vec3::splat(1e5)) * 100.0).round() / 100.0;
        let [closed, open] = [DeviceState::Closed, DeviceState::Open].map(placement);
        let slides = closed.angles == open.angles && closed.origin != open.origin;
        Some(Door {
            label: device.label.clone(),
            device: id,
            origin: rounded(placement(device.start).origin),
            bounds: [min, max].map(rounded),
            travel: slides.then(|| rounded(open.origin - closed.origin) + 0.0),
            start: device.start,
            locked: facts.at_start.locked,
            closes_after: returns_after,
            by: facts.activations.clone(),
            buttons: buttons.remove(&id).unwrap_or_default(),
            triggers: triggers.remove(&id).unwrap_or_default(),
            role: None,
            sides: None,
            untagged: None,
            assumed_size: map_world.shapes().stand_in(entity).is_some(),
        })
    };
    (0..).map(DeviceId).zip(&io.devices).filter_map(door).collect()
}

/// For each device, the indices of the controls that affect it.
fn controls_by_device(controls: &[TracedControl]) -> BTreeMap<DeviceId, Vec<u32>> {
    let mut by_device: BTreeMap<DeviceId, Vec<u32>> = BTreeMap::new();
    for (control, index) in controls.iter().zip(0..) {
        for effect in &control.effects {
            let indices = by_device.entry(effect.device).or_default();
            if indices.last() != Some(&index) {
                indices.push(index);
            }
        }
    }
    by_device
}

/// A dynamic entity in the states in which it is closed.
#[derive(Clone, Copy)]
struct ClosedPose {
    dynamic: DynamicId,
    states: StateSet,
}

impl ClosedPose {
    /// The closed states that a need rules out.
    fn ruled_out_by(need: &Need, level: &Level, map_world: &MapWorld) -> Option<Self> {
        let (device, allowed) = level.states_needed(need)?;
        let (dynamic, allowed) = map_world.dynamic_states(device, allowed)?;
        let (_, mut closed) = map_world.dynamic_states(device, &[DeviceState::Closed, DeviceState::On])?;
        for barrier in map_world.barriers().iter().filter(|barrier| barrier.dynamic == dynamic) {
            closed |= barrier.when.get(dynamic).unwrap_or(0);
        }
        Some(Self { dynamic, states: closed & !allowed })
    }

    fn blocks_link(self, level: &Level, map_world: &MapWorld, link: &Link) -> bool {
        let (from, to) = level.ends(link);
        let to = link.technique.via.filter(|_| link.kind == LinkKind::Teleport).unwrap_or(to);
        link.kind != LinkKind::Lift && self.blocks(map_world, from, to, link.kind.is_on_foot())
    }

    /// Whether a player hits it on the straight line or, if not on foot, by way of the height of the higher end.
    fn blocks(self, map_world: &MapWorld, from: Vec3, to: Vec3, is_on_foot: bool) -> bool {
        let world = map_world.world().based_on(BaseStates::Every);
        let corner = if is_on_foot {
            from
        } else if from.z > to.z {
            to.with_z(from.z)
        } else {
            from.with_z(to.z)
        };
        let hull = world.profile.body.hull(!is_on_foot || from == to);
        [(from, corner), (corner, to), (from, to)]
            .into_iter()
            .any(|(start, end)| world.meets_dynamic(self.dynamic, self.states, hull, start, end - start))
    }
}

/// How the links use one door.
#[derive(Clone, Default)]
struct DoorUse<'a> {
    is_needed: bool,
    is_ridden: bool,
    /// The links that pass through it.
    passing: Vec<&'a Link>,
    /// The pose in which it blocks the first of those.
    closed: Option<ClosedPose>,
}

/// Gives each door its role and sides. Returns for each link whether it passes through anything that can close.
pub fn assign_roles(level: &mut Level, numbered: &NumberedGraph) -> Vec<bool> {
    let map_world = numbered.map_world;
    let mut uses = vec![DoorUse::default(); level.doors.len()];
    let mut is_link_barred = vec![false; level.links.len()];
    for (link, is_barred) in level.links.iter().zip(&mut is_link_barred) {
        for need in &link.needs {
            let blocking = ClosedPose::ruled_out_by(need, level, map_world)
                .filter(|closed| closed.blocks_link(level, map_world, link));
            *is_barred |= blocking.is_some();
            let Need::Door { door, .. } = need else { continue };
            let (device, usage) = (level.doors[*door as usize].device, &mut uses[*door as usize]);
            usage.is_needed = true;
            usage.is_ridden |= link.ride.as_ref().is_some_and(|ride| ride.device == device);
            if let Some(closed) = blocking {
                usage.passing.push(link);
                usage.closed.get_or_insert(closed);
            }
        }
    }

    let children = solid_children(map_world);
    let classify = |(door, usage): (&Door, &DoorUse)| {
        if usage.is_ridden {
            (Some(DoorRole::Lift), None, None)
        } else if let Some(sides) = sides(level, numbered, door, usage) {
            (Some(DoorRole::Passage), Some(sides), None)
        } else if usage.is_needed {
            (Some(DoorRole::Obstacle), None, None)
        } else {
            let children = children.get(&(door.label.entity as usize)).map_or(&[][..], Vec::as_slice);
            (None, None, Some(reason_for_no_role(level, numbered, door, children)))
        }
    };
    let classes: Vec<_> = level.doors.par_iter().zip(&uses).map(classify).collect();
    for (door, class) in level.doors.iter_mut().zip(classes) {
        (door.role, door.sides, door.untagged) = class;
    }
    is_link_barred
}

/// The solid entities that are parented to each entity.
fn solid_children<'a>(map_world: &MapWorld<'a>) -> BTreeMap<usize, Vec<&'a Entity>> {
    let shapes = map_world.shapes();
    let mut children: BTreeMap<usize, Vec<&Entity>> = BTreeMap::new();
    for entity in shapes.map.entities.iter().filter(|entity| shapes.is_obstacle(entity)) {
        if let Some(parent) = map_world.names().parent_of(entity) {
            children.entry(parent).or_default().push(entity);
        }
    }
    children
}

/// The waypoints on either side of a door, on the most direct route through it. A walk is preferred to any other
/// move, and a route through this door alone to one through others too.
fn sides(level: &Level, numbered: &NumberedGraph, door: &Door, usage: &DoorUse) -> Option<[WaypointId; 2]> {
    let closed = usage.closed?;
    let position = |id: WaypointId| level.waypoint(id).position;
    let is_in_doorway = |id: WaypointId| closed.blocks(numbered.map_world, position(id), position(id), true);
    // The leaves of a double door share a name.
    let is_another_door = |need: &Need| {
        let Need::Door { door: other, .. } = need else { return false };
        level.doors[*other as usize].label.name != door.label.name
    };
    let centre = door.bounds[0].midpoint(door.bounds[1]);
    let mut routes = Vec::new();
    for entry in usage.passing.iter().filter(|link| !is_in_doorway(link.from)) {
        let start = position(entry.from);
        let middle = centre.with_z(start.z);
        let is_beyond = |id: WaypointId| id == entry.to || (position(id) - middle).dot(start - middle) < 0.0;
        let drawbacks = (!entry.kind.is_on_foot(), entry.needs.iter().any(is_another_door));
        for exit in reached_through_doorway(entry.to, &usage.passing, is_in_doorway) {
            if !is_in_doorway(exit) && exit != entry.from && is_beyond(exit) {
                let length = start.distance(centre) + position(exit).distance(centre);
                routes.push((drawbacks, length as u32, [entry.from, exit]));
            }
        }
    }
    routes.into_iter().min().map(|(.., ends)| ends)
}

/// A breadth-first search along `links` that goes on only from waypoints in the doorway.
fn reached_through_doorway(
    start: WaypointId,
    links: &[&Link],
    is_in_doorway: impl Fn(WaypointId) -> bool,
) -> Vec<WaypointId> {
    let mut reached = vec![start];
    let mut next = 0;
    while let Some(&at) = reached.get(next) {
        next += 1;
        for link in links.iter().filter(|link| link.from == at && is_in_doorway(at)) {
            if !reached.contains(&link.to) {
                reached.push(link.to);
            }
        }
    }
    reached
}

/// `children` are the solid entities that move with the door.
fn reason_for_no_role(
    level: &Level,
    numbered: &NumberedGraph,
    door: &Door,
    children: &[&Entity],
) -> SkipReason {
    let map_world = numbered.map_world;
    let (world, shapes) = (map_world.world(), map_world.shapes());
    let states = &level.devices[door.device.index()].states;
    let near = Bounds::around(door.bounds).grown(Vec3::splat(NEAR));
    let sees_door = |spot: &Spot| {
        let eye = spot.eye(world);
        let nearest = eye.max(door.bounds[0]).min(door.bounds[1]).move_towards(eye, 2.0);
        near.touches(&Bounds::around([spot.position]))
            && world.is_line_clear(eye, nearest, Contents::SOLID, &mut SightCache::default())
    };
    let lacks_model = |child: &&Entity| shapes.prop(child).is_some_and(|prop| !shapes.models.has(&prop));
    let is_passable = !shapes.is_obstacle(map_world.entity(&door.label));
    if *states == [DeviceState::Gone] {
        SkipReason::Absent
    } else if is_passable && children.iter().any(lacks_model) {
        SkipReason::MissingModel
    } else if is_passable && children.iter().all(|child| shapes.model_bounds(child) == Bounds::EMPTY) {
        SkipReason::NotSolid
    } else if states.len() == 1 && !map_world.entity_io().facts[door.device.index()].may_be_unlocked {
        SkipReason::StaysLocked
    } else if states.len() == 1 {
        SkipReason::NeverMoves
    } else if numbered.graph.node_weights().any(|vertex| sees_door(&vertex.spot)) {
        SkipReason::NotInTheWay
    } else {
        SkipReason::OutOfReach
    }
}
