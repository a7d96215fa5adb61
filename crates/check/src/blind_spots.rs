//! The places where the map has something unmodelled, and how far each may have an effect.

use std::collections::BTreeSet;

use glam::{Vec3, Vec3Swizzles};
use waysmith_entity_io::{PlayerFilter, SideEffect, players_admitted};
use waysmith_game::{EntityClass, EntityRole, MovesPlayers, OtherInputs, TouchEffect};
use waysmith_level::{EntityRef, Level, UnmodelledEntity, UnmodelledReason, coordinates};
use waysmith_map::{Bounds, Entity};
use waysmith_navgen::GenerateInput;
use waysmith_physics::solid_props;
use waysmith_sim::MapWorld;

use crate::player_doubts::unfollowed_teleports;
use crate::wording::{entity, quoted};

/// How far from its origin a prop of unknown shape is taken to reach.
pub const PROP_REACH: Vec3 = Vec3::new(160.0, 160.0, 256.0);
/// How far an entity that moves players, or one of a mod's own, is taken to reach.
pub const MOVER_REACH: Vec3 = Vec3::splat(384.0);

#[derive(Clone, Copy, PartialEq)]
pub enum BlindSpotKind {
    /// A solid prop whose model is missing.
    Prop,
    /// A physics prop that players might move and stand on.
    Loose,
    /// It might do anything near where it is.
    Local,
    /// It throws players, who might steer better than the simulated one.
    Push,
    /// It might let players jump higher or further, anywhere.
    Boost,
    /// It might take players anywhere.
    Anywhere,
}

struct BlindSpot {
    sort: BlindSpotKind,
    bounds: Bounds,
    /// A clause that names it, and says what is not known.
    description: String,
}

pub struct BlindSpots {
    spots: Vec<BlindSpot>,
    /// The entities that are sent `SetAnimation`.
    animated: BTreeSet<usize>,
}

/// A clause that names an unmodelled part of the entity I/O.
pub fn describe_unmodelled(level: &Level, unknown: &UnmodelledEntity) -> String {
    let detail =
        if unknown.detail.is_empty() { String::new() } else { format!(" ({})", quoted(&unknown.detail)) };
    let label = &level.devices[unknown.device.index()].label;
    format!("{} is not modelled: {}{detail}", entity(label), unknown.cause.description())
}

/// Where each solid prop stands whose shape is not known, with a clause that says so.
pub fn unknown_props(input: GenerateInput) -> impl Iterator<Item = (Vec3, String)> {
    solid_props(input.map).into_iter().filter(move |prop| !input.models.has(prop)).map(|prop| {
        let origin = prop.placement.origin;
        (origin, format!("the shape of {} at {} is not known", quoted(&prop.model), coordinates(origin)))
    })
}

impl BlindSpots {
    /// `is_reachable` says whether players can reach the floor below a position.
    pub fn find_all(
        input: GenerateInput,
        map_world: &MapWorld,
        level: &Level,
        is_reachable: impl Fn(Vec3) -> bool,
    ) -> Self {
        let map = input.map;
        let spot = |sort, position: Vec3, description| BlindSpot {
            sort,
            bounds: Bounds::around([position]),
            description,
        };
        let mut spots = Vec::from_iter(
            unknown_props(input).map(|(origin, description)| spot(BlindSpotKind::Prop, origin, description)),
        );
        let boxes = BTreeSet::from_iter(level.boxes.iter().map(|loose| loose.label.entity as usize));
        for (index, own) in map.entities.iter().enumerate().filter(|(index, _)| !boxes.contains(index)) {
            if let Some((sort, description)) = kind_of_entity(input, map_world, own) {
                let description = format!("{} {description}", entity(&map_world.label(index)));
                spots.push(BlindSpot { sort, bounds: map_world.bounds(index), description });
            }
        }
        for label in unfollowed_teleports(level).filter(|label| !is_reachable(label.position)) {
            let description =
                format!("{} takes players elsewhere at a time that is not modelled", entity(label));
            spots.push(spot(BlindSpotKind::Anywhere, label.position, description));
        }
        for unknown in &level.unknowns {
            if let Some(sort) = kind_of_unmodelled(map_world, level, unknown) {
                let position = level.devices[unknown.device.index()].label.position;
                spots.push(spot(sort, position, describe_unmodelled(level, unknown)));
            }
        }
        for instance in &level.omissions.missing_instances {
            let description = format!("the instance {} was not found", quoted(&instance.file));
            spots.push(spot(BlindSpotKind::Local, instance.entity.position, description));
        }
        Self { spots, animated: waysmith_entity_io::receivers_of(map, "setanimation") }
    }

