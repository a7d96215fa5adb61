//! A map's level transitions: each landmark, with the exits that name it.

use std::collections::BTreeMap;

use glam::Vec3;
use itertools::Itertools;
use waysmith_game::{ClassTrait, EntityClass, EntityRole, Spawnflag, StartRule};
use waysmith_level::{DeviceId, DeviceInput, DeviceState, EntityRef};
use waysmith_map::{Bounds, Entity};
use waysmith_sim::MapWorld;

use super::map_names;

/// Landmarks and exits that are this near each other are in one place.
pub const SAME_PLACE: f32 = 256.0;
/// The game keeps 16. Bounds the time that a map with thousands takes.
const MAX_TRANSITIONS: usize = 256;
/// Hammer's "To Previous Chapter" flag, or a safe room with no exit, leaves no doubt that players arrive there.
const OUTRIGHT: i32 = 6;

pub struct Exit {
    pub entity: usize,
    pub device: DeviceId,
    pub bounds: Bounds,
    /// Whether walking into it may ever fire it.
    pub is_touched: bool,
    /// Whether a player or an input may ever fire it.
    pub is_live: bool,
}

/// A landmark, and the exits that name it.
pub struct Transition {
    pub landmark: Option<EntityRef>,
    /// Those that are live come first.
    pub exits: Vec<Exit>,
    /// Where the first exit leads.
    pub map: Option<String>,
    /// What its names and flags say: positive if it leads back, and negative if it leads on.
    pub backwardness: i32,
}

fn named_by(map_world: &MapWorld, exit: &Entity, wanted: ClassTrait) -> Vec<usize> {
    let mut named = map_world.names().all(exit.text("landmark"));
    named.retain(|index| EntityClass::of(&map_world.shapes().map.entities[*index]).has_trait(wanted));
    named
}

/// The index of the landmark that the game finds for an exit.
pub fn landmark_of(map_world: &MapWorld, exit: &Entity) -> Option<usize> {
    named_by(map_world, exit, ClassTrait::Landmark).first().copied()
}

/// The indices of the volumes of which a player must touch one, if there are any, for an exit to work.
pub fn transition_volumes(map_world: &MapWorld, exit: &Entity) -> Vec<usize> {
    named_by(map_world, exit, ClassTrait::TransitionVolume)
}

impl Exit {
    fn of(map_world: &MapWorld, entity: usize) -> Option<Self> {
        let io = map_world.entity_io();
        let device = io.device_of(entity)?;
        let is_touched = !io.facts[device.index()].activations.is_empty()
            && io.devices[device.index()].states.contains(&DeviceState::On);
        let is_fired = || io.wires.iter().any(|wire| wire.to == device && wire.input == DeviceInput::Finish);
        Some(Self {
            entity,
            device,
            bounds: map_world.bounds(entity),
            is_touched,
            is_live: is_touched || is_fired(),
        })
    }

    pub fn nearest_point(&self, to: Vec3) -> Vec3 {
        to.max(self.bounds.min).min(self.bounds.max)
    }
}

impl Transition {
    /// The landmark of this name, as a way in that has no exit.
    pub fn at_landmark(map_world: &MapWorld, name: &str) -> Option<Self> {
        let index = landmark_of(map_world, &Entity::default().with("landmark", name))?;
        Some(Self::bare(map_world, index))
    }

    fn bare(map_world: &MapWorld, landmark: usize) -> Self {
        Self {
            landmark: Some(map_world.label(landmark)),
            exits: Vec::new(),
            map: None,
            backwardness: OUTRIGHT,
        }
    }

    pub fn is_live(&self) -> bool {
        self.exits.iter().any(|exit| exit.is_live)
    }

    /// Whether one of its exits is at a goal.
    pub fn is_at(&self, position: Vec3, entity: Option<&EntityRef>) -> bool {
        const AT_EXIT: f32 = 64.0;
        let is_named = |exit: &Exit| entity.is_some_and(|entity| entity.entity as usize == exit.entity);
        self.exits
            .iter()
            .any(|exit| is_named(exit) || exit.nearest_point(position).distance(position) < AT_EXIT)
    }

