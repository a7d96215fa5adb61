//! The one place where players start: the spawn that the game picks, or the arrival from the map before.

use glam::Vec3;
use itertools::Itertools;
use waysmith_game::{Hull, SpawnKind, Spawnflag, StartRule};
use waysmith_level::{DeviceInput, EntityRef, Mechanism};
use waysmith_map::Bounds;
use waysmith_physics::BaseStates;
use waysmith_sim::{GroundProbe, MapWorld};

use super::transitions::{Exit, Transition};
use crate::anchors::resting_spot;

/// A spawn this near a landmark, and in sight of it, marks the very place.
const AT_LANDMARK: f32 = 192.0;
/// A spawn this near a transition was put there to stand for the arrival.
const NEAR_TRANSITION: f32 = 768.0;

#[derive(Clone, Debug, PartialEq)]
pub enum StartKind {
    Spawn,
    /// From this map, if an exit leads back to it.
    Arrival(Option<String>),
}

#[derive(Clone, Debug)]
pub struct Start {
    pub kind: StartKind,
    /// The spawn, or the landmark.
    pub label: EntityRef,
    /// Where the players are put. A landmark need not be where one can stand.
    pub origin: Vec3,
    /// Why they may really appear somewhere else.
    pub doubt: Option<String>,
}

impl Start {
    pub(super) fn at_spawn(map_world: &MapWorld, index: usize) -> Self {
        let origin = map_world.shapes().map.entities[index].origin();
        Self { kind: StartKind::Spawn, label: map_world.label(index), origin, doubt: None }
    }
}

fn spawns(map_world: &MapWorld, kind: SpawnKind) -> Vec<usize> {
    let shapes = map_world.shapes();
    shapes.map.entities.iter().positions(|it| shapes.profile.role(it.class()).spawn() == Some(kind)).collect()
}

/// The index of the spawn at which a player starts who loads the map by its name.
pub fn picked_spawn(map_world: &MapWorld, rule: StartRule) -> Option<usize> {
    let entities = &map_world.shapes().map.entities;
    let mut kinds = [SpawnKind::Regular, SpawnKind::Fallback].map(|kind| spawns(map_world, kind));
    if rule == StartRule::SafeRoom {
        // Survivors' positions are mostly for cutscenes, which find them by name.
        kinds[0].sort_by_key(|index| !entities[*index].text("targetname").is_empty());
        kinds.reverse();
    }
    let spawns = kinds.into_iter().find(|spawns| !spawns.is_empty())?;
    spawns.iter().copied().find(|index| Spawnflag::Master.is_set(&entities[*index])).or(Some(spawns[0]))
}