    pub fn is_animated(&self, entity: &EntityRef) -> bool {
        self.animated.contains(&(entity.entity as usize))
    }

    /// The words for the first blind spot of a kind whose bounds matter.
    pub fn find(&self, sort: BlindSpotKind, matters: impl Fn(Bounds) -> bool) -> Option<String> {
        self.spots
            .iter()
            .find(|spot| spot.sort == sort && matters(spot.bounds))
            .map(|spot| spot.description.clone())
    }

    /// What might take players past any obstacle.
    pub fn anywhere(&self) -> Option<String> {
        self.find(BlindSpotKind::Anywhere, |_| true)
    }

    /// What might do anything at a position.
    pub fn local(&self, position: Vec3) -> Option<String> {
        self.find(BlindSpotKind::Local, |bounds| is_within(bounds, MOVER_REACH, position))
    }

    /// A prop that might stand at a place.
    pub fn prop_near(&self, position: Vec3) -> Option<String> {
        self.find(BlindSpotKind::Prop, |bounds| is_within(bounds, PROP_REACH, position))
    }

    /// Each prop of unknown shape.
    pub fn props(&self) -> impl Iterator<Item = (Vec3, &str)> {
        self.spots
            .iter()
            .filter(|spot| spot.sort == BlindSpotKind::Prop)
            .map(|spot| (spot.bounds.min, spot.description.as_str()))
    }
}

/// What an unmodelled input, output or script may do besides changing the devices that its outputs lead to.
fn kind_of_unmodelled(
    map_world: &MapWorld,
    level: &Level,
    unknown: &UnmodelledEntity,
) -> Option<BlindSpotKind> {
    let device = unknown.device.index();
    let class = EntityClass::named(&level.devices[device].label.class);
    let is_covered_elsewhere =
        !unknown.affects.is_empty() || class.other_inputs() == OtherInputs::MovePlayers;
    match map_world.entity_io().facts[device].side_effect {
        Some(SideEffect::RedirectsTeleport) => Some(BlindSpotKind::Anywhere),
        _ if is_covered_elsewhere => None,
        Some(SideEffect::RelocatesPlayers) => Some(BlindSpotKind::Anywhere),
        Some(SideEffect::BoostsPlayers) => Some(BlindSpotKind::Boost),
        None => (unknown.cause == UnmodelledReason::Class).then_some(BlindSpotKind::Local),
    }
}

/// What an entity may do to players by its class, and the words for that.
fn kind_of_entity(
    input: GenerateInput,
    map_world: &MapWorld,
    own: &Entity,
) -> Option<(BlindSpotKind, &'static str)> {
    let class = EntityClass::of(own);
    let is_solid = class.is_solid(own, input.profile);
    let pushes = matches!(class.touch, TouchEffect::Push | TouchEffect::Catapult);
    if input.profile.role(own.class()).is_box() && !is_solid {
        Some((BlindSpotKind::Loose, "is loose, and may serve as a step"))
    } else if class.moves_players == Some(MovesPlayers::Nearby)
        || (class.role == EntityRole::Rotator && is_solid)
    {
        Some((BlindSpotKind::Local, "moves players, which is not modelled"))
    } else if pushes && players_admitted(map_world.names(), own) != PlayerFilter::Nobody {
        Some((BlindSpotKind::Push, "throws players, who may steer better than the simulated one"))
    } else if class.moves_players == Some(MovesPlayers::Faster) {
        Some((BlindSpotKind::Boost, "makes players faster, which is not modelled"))
    } else if class.moves_players == Some(MovesPlayers::Anywhere) {
        Some((BlindSpotKind::Anywhere, "takes players elsewhere, which is not modelled"))
    } else {
        None
    }
}

/// Whether a point is within `reach.x` of the bounds horizontally, and `reach.z` vertically.
pub fn is_within(bounds: Bounds, reach: Vec3, point: Vec3) -> bool {
    let offset = point - point.max(bounds.min).min(bounds.max);
    offset.xy().length() <= reach.x && offset.z.abs() <= reach.z
}
