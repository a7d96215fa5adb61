//! The one place where players start: the spawn that the game picks, or the arrival from the map before.

use glam::Vec3;
use itertools::Itertools;
use waysmith_entity_io::MoverPose;
use waysmith_game::{EntityRole, Hull, SpawnKind, Spawnflag, StartRule};
use waysmith_level::{Arrival, DeviceId, DeviceInput, EntityRef, Mechanism};
use waysmith_map::Bounds;
use waysmith_physics::{BaseStates, World};
use waysmith_sim::{GroundProbe, MapWorld, Spot};

use super::transitions::Transition;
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
    /// The train that brings them, if the origin is aboard it where this map has it.
    pub brought_by: Option<EntityRef>,
}

impl Start {
    pub(super) fn at_spawn(map_world: &MapWorld, index: usize) -> Self {
        let origin = map_world.shapes().map.entities[index].origin();
        Self { kind: StartKind::Spawn, label: map_world.label(index), origin, doubt: None, brought_by: None }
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

/// Where the map before puts players. If they cannot stand there, the start is looked for as in a map alone.
pub fn at_known_arrival(
    map_world: &MapWorld,
    back: &Transition,
    arrival: &Arrival,
    picked_spawn: Option<usize>,
) -> Option<Start> {
    let landmark = back.landmark.as_ref()?;
    let kind = StartKind::Arrival(Some(arrival.from.clone()));
    let search = ArrivalSearch::new(map_world, back, landmark.position);
    let origin = arrival
        .offset
        .map(|offset| landmark.position + offset)
        .filter(|_| carried_over(map_world, back).is_none());
    match origin.filter(|origin| search.floor_under(*origin).is_some()) {
        Some(origin) => Some(Start { kind, label: landmark.clone(), origin, doubt: None, brought_by: None }),
        None => Some(Start { kind, ..at_arrival(map_world, back, picked_spawn)? }),
    }
}

/// Players keep their offset from the landmark, which only the map before knows. So this looks for floor that
/// belongs to the transition. `None` if there is no landmark, or no floor.
pub fn at_arrival(map_world: &MapWorld, back: &Transition, picked_spawn: Option<usize>) -> Option<Start> {
    let landmark = back.landmark.as_ref()?;
    let search = ArrivalSearch::new(map_world, back, landmark.position);
    let picked_spawn = picked_spawn.map(|index| map_world.label(index).position);
    let picked_spawn = picked_spawn.filter(|spawn| search.floor_under(*spawn).is_some());
    let near_spawn = search.nearest_spawn();

    let (origin, doubt) = if let Some(train) = carried_over(map_world, back) {
        let train = map_world.entity(&map_world.entity_io().devices[train.index()].label).text("globalname");
        // The mapper's spawn stands for the end of the ride.
        let origin = near_spawn.or(picked_spawn).or_else(|| search.any_floor())?;
        (origin, Some(format!("players may arrive on `{train}`, which comes from the map before")))
    } else if let Some(spawn) =
        picked_spawn.filter(|spawn| is_only_evidence(back, *spawn) && search.sees(*spawn, landmark.position))
    {
        (spawn, None)
    } else if let Some(feet) = search.floor_of_transition(near_spawn) {
        (feet, None)
    } else {
        let origin = near_spawn.or(picked_spawn).or_else(|| search.any_floor())?;
        (
            origin,
            Some(format!(
                "only the map before says where players appear by the landmark `{}`",
                landmark.name
            )),
        )
    };
    let brought_by = carried_over(map_world, back).filter(|train| is_aboard(map_world, *train, origin));
    let brought_by = brought_by.map(|train| map_world.entity_io().devices[train.index()].label.clone());
    Some(Start {
        kind: StartKind::Arrival(back.map.clone()),
        label: landmark.clone(),
        origin,
        doubt,
        brought_by,
    })
}

/// Whether nothing but a spawn beside it says that players arrive by a transition. They then arrive at that spawn.
fn is_only_evidence(back: &Transition, spawn: Vec3) -> bool {
    back.backwardness <= 0 && back.is_live() && back.distance(spawn) <= NEAR_TRANSITION
}

struct ArrivalSearch<'a> {
    map_world: &'a MapWorld<'a>,
    /// As it is when the map starts.
    world: World,
    back: &'a Transition,
    landmark: Vec3,
}

impl<'a> ArrivalSearch<'a> {
    fn new(map_world: &'a MapWorld<'a>, back: &'a Transition, landmark: Vec3) -> Self {
        Self { map_world, world: map_world.world().based_on(BaseStates::Start), back, landmark }
    }

    fn floor_under(&self, origin: Vec3) -> Option<Vec3> {
        resting_spot(&GroundProbe::new(&self.world), origin).map(|spot| spot.position)
    }

    /// Whether a crouched player sees a point.
    fn sees(&self, feet: Vec3, point: Vec3) -> bool {
        let eye = feet + Vec3::Z * self.world.profile.body.crouched_eye;
        !self.world.sweep(Hull::POINT, eye, point.move_towards(eye, 2.0) - eye).hit()
    }

    /// The nearest to the landmark of the spawns that are near the transition.
    fn nearest_spawn(&self) -> Option<Vec3> {
        let all =
            [SpawnKind::Regular, SpawnKind::Fallback].into_iter().flat_map(|it| spawns(self.map_world, it));
        all.map(|index| self.map_world.label(index).position)
            .filter(|origin| self.back.distance(*origin) <= NEAR_TRANSITION)
            .sorted_by_key(|origin| origin.distance(self.landmark).to_bits())
            .find(|origin| self.floor_under(*origin).is_some())
    }