    /// To its landmark or the nearest of its exits.
    pub fn distance(&self, from: Vec3) -> f32 {
        let exits = self.exits.iter().map(|exit| exit.nearest_point(from));
        let places = exits.chain(self.landmark.as_ref().map(|landmark| landmark.position));
        places.map(|place| place.distance(from)).fold(f32::INFINITY, f32::min)
    }

    pub fn is_beside(&self, other: &Self) -> bool {
        other.landmark.as_ref().is_some_and(|landmark| self.distance(landmark.position) <= SAME_PLACE)
    }

    pub fn describe(&self) -> String {
        match (&self.map, &self.landmark) {
            (None, Some(landmark)) => format!("the landmark `{}`", landmark.name),
            (map, _) => format!("the exit to `{}`", map.as_deref().unwrap_or_default()),
        }
    }
}

pub fn all(map_world: &MapWorld, map_name: &str, rule: StartRule) -> Vec<Transition> {
    let entities = &map_world.shapes().map.entities;
    let indices = entities.iter().positions(|entity| EntityRole::of(entity) == EntityRole::ChangeLevel);
    let mut exits =
        indices.take(MAX_TRANSITIONS).filter_map(|index| Exit::of(map_world, index)).collect_vec();
    // The game ignores an exit to the map itself when it pairs landmarks.
    let is_loop = |exit: &Exit| map_names::is_same(map_name, entities[exit.entity].text("map"));
    let has_other = exits.iter().any(|exit| !is_loop(exit));
    exits.retain(|exit| !is_loop(exit) || (exit.is_live && !has_other));
    exits.sort_by_key(|exit| !exit.is_live);

    // A stub goes with any exit of its landmark, but live exits to two maps are two ways.
    let mut groups: BTreeMap<usize, Vec<Vec<Exit>>> = BTreeMap::new();
    for exit in exits {
        let entity = &entities[exit.entity];
        let ways = groups.entry(landmark_of(map_world, entity).unwrap_or(exit.entity)).or_default();
        let is_its_way = |way: &&mut Vec<Exit>| {
            !exit.is_live || entities[way[0].entity].text("map").eq_ignore_ascii_case(entity.text("map"))
        };
        match ways.iter_mut().find(is_its_way) {
            Some(way) => way.push(exit),
            None => ways.push(vec![exit]),
        }
    }
    let transition = |exits: Vec<Exit>| {
        let first = &entities[exits[0].entity];
        let map = first.text("map");
        let backwardness = map_names::sequence(map_name, map)
            + map_names::in_landmark(map_name, map, first.text("landmark"))
            + map_names::in_exit_name(first.text("targetname"))
            + map_names::in_exit_name(map)
            + if Spawnflag::ToPreviousChapter.is_set(first) { OUTRIGHT } else { 0 };
        let landmark = landmark_of(map_world, first).map(|index| map_world.label(index));
        Transition { landmark, exits, map: Some(map.into()), backwardness }
    };
    let mut all = groups.into_values().flatten().map(transition).collect_vec();
    if rule == StartRule::SafeRoom {
        all.extend(bare_landmarks(map_world, &all));
    }
    all
}

/// A safe room has a landmark and no exit. One that is beside an exit is that exit's, under a wrong name.
fn bare_landmarks(map_world: &MapWorld, known: &[Transition]) -> Vec<Transition> {
    let entities = map_world.shapes().map.entities.iter();
    let landmarks = entities.positions(|entity| EntityClass::of(entity).has_trait(ClassTrait::Landmark));
    let bare = landmarks.take(MAX_TRANSITIONS).map(|index| Transition::bare(map_world, index));
    bare.filter(|bare| !known.iter().any(|transition| transition.is_beside(bare))).collect()
}
