//! The loose objects that a player can stand on, and what lifts them.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::{ClassFamily, EntityClass, Spawnflag};
use waysmith_level::{Edit, EditFailure, Lifter, LooseBox, MapConfig, Place};
use waysmith_map::{Entity, METRES_PER_UNIT, NameIndex};
use waysmith_physics::Shapes;

use super::entities::label;
use crate::jump_envelope::JumpEnvelope;

/// Anything smaller rolls or tips under a player.
const SMALLEST: Vec3 = Vec3::new(20.0, 20.0, 12.0);
const LONGEST_SIDE: f32 = 128.0;
/// The share of its own bounding box that a box fills. A barrel does, and a chair does not.
const MIN_FULLNESS: f32 = 0.6;
/// Climbs are proved with at most this many sizes of box, the most frequent ones.
const MAX_STEPS: usize = 6;

/// How far the middle of an object may be from the position that an edit gives for it.
const MARK_REACH: f32 = 64.0;

/// One size of box that serves as a step.
pub struct BoxStep {
    pub width: f32,
    pub height: f32,
    /// The indices of the level's boxes of this size.
    pub boxes: Vec<u32>,
}

pub fn find(shapes: Shapes, names: &NameIndex, config: &MapConfig) -> Vec<LooseBox> {
    let marks = config.edits.iter().filter_map(|edit| marked(shapes, names, edit.get_ref())?.ok());
    let marks = BTreeMap::from_iter(marks.flatten());
    let of_entity = |(index, entity): (usize, &Entity)| match marks.get(&index) {
        Some(size) => size.map(|size| describe(shapes, index, size, true)),
        None => {
            is_box(shapes, entity).then(|| describe(shapes, index, shapes.model_bounds(entity).size(), false))
        }
    };
    shapes.map.entities.iter().enumerate().filter_map(of_entity).collect()
}

pub fn is_loose(shapes: Shapes, entity: &Entity) -> bool {
    let is_physical =
        matches!(EntityClass::of(entity).family, ClassFamily::PhysicsProp | ClassFamily::PhysicsBrush);
    (is_physical || shapes.profile.role(entity.class()).is_box())
        && !entity.text("model").is_empty()
        && !shapes.is_obstacle(entity)
}

/// An entity's index, with its size if it is to be a box, or `None` if it is not to be one.
pub type BoxMark = (usize, Option<Vec3>);

/// What an edit says about which objects are boxes. `None` for an edit of another kind.
pub fn marked(shapes: Shapes, names: &NameIndex, edit: &Edit) -> Option<Result<Vec<BoxMark>, EditFailure>> {
    let (at, given) = match edit {
        Edit::Box { at, size } => (at, Some(size.map(Vec3::from))),
        Edit::NoBox { at } => (at, None),
        _ => return None,
    };
    let entities = &shapes.map.entities;
    let is_loose = |index: &usize| is_loose(shapes, &entities[*index]);
    let objects = match at {
        Place::Name(name) if names.all_for_user_name(name).is_empty() => {
            return Some(Err(EditFailure::NoEntity));
        }
        Place::Name(name) => Vec::from_iter(names.all_for_user_name(name).into_iter().filter(is_loose)),
        Place::Position(position) => {
            let loose = (0..entities.len()).filter(is_loose);
            let near = loose.map(|index| (label(shapes, index).position.distance(*position), index));
            let nearest =
                near.filter(|(distance, _)| *distance <= MARK_REACH).min_by(|a, b| a.0.total_cmp(&b.0));
            Vec::from_iter(nearest.map(|(_, index)| index))
        }
    };
    let mark = |index: usize| {
        let size = given.map(|given| given.unwrap_or_else(|| shapes.model_bounds(&entities[index]).size()));
        if size == Some(Vec3::ZERO) { Err(EditFailure::NoShape) } else { Ok((index, size)) }
    };
    Some(if objects.is_empty() {
        Err(EditFailure::NoObject)
    } else {
        objects.into_iter().map(mark).collect()
    })
}

fn is_box(shapes: Shapes, entity: &Entity) -> bool {
    if !shapes.profile.role(entity.class()).is_box() || shapes.is_obstacle(entity) {
        return false;
    }
    let size = shapes.model_bounds(entity).size();
    let has = |flag| EntityClass::loose_object(entity).has_flag(entity, flag);
    let is_passable = has(Spawnflag::Debris)
        || has(Spawnflag::NoCollisions)
        || entity.number("notsolid") != 0.0
        || entity.number("physicsmode") > 1.0;
    !is_passable
        && size.cmpge(SMALLEST).all()
        && size.max_element() <= LONGEST_SIDE
        && volume(shapes, entity, size) >= MIN_FULLNESS * size.element_product()
}