    /// The floors under the landmark. One that hangs in a duct is too near the ceiling to put a player's feet at.
    fn floors_under_landmark(&self) -> impl Iterator<Item = Vec3> {
        let height = self.world.profile.body.crouched_height;
        [0.0, 0.5, 1.0]
            .into_iter()
            .filter_map(move |depth| self.floor_under(self.landmark - Vec3::Z * height * depth))
    }

    /// A place that is in sight of the transition, and if possible not in an exit, which would send players back.
    fn floor_of_transition(&self, spawn: Option<Vec3>) -> Option<Vec3> {
        let (body, exits) = (&self.world.profile.body, &self.back.exits);
        let eye = Vec3::Z * body.crouched_eye;
        let is_in_sight = |feet: &Vec3| {
            exits.is_empty()
                || exits.iter().any(|exit| self.sees(*feet, exit.nearest_point(*feet + eye)))
                || spawn.is_some_and(|spawn| self.sees(*feet, spawn + eye))
        };
        let is_in_exit = |feet: &Vec3| {
            let mut touched = exits.iter().filter(|exit| exit.is_touched);
            touched.any(|exit| feet_touching(exit.bounds, body.hull(false)).touches(&Bounds::around([*feet])))
        };
        let in_sight = spawn.filter(|spawn| self.sees(*spawn, self.landmark));
        let at_landmark = in_sight.filter(|spawn| spawn.distance(self.landmark) <= AT_LANDMARK);
        let ridden = train_that_fires(self.map_world, self.back).and_then(|origin| self.floor_under(origin));
        let under_landmark = self.floors_under_landmark().find(is_in_sight);
        let in_plain_sight =
            [ridden, at_landmark, under_landmark, in_sight].into_iter().flatten().min_by_key(is_in_exit);
        in_plain_sight.or_else(|| {
            Some(self.clear_of_doors(
                self.floors_under_landmark().find(|feet| self.has_only_doors_to_exit(*feet))?,
            ))
        })
    }

    /// The first floor on the way on from a place that no door sweeps.
    fn clear_of_doors(&self, feet: Vec3) -> Vec3 {
        const STRIDE: f32 = 16.0;
        let (probe, body) = (GroundProbe::new(&self.world), &self.world.profile.body);
        let away = self
            .back
            .exits
            .first()
            .map_or(Vec3::ZERO, |exit| feet - exit.nearest_point(feet))
            .truncate()
            .normalize_or_zero();
        let onward = |from: &Spot| probe.stride(from, from.position.truncate() + away * STRIDE).ok();
        let is_clear = |at: &Vec3| {
            self.world.dynamics_near(Bounds::around([*at]).grown(Vec3::splat(body.width / 2.0))).is_empty()
        };
        let way =
            std::iter::successors(resting_spot(&probe, feet), onward).take((AT_LANDMARK / STRIDE) as usize);
        way.map(|spot| spot.position).find(is_clear).unwrap_or(feet)
    }

    /// Players have come through the doors between the way back and the landmark.
    fn has_only_doors_to_exit(&self, feet: Vec3) -> bool {
        let bare = self.world.bare();
        let eye = feet + Vec3::Z * self.world.profile.body.crouched_eye;
        let is_near = |exit: Vec3| {
            exit.distance(eye) <= 2.0 * AT_LANDMARK && !bare.sweep(Hull::POINT, eye, exit - eye).hit()
        };
        self.back.exits.iter().any(|exit| is_near(exit.nearest_point(eye)))
    }

    fn any_floor(&self) -> Option<Vec3> {
        let mut exits = self.back.exits.iter();
        self.floors_under_landmark()
            .next()
            .or_else(|| exits.find_map(|exit| self.floor_under(exit.bounds.centre())))
    }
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

/// A train at the transition that has a global name. Such a train keeps the place and speed that it had.
fn carried_over(map_world: &MapWorld, back: &Transition) -> Option<DeviceId> {
    let io = map_world.entity_io();
    let near = Bounds::around([back.landmark.as_ref()?.position]).grown(Vec3::splat(NEAR_TRANSITION));
    // Grates and hatches are trains too.
    let goes_far = |poses: &[MoverPose]| {
        Bounds::around(poses.iter().map(|it| it.placement.origin)).size().length() > AT_LANDMARK
    };
    let index = io.devices.iter().zip(&io.facts).position(|(device, facts)| {
        matches!(device.mechanism, Mechanism::Train { .. })
            && facts.poses.iter().any(|pose| near.touches(&Bounds::around([pose.placement.origin])))
            && (EntityRole::of(map_world.entity(&device.label)) == EntityRole::Train
                || goes_far(&facts.poses))
            && !map_world.entity(&device.label).text("globalname").is_empty()
    });
    index.map(|index| DeviceId(index as u32))
}

fn is_aboard(map_world: &MapWorld, train: DeviceId, origin: Vec3) -> bool {
    let (world, start) = (map_world.world(), map_world.entity_io().devices[train.index()].start);
    let below = Vec3::NEG_Z * world.profile.body.standing_height;
    map_world
        .dynamic_states(train, &[start])
        .is_some_and(|(dynamic, states)| world.meets_dynamic(dynamic, states, Hull::POINT, origin, below))
}