/// Players keep their offset from the landmark, which only the map before knows. So this looks for floor that
/// belongs to the transition. `None` if there is no landmark, or no floor.
pub fn at_arrival(map_world: &MapWorld, back: &Transition, picked_spawn: Option<usize>) -> Option<Start> {
    let landmark = back.landmark.as_ref()?;
    let start = |origin, doubt| Start {
        kind: StartKind::Arrival(back.map.clone()),
        label: landmark.clone(),
        origin,
        doubt,
    };
    let world = map_world.world().based_on(BaseStates::Start);
    let probe = GroundProbe::new(&world);
    let floor_under = |origin: Vec3| resting_spot(&probe, origin).map(|spot| spot.position);
    let sees = |feet: Vec3, point: Vec3| {
        let eye = feet + Vec3::Z * probe.crouched.half.z;
        !world.sweep(Hull::POINT, eye, point.move_towards(eye, 2.0) - eye).hit()
    };

    // If only the spawn says that players arrive here, then they arrive at the spawn.
    if back.backwardness <= 0
        && let Some(spawn) = picked_spawn.map(|index| map_world.label(index).position)
        && back.distance(spawn) <= NEAR_TRANSITION
        && floor_under(spawn).is_some()
    {
        return Some(start(spawn, None));
    }

    let all_spawns =
        [SpawnKind::Regular, SpawnKind::Fallback].into_iter().flat_map(|it| spawns(map_world, it));
    let spawn = all_spawns
        .map(|index| map_world.shapes().map.entities[index].origin())
        .filter(|origin| back.distance(*origin) <= NEAR_TRANSITION)
        .sorted_by_key(|origin| origin.distance(landmark.position).to_bits())
        .find(|origin| floor_under(*origin).is_some());
    let spawn_in_sight = spawn.filter(|spawn| sees(*spawn, landmark.position));
    let spawn_at_landmark = spawn_in_sight.filter(|spawn| spawn.distance(landmark.position) <= AT_LANDMARK);
    let floor = floor_under(landmark.position);
    let floor_of_transition = floor.filter(|feet| {
        back.exits.is_empty()
            || back.exits.iter().any(|exit| sees(*feet, exit.nearest_point(*feet + Vec3::Z * probe.step)))
            || spawn.is_some_and(|spawn| sees(*feet, spawn + Vec3::Z * probe.step))
    });

    let ridden = train_that_fires(map_world, back).and_then(floor_under);
    // A player who arrived in an exit would be sent straight back.
    let is_clear = |feet: &Vec3| {
        let is_in =
            |exit: &Exit| feet_touching(exit.bounds, probe.standing).touches(&Bounds::around([*feet]));
        !back.exits.iter().any(|exit| exit.is_touched && is_in(exit))
    };
    let places = [ridden, spawn_at_landmark, floor_of_transition, spawn_in_sight].into_iter().flatten();
    let known = places.min_by_key(|feet| !is_clear(feet));
    let by_exit = || back.exits.iter().find_map(|exit| floor_under(exit.bounds.centre()));
    let origin = known.or(spawn).or(floor).or_else(by_exit)?;
    let doubt = if known.is_none() {
        Some(format!("only the map before says where players appear by the landmark `{}`", landmark.name))
    } else {
        carried_over(map_world, back)
            .map(|name| format!("players may arrive on `{name}`, from the map before"))
    };
    Some(start(origin, doubt))
}

/// The space in which the feet are of a player who touches a box.
pub fn feet_touching(bounds: Bounds, hull: Hull) -> Bounds {
    let space = bounds.grown(hull.half.with_z(0.0));
    Bounds { min: space.min - Vec3::Z * hull.height(), ..space }
}

/// Where the train starts whose passing fires the exit: a lift that both maps have, and that players arrive in.
fn train_that_fires(map_world: &MapWorld, back: &Transition) -> Option<Vec3> {
    let io = map_world.entity_io();
    let firing = io.wires.iter().filter(|wire| {
        wire.input == DeviceInput::Finish && back.exits.iter().any(|exit| exit.device == wire.to)
    });
    let train = firing
        .map(|wire| wire.from.index())
        .find(|from| matches!(io.devices[*from].mechanism, Mechanism::Train { .. }))?;
    let pose = io.facts[train].poses.iter().find(|pose| pose.state == io.devices[train].start)?;
    Some(pose.placement.origin)
}

/// The global name of a train at the transition. Such a train keeps the place and speed that it had.
fn carried_over<'a>(map_world: &MapWorld<'a>, back: &Transition) -> Option<&'a str> {
    let io = map_world.entity_io();
    let near = Bounds::around([back.landmark.as_ref()?.position]).grown(Vec3::splat(NEAR_TRANSITION));
    let mut trains = io.devices.iter().zip(&io.facts).filter(|(device, facts)| {
        matches!(device.mechanism, Mechanism::Train { .. })
            && facts.poses.iter().any(|pose| near.touches(&Bounds::around([pose.placement.origin])))
    });
    trains.find_map(|(train, _)| map_world.entity(&train.label).get("globalname").filter(|it| !it.is_empty()))
}
