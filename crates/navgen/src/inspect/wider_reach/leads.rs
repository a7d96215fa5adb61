//! What the map itself adds to a flood: its lifts, ladders and teleports, and the moves that were not proved.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;
use waysmith_game::EntityRole;
use waysmith_level::{DeviceId, DeviceState, Mechanism, WaypointSet};
use waysmith_map::{Bounds, Contents, Placement, Solid};
use waysmith_sim::MapWorld;

use super::{Aid, Lead};
use crate::inspect::fatal_triggers::FatalTriggers;
use crate::inspect::inspection::Inspection;
use crate::inspect::inspector::Inspector;
use crate::inspect::obstacles::{ObstacleProbe, Obstruction};
use crate::survey::{AXES, LatticeNode, SPACING, ladders, slope_below};

/// A ladder's fault explains why players do not climb from a place that is this near to it.
const LADDER_DISTANCE: f32 = 160.0;

/// A volume that takes players on.
pub(super) struct Passage {
    pub volume: Bounds,
    /// Where it puts them. Without that, they may jump from any point of it.
    pub to: Option<Vec3>,
    /// `None` if it is modelled, and so of use only to those who have left the reached floor.
    pub lead: Option<Lead>,
}

impl Inspection<'_> {
    /// Whether the floor at a position, or right beside it, belongs to a reached waypoint. `None` if it has no waypoint.
    pub(super) fn is_reached_near(&self, reached: &WaypointSet, feet: Vec3) -> Option<bool> {
        let near =
            self.floor_within(Bounds::around([feet]).grown(Vec3::new(SPACING, SPACING, 1.5 * SPACING)));
        near.map(|(_, id)| reached[id.index()]).max()
    }
}

/// The solids and triggers of the devices that are there in their states.
pub(super) fn stuck_solids(inspection: &Inspection, stuck: &BTreeMap<DeviceId, DeviceState>) -> Vec<Solid> {
    let (map_world, mut solids) = (inspection.map_world, Vec::new());
    let io = map_world.entity_io();
    for (id, state) in stuck {
        let device = &io.devices[id.index()];
        if !matches!(state, DeviceState::Off | DeviceState::Gone) {
            let entity = map_world.entity(&device.label);
            let pose = io.facts[id.index()].poses.iter().find(|pose| pose.state == *state);
            solids.extend(
                map_world.shapes().solids(entity, pose.map_or(entity.placement(), |pose| pose.placement)),
            );
        }
    }
    solids.extend((0..io.devices.len() as u32).filter_map(|id| always_covered(inspection, DeviceId(id))));
    solids.into_iter().map(|solid| Solid { contents: Contents::SOLID, ..solid }).collect()
}

/// The space that a mover covers in all its poses, if it is a plain box that is never removed.
fn always_covered(inspection: &Inspection, id: DeviceId) -> Option<Solid> {
    let (shapes, io) = (inspection.map_world.shapes(), inspection.map_world.entity_io());
    let device = &io.devices[id.index()];
    let entity = inspection.map_world.entity(&device.label);
    if io.facts[id.index()].poses.is_empty()
        || device.states.contains(&DeviceState::Gone)
        || !shapes.is_obstacle(entity)
    {
        return None;
    }
    let mut covered = Solid::cuboid(Bounds::WORLD, Contents::SOLID);
    for pose in inspection.map_world.appearances(device.label.entity as usize) {
        let [solid] = &shapes.solids(entity, pose.placement)[..] else { return None };
        if !solid.planes.is_empty() || !solid.contents.intersects(Contents::BLOCKS_PLAYER) {
            return None;
        }
        covered.bounds = Bounds {
            min: covered.bounds.min.max(solid.bounds.min),
            max: covered.bounds.max.min(solid.bounds.max),
        };
    }
    (covered.bounds != Bounds::WORLD && covered.bounds.size().min_element() > 0.0).then_some(covered)
}

