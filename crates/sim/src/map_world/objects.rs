//! The loose physics objects of a map: where each comes to rest, and what can move it.

use std::collections::BTreeSet;

use glam::Vec3;
use waysmith_entity_io::{EntityIo, receivers_of};
use waysmith_game::{ClassTrait, EntityClass, Hull, Spawnflag};
use waysmith_level::{DeviceId, DeviceState, Lifter};
use waysmith_map::{Bounds, Contents, Entity, METRES_PER_UNIT, Placement, Solid};
use waysmith_physics::{BaseStates, Collider, Shapes, World};

use super::MapWorld;
use crate::ground_probe::DEEPEST_FALL;

/// The size that is assumed for a hand-held model that was not found.
const HAND_HELD_SIZE: f32 = 8.0;
/// Objects are often placed a little into the floor or a wall.
const SKIN: f32 = 1.0;

/// A physics object that is not frozen for good, and that the map has or can spawn.
pub struct LooseObject {
    /// Its index in the map.
    pub entity: usize,
    /// The device that is on while it is there, unless it always is.
    pub device: Option<DeviceId>,
    /// It is a wall instead while that device is on, until an input thaws it.
    pub thaws: bool,
    /// Where it comes to rest.
    pub placement: Placement,
    /// Its bounds there. `None` if its shape is not known.
    pub space: Option<Bounds>,
    /// How far it falls to get there.
    pub fall: f32,
    /// In kilograms, if that can be told or estimated.
    pub mass: Option<f32>,
    /// It is frozen until something strikes it, may be frozen by an input, or hangs on a parent or a constraint.
    pub is_held_fast: bool,
    /// Physics leaves it where it is until something touches it.
    pub is_asleep: bool,
    /// Players walk through it.
    pub is_passable: bool,
    /// It lies on or under another.
    pub is_stacked: bool,
    pub lifted_by: Option<Lifter>,
}

pub fn is_loose(shapes: Shapes, entity: &Entity) -> bool {
    (EntityClass::of(entity).is_physical() || shapes.profile.role(entity.class()).is_box())
        && !entity.text("model").is_empty()
        && !shapes.is_obstacle(entity)
}

/// Whether players walk through a loose object.
fn is_passable(entity: &Entity) -> bool {
    has_flag(entity, Spawnflag::Debris)
        || has_flag(entity, Spawnflag::NoCollisions)
        || entity.number("notsolid") != 0.0
        || entity.number("physicsmode") > 1.0
}

fn has_flag(entity: &Entity, flag: Spawnflag) -> bool {
    EntityClass::loose_object(entity).has_flag(entity, flag)
}

impl MapWorld<'_> {
    /// In the order of their entities.
    pub(super) fn find_objects(&self) -> Vec<LooseObject> {
        let (shapes, entities) = (self.shapes, &self.shapes.map.entities);
        let attached = BTreeSet::from_iter(
            entities.iter().flat_map(|it| ["attach1", "attach2"].map(|key| it.text(key))),
        );
        let constrained = BTreeSet::from_iter(attached.into_iter().flat_map(|name| self.names.all(name)));
        let [thawed, refrozen, killed, broken] =
            ["enablemotion", "disablemotion", "kill", "break"].map(|input| receivers_of(shapes.map, input));
        // Its device does not tell a thaw from any other end of the wall.
        let may_vanish = |index: usize| {
            let io = &self.entity_io;
            let is_frail = |id: DeviceId| {
                io.devices[id.index()].templated || !io.facts[id.index()].activations.is_empty()
            };
            killed.contains(&index) || broken.contains(&index) || io.device_of(index).is_some_and(is_frail)
        };
        let mut objects = Vec::new();
        for (index, entity) in entities.iter().enumerate() {
            let thaws = thawed.contains(&index)
                && EntityClass::of(entity).is_physical()
                && shapes.is_obstacle(entity);
            if thaws || is_loose(shapes, entity) {
                let is_tied = constrained.contains(&index)
                    || refrozen.contains(&index)
                    || self.names.parent_of(entity).is_some()
                    || (thaws && may_vanish(index));
                objects.extend(LooseObject::at_spawn(shapes, &self.entity_io, index, thaws, is_tied));
            }
        }
        let spaces = objects.iter().filter_map(|object| object.space);
        let others = Collider::new(spaces.map(|space| Solid::cuboid(space, Contents::SOLID)));
        let start = self.world.based_on(BaseStates::Start);
        for object in &mut objects {
            let own = object
                .device
                .filter(|_| object.thaws)
                .and_then(|id| self.dynamic_states(id, &[DeviceState::Gone]));
            let without_it = own.and_then(|(dynamic, states)| start.with(dynamic, states));
            object.settle(without_it.as_ref().unwrap_or(&start), &others);
        }
        objects
    }
}

