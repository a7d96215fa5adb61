//! A map's collision, joined with its entity I/O.
//!
//! `poses` finds where each device is in each of its states. `layout` makes dynamic entities of the devices
//! that move, and of what they carry, and `device_map` translates between the two kinds of state. `barrier`
//! and `lift` describe the movers that block or carry players. `objects` finds where loose physics objects
//! come to rest, `plates` which triggers they set off, and `boxes` those that the level lists.

mod barrier;
mod bodies;
mod boxes;
mod device_map;
mod entities;
mod error;
mod hazards;
mod layout;
mod lift;
mod modifier_sources;
mod objects;
mod plates;
mod poses;
mod wired_effects;

pub use barrier::{Barrier, Outline};
pub use bodies::{BodyPose, EntityBody, Solidity};
pub use boxes::BoxStep;
use device_map::DeviceMap;
pub(crate) use device_map::breaks_to_weapons;
pub use device_map::team_state;
use entities::{label, read_entity_io};
pub use error::WorldError;
pub use hazards::Hazard;
use layout::Movers;
pub use lift::{Lift, LiftTrip};
pub use modifier_sources::{ModifierSource, ModifierSources, Occasion};
pub use objects::LooseObject;
pub use plates::ObjectTrigger;
use waysmith_entity_io::{EntityIo, MapEntry};
use waysmith_game::Profile;
use waysmith_level::{
    DeviceId, DeviceState, Edit, EditFailure, EntityRef, LooseBox, MapConfig, Need, PlayerSize,
};
use waysmith_map::{Bounds, Entity, NameIndex};
use waysmith_physics::{Appearance, DynamicId, DynamicLayout, Shapes, StateAssignment, StateSet, World};
pub(crate) use wired_effects::LONGEST_WIRED_DELAY;

/// A map that is ready for moves to be proved or simulated in it.
pub struct MapWorld<'a> {
    world: World,
    shapes: Shapes<'a>,
    names: NameIndex<'a>,
    entity_io: EntityIo,
    devices: DeviceMap,
    barriers: Vec<Barrier>,
    lifts: Vec<Lift>,
    layout: DynamicLayout,
    objects: Vec<LooseObject>,
    object_triggers: Vec<ObjectTrigger>,
    boxes: Vec<LooseBox>,
    box_steps: Vec<BoxStep>,
}

/// The size of the players of a game.
pub fn player_size(profile: &Profile) -> PlayerSize {
    let waysmith_game::Body { width, standing_height, crouched_height, .. } = profile.body;
    PlayerSize { width, standing_height, crouched_height }
}

impl<'a> MapWorld<'a> {
    /// Analyses the map's entity I/O and builds its collision.
    pub fn new(shapes: Shapes<'a>, entry: MapEntry) -> Result<Self, WorldError> {
        let names = NameIndex::new(&shapes.map.entities);
        let entity_io = read_entity_io(shapes, entry)?;
        let Movers { layout, devices, barriers, lifts } = layout::build(shapes, &names, &entity_io)?;
        let mut map_world = Self {
            world: World::new(shapes, &layout),
            shapes,
            names,
            entity_io,
            devices,
            barriers,
            lifts,
            layout,
            objects: Vec::new(),
            object_triggers: Vec::new(),
            boxes: Vec::new(),
            box_steps: Vec::new(),
        };
        map_world.objects = map_world.find_objects();
        map_world.object_triggers = map_world.find_object_triggers();
        map_world.list_boxes(&MapConfig::default());
        Ok(map_world)
    }

    /// Applies the config's edits about which objects are boxes.
    pub fn mark_boxes(&mut self, config: &MapConfig) {
        if !config.edits.is_empty() {
            self.list_boxes(config);
        }
    }

    fn list_boxes(&mut self, config: &MapConfig) {
        self.boxes = self.find_boxes(config);
        self.box_steps = self.find_box_steps();
    }