pub(super) fn passages(
    inspection: &Inspection,
    reached: &WaypointSet,
    stuck: &BTreeMap<DeviceId, DeviceState>,
    aids: &[Aid],
) -> Vec<Passage> {
    let mut passages = movers(inspection, stuck);
    for (index, aid) in aids.iter().enumerate() {
        let lead = Some(Lead::Aid(index));
        match *aid {
            Aid::Foothold(volume) => passages.push(Passage { volume, to: None, lead }),
            Aid::Teleport(volume, to) => passages.push(Passage { volume, to: Some(to), lead }),
            Aid::Step(_) => {}
        }
    }
    passages.extend(ladder_volumes(inspection, stuck));
    let mut modelled = Vec::new();
    for teleporter in Inspector::new(inspection.map_world).teleporters() {
        let volume = inspection.map_world.bounds(teleporter.label.entity as usize);
        modelled.extend(teleporter.destination.map(|end| (volume, end.position)));
    }
    for climb in ladders::candidates(&inspection.probe()) {
        modelled.push((Bounds::around([climb.from.spot.position]), climb.to.spot.position));
    }
    for (volume, to) in modelled {
        // The level's links already say what comes of those that players get to.
        let mut floor = inspection.floor_within(volume.grown(Vec3::splat(2.0 * SPACING)));
        if !floor.any(|(_, id)| reached[id.index()]) {
            passages.push(Passage { volume, to: Some(to), lead: None });
        }
    }
    passages
}

/// A player may move sideways on a ladder, and jump off it anywhere.
fn ladder_volumes(inspection: &Inspection, stuck: &BTreeMap<DeviceId, DeviceState>) -> Vec<Passage> {
    let (map_world, world) = (inspection.map_world, inspection.map_world.world());
    let (mut volumes, mut passages) = (Vec::new(), Vec::new());
    for (index, entity) in map_world.shapes().map.entities.iter().enumerate() {
        for placement in placements(map_world, stuck, index) {
            if EntityRole::of(entity) == EntityRole::Ladder && !world.ladder_lines.is_empty() {
                volumes.push(Bounds::around(
                    ["point0", "point1"].map(|key| entity.vector(key) + placement.origin - entity.origin()),
                ));
            } else if !world.ladder_faces.is_empty() {
                let brushes = if index == 0 {
                    &map_world.shapes().map.models[0][..]
                } else {
                    map_world.shapes().map.brushes_of(entity)
                };
                let ladders = brushes.iter().filter(|it| it.contents.intersects(Contents::LADDER));
                for bounds in ladders.filter_map(|it| Some(it.placed(&placement)?.bounds)) {
                    volumes.push(bounds);
                    // The survey may find no rungs on one that comes and goes.
                    if map_world.appearances(index).iter().any(|it| it.when.iter().any(Option::is_some)) {
                        let volume = bounds.grown(Vec3::new(SPACING, SPACING, 0.0));
                        passages.push(Passage { volume, to: None, lead: Some(Lead::Move(bounds.centre())) });
                    }
                }
            }
        }
    }
    let probe = inspection.probe();
    for line in probe.climbing_lines().filter(|_| !volumes.is_empty()) {
        for rungs in ladders::usable_sections(&probe, line.bottom, line.top) {
            let rungs = Bounds::around(rungs.iter().map(|rung| rung.spot.position));
            let Some(ladder) = volumes.iter().find(|it| it.grown(probe.standing.half * 2.0).touches(&rungs))
            else {
                continue;
            };
            let all = ladder.union(rungs);
            let volume = Bounds { min: all.min.with_z(rungs.min.z), max: all.max.with_z(rungs.max.z) };
            passages.push(Passage { volume, to: None, lead: Some(Lead::Move(rungs.centre())) });
        }
    }
    passages
}

/// Where an entity may be, while the `stuck` devices stay in their states.
pub(super) fn placements(
    map_world: &MapWorld,
    stuck: &BTreeMap<DeviceId, DeviceState>,
    entity: usize,
) -> Vec<Placement> {
    let mut appearances = map_world.appearances(entity);
    if appearances.iter().any(|it| it.when.iter().any(Option::is_some)) {
        for (dynamic, states) in
            stuck.iter().filter_map(|(id, state)| map_world.dynamic_states(*id, &[*state]))
        {
            appearances.retain(|it| {
                it.when.iter().flatten().all(|(own, wanted)| *own != dynamic || wanted & states != 0)
            });
        }
    }
    appearances.into_iter().map(|it| it.placement).collect()
}

