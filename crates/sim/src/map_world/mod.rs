//! A map as its players meet it: the wiring, and the world with everything that the wiring moves.

mod arrange;
mod bodies;
mod boxes;
mod dynamics;
mod error;
mod io_context;
mod lift;
mod outline;

pub use bodies::{BodyPose, EntityBody, Solidity};
pub use boxes::BoxStep;
use dynamics::Dynamics;
pub use dynamics::{Barrier, team_state};
pub use error::WorldError;
use io_context::{label, with_context};
pub use lift::{Lift, LiftTrip};
pub use outline::Outline;
use waysmith_entity_io::EntityIo;
use waysmith_game::Profile;
use waysmith_level::{
    DeviceId, DeviceState, Edit, EditFailure, EntityRef, LooseBox, MapConfig, Need, PlayerSize,
};
use waysmith_map::{Bounds, Entity, Names};
use waysmith_physics::{Appearance, DynamicId, DynamicLayout, Shapes, StateAssignment, StateSet, World};

/// What a level's links are proved in.
pub struct MapWorld<'a> {
    /// The collision, with every gate in its usual states.
    world: World,
    shapes: Shapes<'a>,
    /// The map's entities by name.
    names: Names<'a>,
    wiring: EntityIo,
    dynamics: Dynamics,
    arrangement: DynamicLayout,
    boxes: Vec<LooseBox>,
    /// The sizes of box that a player of this level can lift.
    steps: Vec<BoxStep>,
}

/// That of a profile's players.
pub fn player_size(profile: &Profile) -> PlayerSize {
    let waysmith_game::Body { width, standing_height, crouched_height, .. } = profile.body;
    PlayerSize { width, standing_height, crouched_height }
}

impl<'a> MapWorld<'a> {
    /// Follows the map's wiring, and builds its collision.
    pub fn new(shapes: Shapes<'a>, config: &MapConfig) -> Result<Self, WorldError> {
        let mut field = Self::unedited(shapes)?;
        field.mark_boxes(config);
        Ok(field)
    }

    /// The same without the author's marks on boxes.
    pub fn unedited(shapes: Shapes<'a>) -> Result<Self, WorldError> {
        let names = Names::new(&shapes.map.entities);
        let wiring = with_context(shapes, |context| EntityIo::of(shapes.map, context))?;
        let (dynamics, arrangement) = arrange::arrange(shapes, &names, &wiring)?;
        let boxes = boxes::find(shapes, &names, &MapConfig::default());
        let steps = boxes::steps(shapes, &boxes);
        Ok(Self {
            world: World::new(shapes, &arrangement),
            shapes,
            names,
            wiring,
            dynamics,
            arrangement,
            boxes,
            steps,
        })
    }

    pub fn mark_boxes(&mut self, author: &MapConfig) {
        if !author.edits.is_empty() {
            self.boxes = boxes::find(self.shapes, &self.names, author);
            self.steps = boxes::steps(self.shapes, &self.boxes);
        }
    }

    /// What an edit says about which objects are boxes. `None` for an edit of another kind.
    pub fn box_marks(&self, edit: &Edit) -> Option<Result<Vec<boxes::Mark>, EditFailure>> {
        boxes::marked(self.shapes, &self.names, edit)
    }

    /// Makes regions deadly, so that no move is proved through them. This rebuilds the collision.
    pub fn forbid(&mut self, regions: Vec<Bounds>) {
        self.arrangement.forbidden = regions;
        self.world = World::new(self.shapes, &self.arrangement);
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

    pub fn names(&self) -> &Names<'a> {
        &self.names
    }

    pub fn entity_io(&self) -> &EntityIo {
        &self.wiring
    }

    pub fn boxes(&self) -> &[LooseBox] {
        &self.boxes
    }

    /// The sizes of box that a player on this map can lift and jump onto, lowest first.
    pub fn box_steps(&self) -> &[BoxStep] {
        &self.steps
    }

    pub fn lifts(&self) -> &[Lift] {
        &self.dynamics.lifts
    }

    pub fn barriers(&self) -> &[Barrier] {
        &self.dynamics.barriers
    }

    /// Each place where the entity with this index can be, with the states that put it there.
    pub fn appearances(&self, entity: usize) -> Vec<Appearance> {
        self.arrangement.appearances_of(entity, &self.shapes.map.entities[entity])
    }

    /// The dynamic entity of a device, if the device ever moves, appears or disappears.
    pub fn dynamic_of(&self, device: DeviceId) -> Option<DynamicId> {
        self.dynamics.of_device(device)
    }

    /// Translates states of a device into states of its dynamic entity, if it has one.
    pub fn dynamic_states(&self, device: DeviceId, states: &[DeviceState]) -> Option<(DynamicId, StateSet)> {
        self.dynamics.dynamic_states(device, states)
    }

    /// Translates states of a dynamic entity into states of its device.
    pub fn device_states(&self, dynamic: DynamicId, states: StateSet) -> Vec<DeviceState> {
        self.dynamics.device_states(dynamic, states)
    }

    /// Translates the states that a move depends on into the terms of the level file.
    pub fn needs(&self, states: &StateAssignment) -> Vec<Need> {
        self.dynamics.needs(&self.wiring, states)
    }

    /// The size of its players.
    pub fn player(&self) -> PlayerSize {
        player_size(&self.world.profile)
    }

    /// Names the entity with this index.
    pub fn label(&self, entity: usize) -> EntityRef {
        label(self.shapes, entity)
    }

    /// The box round an entity where the map has it, or its origin if it has no shape.
    pub fn bounds(&self, entity: usize) -> Bounds {
        let entity = &self.shapes.map.entities[entity];
        let solids = self.shapes.solids(entity, entity.placement());
        if solids.is_empty() { Bounds::around([entity.origin()]) } else { Bounds::of_solids(&solids) }
    }

    pub fn entity(&self, label: &EntityRef) -> &'a Entity {
        &self.shapes.map.entities[label.entity as usize]
    }
}
