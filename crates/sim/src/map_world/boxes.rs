//! The loose objects that a level lists: those to stand on, followed by those to put on plates.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::EntityRole;
use waysmith_level::{Edit, EditFailure, Lifter, LooseBox, MapConfig, Place};
use waysmith_map::{Bounds, Entity, NameIndex};
use waysmith_physics::Shapes;

use super::MapWorld;
use super::entities::label;
use super::objects::{self, LooseObject, is_loose};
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

/// Climbs are proved over at most this many boxes that players cannot lift.
const MAX_RESTING_STEPS: usize = 256;
/// An object that comes to rest nearer than this to where the map has it keeps that position in the level.
const SETTLING_DISTANCE: f32 = 8.0;

/// One size of box that serves as a step.
pub struct BoxStep {
    pub width: f32,
    pub height: f32,
    /// The indices of the level's boxes of this size.
    pub boxes: Vec<u32>,
    /// For a box that players cannot lift, the space that it fills.
    pub rests_in: Option<Bounds>,
}

impl MapWorld<'_> {
    pub(super) fn find_boxes(&self, config: &MapConfig) -> Vec<LooseBox> {
        let shapes = self.shapes;
        let marks = config.edits.iter().filter_map(|edit| marked(shapes, &self.names, edit.get_ref())?.ok());
        let marks = BTreeMap::from_iter(marks.flatten());
        let (mut boxes, mut weights) = (Vec::new(), Vec::new());
        for object in &self.objects {
            let entity = &shapes.map.entities[object.entity];
            let is_weight = || {
                let mut triggers = self.object_triggers.iter();
                triggers
                    .any(|it| it.weights.contains(&object.entity) || it.occupants.contains(&object.entity))
            };
            match (marks.get(&object.entity), object.space) {
                // A box that the config marks counts as one that can be carried, whatever its mass.
                (Some(Some(size)), _) => {
                    let lifted_by = object.lifted_by.or(Some(Lifter::Hands));
                    boxes.push(LooseBox { lifted_by, ..self.describe_box(object, *size) });
                }
                (None, Some(_)) if !object.is_passable && is_box(shapes, entity) => {
                    boxes.push(self.describe_box(object, shapes.model_bounds(entity).size()));
                }
                (None, Some(space)) if is_weight() => {
                    weights.push(LooseBox { no_step: true, ..self.describe_box(object, space.size()) });
                }
                _ => {}
            }
        }
        boxes.append(&mut weights);
        boxes
    }

    fn describe_box(&self, object: &LooseObject, size: Vec3) -> LooseBox {
        let (shapes, entity) = (self.shapes, &self.shapes.map.entities[object.entity]);
        let mut label = label(shapes, object.entity);
        if let Some(space) = object.space
            && object.placement.origin.distance(entity.origin()) > SETTLING_DISTANCE
        {
            label.position = (space.centre() * 100.0).round() / 100.0;
        }
        let triggers = || self.object_triggers.iter();
        LooseBox {
            label,
            size: (size * 10.0).round() / 10.0,
            mass: (objects::mass(shapes, entity, size) * 10.0).round() / 10.0,
            lifted_by: object.lifted_by,
            assumed_size: shapes.stand_in(entity).is_some()
                || (object.space.is_some() && object.mass.is_none()),
            assumed_mass: objects::stated_mass(shapes, entity).is_none(),
            no_step: false,
            device: object.device,
            frozen: object.thaws,
            starts_in: triggers()
                .filter(|it| it.occupants.contains(&object.entity))
                .map(|it| it.trigger)
                .collect(),
            refused_by: triggers()
                .filter(|it| !it.admitted.contains(&object.entity))
                .map(|it| it.trigger)
                .collect(),
            waypoint: None,
        }
    }

    /// The sizes of box that a player on this map can lift and jump onto, lowest first, and then the boxes that
    /// are steps only where they lie.
    pub(super) fn find_box_steps(&self) -> Vec<BoxStep> {
        let Shapes { map, profile, .. } = self.shapes;
        let mut weapons =
            profile.body.weapons.iter().map(String::as_str).chain(map.entities.iter().map(Entity::class));
        let has_gun = weapons.any(|class| profile.role(class).is_gravity_gun());
        let (mut steps, mut resting) = (Vec::<BoxStep>::new(), Vec::new());
        for (loose, index) in self.boxes.iter().zip(0..).filter(|(loose, _)| !loose.no_step) {
            if !loose.lifted_by.is_some_and(|lifter| lifter == Lifter::Hands || has_gun) {
                resting.extend(self.resting_step(loose, index));
                continue;
            }
            let (width, height) = (loose.size.xy().min_element().round(), loose.size.z.floor());
            match steps.iter_mut().find(|step| (step.width, step.height) == (width, height)) {
                Some(step) => step.boxes.push(index),
                None => steps.push(BoxStep { width, height, boxes: vec![index], rests_in: None }),
            }
        }
        let highest_jump = JumpEnvelope::new(profile, false).rise;
        steps.retain(|step| step.height < highest_jump);
        steps.sort_by_key(|step| std::cmp::Reverse((step.boxes.len(), step.height as u32)));
        steps.truncate(MAX_STEPS);
        steps.sort_by(|a, b| a.height.total_cmp(&b.height));
        steps.extend(resting.into_iter().filter(|step| step.height < highest_jump).take(MAX_RESTING_STEPS));
        steps
    }

    /// The space that the box with this index fills, if it is a step where it lies.
    pub(crate) fn resting_space(&self, index: u32) -> Option<Bounds> {
        self.box_steps.iter().find(|step| step.boxes == [index])?.rests_in
    }

    /// `None` unless the box is always there, stands free, bears a player and is square to the axes.
    fn resting_step(&self, loose: &LooseBox, index: u32) -> Option<BoxStep> {
        let object = self.object(loose.label.entity as usize)?;
        let space = object.space?;
        let is_square = space.size().element_product() <= 1.2 * loose.size.element_product();
        // Other classes are made for multiplayer, and shove players off.
        let bears_players = EntityRole::of(self.entity(&loose.label)) == EntityRole::Physbox;
        (is_square && bears_players && object.device.is_none() && !object.is_stacked).then(|| BoxStep {
            width: space.size().xy().min_element(),
            height: space.size().z,
            boxes: vec![index],
            rests_in: Some(space),
        })
    }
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
    let size = shapes.model_bounds(entity).size();
    shapes.profile.role(entity.class()).is_box()
        && size.cmpge(SMALLEST).all()
        && size.max_element() <= LONGEST_SIDE
        && objects::volume(shapes, entity, size) >= MIN_FULLNESS * size.element_product()
}