    /// What an edit says about which objects are boxes. `None` for an edit of another kind.
    pub fn box_marks(&self, edit: &Edit) -> Option<Result<Vec<boxes::BoxMark>, EditFailure>> {
        boxes::marked(self.shapes, &self.names, edit)
    }

    /// Makes regions deadly, so that no move is proved through them. This rebuilds the collision.
    pub fn forbid(&mut self, regions: Vec<Bounds>) {
        self.layout.forbidden = regions;
        self.world = World::new(self.shapes, &self.layout);
    }

    /// The collision, with whatever only obstructs out of the way, and all else as at the start.
    #[inline]
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The map, its models and the game's profile.
    pub fn shapes(&self) -> Shapes<'a> {
        self.shapes
    }

    pub fn names(&self) -> &NameIndex<'a> {
        &self.names
    }

    /// The world for a player who has the gravity, speed and keys that the map gives at its start.
    pub fn world_at_start(&self) -> World {
        let at_start = self.modifier_sources().outcomes_at_start();
        self.world().with_modifiers(at_start.first().copied().unwrap_or_default().of_movement())
    }

    pub fn entity_io(&self) -> &EntityIo {
        &self.entity_io
    }

    pub fn objects(&self) -> &[LooseObject] {
        &self.objects
    }

    /// The loose object that the entity with this index is.
    pub fn object(&self, entity: usize) -> Option<&LooseObject> {
        self.objects
            .binary_search_by_key(&entity, |object| object.entity)
            .ok()
            .map(|index| &self.objects[index])
    }

    pub fn object_triggers(&self) -> &[ObjectTrigger] {
        &self.object_triggers
    }

    pub fn boxes(&self) -> &[LooseBox] {
        &self.boxes
    }

    /// The sizes of box that a player on this map can lift and jump onto, lowest first, and then the boxes that
    /// are steps only where they lie.
    pub fn box_steps(&self) -> &[BoxStep] {
        &self.box_steps
    }

    pub fn lifts(&self) -> &[Lift] {
        &self.lifts
    }

    pub fn barriers(&self) -> &[Barrier] {
        &self.barriers
    }

    /// Each place where the entity with this index can be, with the states that put it there.
    pub fn appearances(&self, entity: usize) -> Vec<Appearance> {
        self.layout.appearances_of(entity, &self.shapes.map.entities[entity])
    }

    /// The dynamic entity of a device, if the device ever moves, appears or disappears.
    pub fn dynamic_of(&self, device: DeviceId) -> Option<DynamicId> {
        self.devices.dynamic_of(device)
    }

    /// Translates states of a device into states of its dynamic entity, if it has one.
    pub fn dynamic_states(&self, device: DeviceId, states: &[DeviceState]) -> Option<(DynamicId, StateSet)> {
        self.devices.dynamic_states(device, states)
    }

    /// Translates states of a dynamic entity into states of its device.
    pub fn device_states(&self, dynamic: DynamicId, states: StateSet) -> Vec<DeviceState> {
        self.devices.device_states(dynamic, states)
    }

    /// Translates the states that a move depends on into the terms of the level file.
    pub fn needs(&self, states: &StateAssignment) -> Vec<Need> {
        self.devices.needs(&self.entity_io, states)
    }

    /// The size of the game's players.
    pub fn player(&self) -> PlayerSize {
        player_size(&self.world.profile)
    }

    /// How a level refers to the entity with this index.
    pub fn label(&self, entity: usize) -> EntityRef {
        label(self.shapes, entity)
    }

    /// The bounds of an entity where the map file has it, or its origin if it has no shape.
    pub fn bounds(&self, entity: usize) -> Bounds {
        let entity = &self.shapes.map.entities[entity];
        let solids = self.shapes.solids(entity, entity.placement());
        if solids.is_empty() { Bounds::around([entity.origin()]) } else { Bounds::of_solids(&solids) }
    }

    pub fn entity(&self, label: &EntityRef) -> &'a Entity {
        &self.shapes.map.entities[label.entity as usize]
    }
}