impl LooseObject {
    fn at_spawn(shapes: Shapes, io: &EntityIo, index: usize, thaws: bool, is_tied: bool) -> Option<Self> {
        let entity = &shapes.map.entities[index];
        let states = |id: DeviceId| &io.devices[id.index()].states;
        let device = io.device_of(index).filter(|id| states(*id).contains(&DeviceState::Gone));
        if device.is_some_and(|id| states(id).len() == 1 && !thaws) || (thaws && device.is_none()) {
            return None;
        }
        let pose = device.and_then(|id| io.facts[id.index()].poses.first());
        let placement = pose.map_or(entity.placement(), |pose| pose.placement);
        let solids = shapes.solids(entity, placement);
        let is_hand_held = solids.is_empty() && shapes.profile.stock.is_hand_held(entity.text("model"));
        let space = if is_hand_held {
            Some(Bounds::around([placement.origin]).grown(Vec3::splat(HAND_HELD_SIZE / 2.0)))
        } else {
            (!solids.is_empty()).then(|| Bounds::of_solids(&solids))
        };
        let size = shapes.model_bounds(entity).size();
        let mass = (!solids.is_empty()).then(|| mass(shapes, entity, size));
        let is_frozen = (has_flag(entity, Spawnflag::MotionDisabled) && !thaws)
            || ["damagetoenablemotion", "forcetoenablemotion"].iter().any(|key| entity.number(key) > 0.0);
        let lifted_by = match mass {
            _ if is_tied => None,
            _ if EntityClass::of(entity).has_trait(ClassTrait::Pushed) => Some(Lifter::Hands),
            Some(mass) => lifter(shapes, entity, mass, size, is_frozen),
            None if is_hand_held && entity.number("massscale") <= 1.0 => {
                lifter(shapes, entity, 1.0, Vec3::ONE, is_frozen)
            }
            None => None,
        };
        Some(Self {
            entity: index,
            device,
            thaws,
            placement,
            space,
            fall: 0.0,
            mass,
            is_held_fast: is_frozen || is_tied,
            is_asleep: has_flag(entity, Spawnflag::StartsAsleep) && !thaws,
            is_passable: is_passable(entity),
            is_stacked: false,
            lifted_by,
        })
    }

    /// Drops it straight down. `others` has the bounds of all objects.
    fn settle(&mut self, world: &World, others: &Collider) {
        let Some(space) = self.space else { return };
        let slice = Hull { half: (space.size() / 2.0 - SKIN).max(Vec3::splat(0.25)).with_z(0.25) };
        let (top, underside) = (space.centre().with_z(space.max.z), space.centre().with_z(space.min.z));
        let meets_other = |from: Vec3, height: f32| {
            let trace = others.sweep(slice, from, Vec3::Z * height, Contents::SOLID);
            trace.hit() || trace.started_solid
        };
        // Player clips do not stop it.
        let floor =
            world.trace(slice, underside + Vec3::Z * SKIN, Vec3::NEG_Z * DEEPEST_FALL, Contents::BLOCKS_USE);
        let fall = if floor.started_solid { 0.0 } else { (underside.z - floor.end.z).max(0.0) };
        let is_on_another = meets_other(underside - Vec3::Z * SKIN, -fall);
        self.is_stacked = is_on_another || meets_other(top + Vec3::Z * SKIN, 4.0 * SKIN);
        if !is_on_another && !self.is_held_fast && !self.is_asleep {
            self.fall = fall;
            self.placement.origin.z -= fall;
            self.space = Some(Bounds { min: space.min - Vec3::Z * fall, max: space.max - Vec3::Z * fall });
        }
    }
}

/// An object without a model is taken to fill its bounds.
pub fn volume(shapes: Shapes, entity: &Entity, size: Vec3) -> f32 {
    match shapes.prop(entity).map(|prop| (shapes.models.pieces(&prop), prop.placement.scale)) {
        Some((Some(pieces), scale)) => pieces.iter().map(|piece| piece.volume() * scale.powi(3)).sum(),
        None if entity.brush_model().is_some() => {
            shapes.map.brushes_of(entity).iter().map(|brush| brush.polyhedron().volume()).sum()
        }
        _ => size.element_product(),
    }
}

/// The mass that its model or the compiled map gives it.
pub fn stated_mass(shapes: Shapes, entity: &Entity) -> Option<f32> {
    match shapes.prop(entity) {
        Some(prop) => shapes.models.mass(&prop),
        None => entity.brush_model().and_then(|model| shapes.map.masses.get(&model).copied()),
    }
}

pub fn mass(shapes: Shapes, entity: &Entity, size: Vec3) -> f32 {
    let known = stated_mass(shapes, entity).or(shapes.stand_in(entity).and_then(|stock| stock.mass));
    let by_density = || density(shapes, entity) * volume(shapes, entity, size) * METRES_PER_UNIT.powi(3);
    let scale = Some(entity.number("massscale")).filter(|scale| *scale > 0.0).unwrap_or(1.0);
    (known.unwrap_or_else(by_density) * scale).min(1e9)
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

/// The least that it takes to lift an object.
fn lifter(shapes: Shapes, entity: &Entity, mass: f32, size: Vec3, is_frozen: bool) -> Option<Lifter> {
    let lifting = &shapes.profile.lifting;
    let has = |flag| has_flag(entity, flag);
    let by_hand = mass <= lifting.hand_mass && size.max_element() <= lifting.hand_size && !is_frozen;
    let by_gun = mass <= lifting.gun_mass && (!is_frozen || has(Spawnflag::EnableMotionOnGravityGun));
    if mass <= 0.0 || has(Spawnflag::PreventPickup) {
        None
    } else if by_hand && !has(Spawnflag::IgnoreUse) {
        Some(Lifter::Hands)
    } else {
        (by_gun && !has(Spawnflag::GravityGunNeverPicksUp)).then_some(Lifter::GravityGun)
    }
}
