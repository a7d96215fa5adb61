//! What may finish a map, in the order in which it is taken for the goal.

use std::cell::LazyCell;
use std::cmp::Reverse;

use glam::Vec3;
use waysmith_entity_io::FirstCauses;
use waysmith_game::{EntityRole, StartRule};
use waysmith_level::{DeviceId, EntityRef, Goal, Mechanism};
use waysmith_sim::{GroundProbe, MapWorld};

use super::map_names;
use super::transitions::{Exit, Transition, transition_volumes};
use crate::anchors::free_position_near;

/// Bounds the time that a map with thousands takes.
const MAX_ENDINGS: usize = 64;

/// In the order of preference. A map with an exit or a finale has other endings only for failure, or for a demo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EndingKind {
    Exit,
    Finale,
    /// A console command, or an entity that ends the game.
    Command,
}

#[derive(Clone, Debug)]
pub struct Ending {
    pub kind: EndingKind,
    pub device: DeviceId,
    /// The exit. For an ending that has no place, the trigger or button that sets it off.
    pub label: EntityRef,
    /// The map that it leads to.
    pub map: Option<String>,
    /// Whether a player or an input may ever fire it.
    pub is_live: bool,
    /// Whether its map has another transition to this one, so that players come back for the other exits.
    pub is_round_trip: bool,
    /// Whether it looks forgotten: it has no landmark, or lies outside the map.
    pub is_leftover: bool,
    /// As [`Transition::backwardness`].
    backwardness: i32,
}

impl Ending {
    pub fn goal(&self) -> Goal {
        let entity = Some(self.label.clone());
        Goal { position: self.label.position, entity, device: Some(self.device), waypoint: None }
    }

    /// Whether both lead to one map, or end the game in one way.
    pub fn is_as_good_as(&self, other: &Self) -> bool {
        match (&self.map, &other.map) {
            (Some(own), Some(other)) => own.eq_ignore_ascii_case(other),
            _ => self.device == other.device,
        }
    }
}

/// The finales, and whatever ends the game without a level transition.
pub fn without_transition(map_world: &MapWorld, map_name: &str, rule: StartRule) -> Vec<Ending> {
    let (io, shapes) = (map_world.entity_io(), map_world.shapes());
    let exits = io.devices.iter().zip(0..).filter(|(device, _)| device.mechanism == Mechanism::Exit);
    let causes = LazyCell::new(|| FirstCauses::new(shapes.map, map_world.names()));
    let mut endings = Vec::new();
    for (device, id) in exits {
        let (id, entity) = (DeviceId(id), map_world.entity(&device.label));
        let (role, facts) = (EntityRole::of(entity), &io.facts[id.index()]);
        let has_place = !facts.activations.is_empty();
        // Where players come and go, what ends the match is no goal.
        let ends_match =
            !shapes.profile.teams.is_empty() || (rule == StartRule::AnySpawn && facts.ending.is_some());
        if role == EntityRole::ChangeLevel || (ends_match && !has_place) || endings.len() == MAX_ENDINGS {
            continue;
        }
        let map = facts.ending.as_ref().and_then(|ending| ending.map.clone());
        // Loading the map again is a way to lose.
        if map.as_ref().is_some_and(|map| map_names::is_same(map_name, map)) {
            continue;
        }
        let cause = if has_place { None } else { causes.of(io, id) };
        endings.push(Ending {
            kind: if role == EntityRole::Finale { EndingKind::Finale } else { EndingKind::Command },
            device: id,
            label: cause.map_or_else(|| device.label.clone(), |cause| map_world.label(cause)),
            map,
            is_live: has_place || io.wires.iter().any(|wire| wire.to == id),
            is_round_trip: false,
            is_leftover: false,
            backwardness: 0,
        });
    }
    endings
}

/// Among equals the farthest from the start comes first, since leftovers and side rooms lie along the way.
pub fn ranked(map_world: &MapWorld, onward: &[Transition], others: Vec<Ending>, start: Vec3) -> Vec<Ending> {
    let mut endings = others;
    for transition in onward {
        let is_way_round = |other: &Transition| {
            transition.landmark.is_some()
                && other.landmark.is_some()
                && other.map == transition.map
                && other.is_live()
                && !other.is_beside(transition)
        };
        endings.extend(transition.exits.iter().map(|exit| Ending {
            kind: EndingKind::Exit,
            device: exit.device,
            label: map_world.label(exit.entity),
            map: Some(map_world.shapes().map.entities[exit.entity].text("map").into()),
            is_live: exit.is_live,
            is_round_trip: onward.iter().any(is_way_round),
            is_leftover: transition.landmark.is_none()
                || is_outside(map_world, exit)
                || misses_its_volumes(map_world, exit),
            backwardness: transition.backwardness,
        }));
    }
    endings.sort_by_key(|it| {
        let distance = Reverse(it.label.position.distance(start).to_bits());
        // Of a round trip, players leave by the exit that seems least to lead back.
        let round_trip = if it.is_round_trip { it.backwardness } else { i32::MAX };
        (
            !it.is_live && it.backwardness > 0,
            it.kind,
            !it.is_live,
            it.is_leftover,
            round_trip,
            it.map.is_none(),
            distance,
        )
    });
    endings
}

/// Whether an exit that must be walked into is far from all its transition volumes.
fn misses_its_volumes(map_world: &MapWorld, exit: &Exit) -> bool {
    let volumes = transition_volumes(map_world, &map_world.shapes().map.entities[exit.entity]);
    let near = exit.bounds.grown(Vec3::splat(map_world.player().standing_height));
    exit.is_touched && !volumes.is_empty() && volumes.iter().all(|it| !map_world.bounds(*it).touches(&near))
}

/// Whether an exit that must be walked into lies in the void.
fn is_outside(map_world: &MapWorld, exit: &Exit) -> bool {
    let world = map_world.world();
    let feet =
        free_position_near(world, GroundProbe::new(world).crouched, exit.bounds.centre(), f32::INFINITY);
    exit.is_touched && feet.is_some_and(|feet| world.is_outside(feet))
}