/// The space that each entity sweeps which moves or appears, and can be stood on.
fn movers(inspection: &Inspection, stuck: &BTreeMap<DeviceId, DeviceState>) -> Vec<Passage> {
    let (map_world, mut passages) = (inspection.map_world, Vec::new());
    let (shapes, io) = (map_world.shapes(), map_world.entity_io());
    for (index, entity) in shapes.map.entities.iter().enumerate().filter(|(_, it)| shapes.is_obstacle(it)) {
        let (poses, device) = (map_world.appearances(index), io.device_of(index));
        let is_static = poses.iter().all(|pose| pose.when.iter().all(Option::is_none));
        if is_static || device.is_some_and(|id| stuck.contains_key(&id)) {
            continue;
        }
        let places = Vec::from_iter(
            poses.iter().map(|pose| Bounds::of_solids(&shapes.solids(entity, pose.placement))),
        );
        let is_train =
            device.is_some_and(|id| matches!(io.devices[id.index()].mechanism, Mechanism::Train { .. }));
        let is_platform = |place: &Bounds| place.size().xy().min_element() >= inspection.level.player.width;
        let carries = places.len() > 1 && (is_train || places.iter().any(is_platform));
        let volume = places.into_iter().fold(Bounds::EMPTY, Bounds::union);
        if volume != Bounds::EMPTY {
            passages.push(Passage { volume, to: None, lead: carries.then_some(Lead::Mover(index)) });
        }
    }
    passages
}

/// The jumps and climbs from the reached floor to floor that the survey lacks, with the place that each ends at.
pub(super) fn unproved_moves(inspection: &Inspection, reached: &WaypointSet) -> Vec<(Lead, Vec3)> {
    let (lattice, obstacles) =
        (&inspection.survey.lattice, ObstacleProbe::new(inspection.map_world, &inspection.survey));
    let (world, fatal_triggers) = (inspection.map_world.world(), FatalTriggers::new(inspection.map_world));
    let probe = inspection.probe();
    let is_new = |feet: Vec3| inspection.is_reached_near(reached, feet).is_none();
    let floor = lattice.ids().filter(|id| inspection.waypoint_of(*id).is_some_and(|it| reached[it.index()]));
    let edges =
        Vec::from_iter(floor.map(|id| &lattice[id]).filter(|node| node.boundary_sides().next().is_some()));
    let jumps_from = |node: &&LatticeNode| {
        let landings =
            node.boundary_sides().flat_map(|side| obstacles.outwards(&node.cell_spot(), AXES[side]));
        let unproved = landings.filter(|(to, obstruction)| {
            *obstruction == Obstruction::Unproved
                && is_new(to.spot.position)
                && fatal_triggers.between(world, node.spot.position, to.spot.position).is_none()
        });
        // A slope may break a fall, or carry a player a long way.
        let slopes =
            node.boundary_sides().filter_map(|side| slope_below(&probe, node.cell_spot(), AXES[side]));
        let ends = unproved.map(|(to, _)| to.spot.position).chain(slopes.filter(|slope| is_new(*slope)));
        Vec::from_iter(ends.map(|end| (Lead::Move(node.spot.position), end)))
    };
    let mut moves: Vec<_> = edges.par_iter().flat_map_iter(jumps_from).collect();
    let last_resorts = inspection
        .survey
        .unproved
        .iter()
        .filter(|[from, _]| inspection.is_reached_near(reached, *from) == Some(true));
    moves.extend(last_resorts.map(|[from, to]| (Lead::Move(*from), *to)));
    // A player whom an output teleports into the air may touch something, or steer aside, before the fall ends.
    for (device, landing) in &inspection.survey.arrivals {
        let arrival = inspection.map_world.entity_io().devices[device.index()].label.position;
        let is_above = arrival.xy().distance(landing.position.xy()) < SPACING
            && arrival.z - landing.position.z > probe.standing.height();
        if is_above && inspection.is_reached_near(reached, landing.position) == Some(true) {
            moves.push((Lead::Move(arrival), arrival));
        }
    }
    let faulty = inspection.faulty_ladders();
    for climb in ladders::candidates(&inspection.probe()) {
        let (from, to) = (climb.from.spot.position, climb.to.spot.position);
        if inspection.is_reached_near(reached, from) == Some(true)
            && is_new(to)
            && faulty.iter().all(|ladder| ladder.position.xy().distance(from.xy()) > LADDER_DISTANCE)
        {
            moves.push((Lead::Move(from), to));
        }
    }
    moves
}