/// An object without a model is taken to fill its bounds.
fn volume(shapes: Shapes, entity: &Entity, size: Vec3) -> f32 {
    match shapes.prop(entity).map(|prop| (shapes.models.pieces(&prop), prop.placement.scale)) {
        Some((Some(pieces), scale)) => pieces.iter().map(|piece| piece.volume() * scale.powi(3)).sum(),
        None if entity.brush_model().is_some() => {
            shapes.map.brushes_of(entity).iter().map(|brush| brush.polyhedron().volume()).sum()
        }
        _ => size.element_product(),
    }
}

/// A box that the config marks counts as one that can be carried, whatever its mass.
fn describe(shapes: Shapes, index: usize, size: Vec3, is_marked: bool) -> LooseBox {
    let entity = &shapes.map.entities[index];
    let stand_in = shapes.stand_in(entity);
    let volume = volume(shapes, entity, size);
    let stated = match shapes.prop(entity) {
        Some(prop) => shapes.models.mass(&prop),
        None => entity.brush_model().and_then(|model| shapes.map.masses.get(&model).copied()),
    };
    let by_density = || density(shapes, entity) * volume * METRES_PER_UNIT.powi(3);
    let scale = Some(entity.number("massscale")).filter(|scale| *scale > 0.0).unwrap_or(1.0);
    let mass = (stated.or(stand_in.and_then(|stock| stock.mass)).unwrap_or_else(by_density) * scale).min(1e9);

    let lifting = &shapes.profile.lifting;
    let has = |flag| EntityClass::loose_object(entity).has_flag(entity, flag);
    let is_frozen = has(Spawnflag::MotionDisabled);
    let by_hand = mass <= lifting.hand_mass && size.max_element() <= lifting.hand_size && !is_frozen;
    let by_gun = mass <= lifting.gun_mass && (!is_frozen || has(Spawnflag::EnableMotionOnGravityGun));
    let lifters = [
        (Lifter::Hands, by_hand, Spawnflag::IgnoreUse),
        (Lifter::GravityGun, by_gun, Spawnflag::GravityGunNeverPicksUp),
    ];
    let can_be_lifted = mass > 0.0 && !has(Spawnflag::PreventPickup);
    let lifted_by = lifters.into_iter().find(|(_, lifts, refusal)| *lifts && can_be_lifted && !has(*refusal));
    LooseBox {
        label: label(shapes, index),
        size: (size * 10.0).round() / 10.0,
        mass: (mass * 10.0).round() / 10.0,
        lifted_by: lifted_by.map(|(lifter, ..)| lifter).or(is_marked.then_some(Lifter::Hands)),
        assumed_size: stand_in.is_some(),
        assumed_mass: stated.is_none(),
        waypoint: None,
    }
}

/// The density of the material that the entity breaks as.
fn density(shapes: Shapes, entity: &Entity) -> f32 {
    let material = match entity.number("material") as i32 {
        1 => "wood",
        2 => "metal",
        4 | 8 => "concrete",
        _ => "default",
    };
    let densities = &shapes.profile.stock.densities;
    densities.get(material).or(densities.get("default")).copied().unwrap_or(0.0)
}

/// The sizes of box that a player on this map can lift and jump onto, lowest first.
pub fn steps(shapes: Shapes, boxes: &[LooseBox]) -> Vec<BoxStep> {
    let Shapes { map, profile, .. } = shapes;
    let mut weapons =
        profile.body.weapons.iter().map(String::as_str).chain(map.entities.iter().map(Entity::class));
    let has_gun = weapons.any(|class| profile.role(class).is_gravity_gun());
    let can_be_lifted =
        |loose: &LooseBox| loose.lifted_by.is_some_and(|lifter| lifter == Lifter::Hands || has_gun);
    let mut steps: Vec<BoxStep> = Vec::new();
    for (loose, index) in boxes.iter().zip(0..).filter(|(loose, _)| can_be_lifted(loose)) {
        let (width, height) = (loose.size.xy().min_element().round(), loose.size.z.floor());
        match steps.iter_mut().find(|step| (step.width, step.height) == (width, height)) {
            Some(step) => step.boxes.push(index),
            None => steps.push(BoxStep { width, height, boxes: vec![index] }),
        }
    }
    let highest_jump = JumpEnvelope::new(profile, false).rise;
    steps.retain(|step| step.height < highest_jump);
    steps.sort_by_key(|step| std::cmp::Reverse((step.boxes.len(), step.height as u32)));
    steps.truncate(MAX_STEPS);
    steps.sort_by(|a, b| a.height.total_cmp(&b.height));
    steps
}
