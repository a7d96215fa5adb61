//! A map as its players meet it: the wiring, and the world with everything that the wiring moves.

mod arrange;
mod bodies;
mod boxes;
mod gates;
mod outline;

use waysmith_level::{Author, Label, LooseBox, PlayerSize};
use waysmith_map::{Bounds, Entity, Names};
use waysmith_physics::{Arrangement, Profile, Shapes, World};
use waysmith_wiring::{Context, Wiring};

pub use bodies::{Body, Pose, Substance};
pub(crate) use boxes::{Step, marked};
pub(crate) use gates::{Barrier, Gates, Lift, Trip};

use crate::{GenerateError, Source};

/// What a level's links are proved in.
pub struct Playfield<'a> {
    /// The collision, with every gate in its usual states.
    pub world: World,
    pub(crate) shapes: Shapes<'a>,
    /// The map's entities by name.
    pub names: Names<'a>,
    pub(crate) wiring: Wiring,
    pub(crate) gates: Gates,
    pub(crate) arrangement: Arrangement,
    pub(crate) boxes: Vec<LooseBox>,
    /// The sizes of box that a player of this level can lift.
    pub(crate) steps: Vec<Step>,
}

/// That of a profile's players.
pub fn player_size(profile: &Profile) -> PlayerSize {
    let waysmith_physics::Body { width, standing_height, crouched_height, .. } = profile.body;
    PlayerSize { width, standing_height, crouched_height }
}

fn with_context<T>(shapes: Shapes, job: impl FnOnce(&Context) -> T) -> T {
    job(&Context {
        model_bounds: &|entity| shapes.model_bounds(entity),
        is_item: &|class| shapes.profile.entities.is_pickup(class),
    })
}

impl<'a> Playfield<'a> {
    /// Follows the map's wiring, and builds its collision.
    pub fn new(source: Source<'a>) -> Result<Self, GenerateError> {
        let mut field = Self::unedited(source)?;
        field.mark_boxes(source.author);
        Ok(field)
    }

    /// The same without the author's marks on boxes.
    pub(crate) fn unedited(source: Source<'a>) -> Result<Self, GenerateError> {
        let shapes = Shapes { map: source.map, models: source.models, profile: source.profile };
        let names = Names::new(&source.map.entities);
        let wiring = with_context(shapes, |context| Wiring::of(source.map, context))?;
        let (gates, arrangement) = arrange::arrange(shapes, &names, &wiring)?;
        let boxes = boxes::find(shapes, &names, &Author::default());
        let steps = boxes::steps(shapes, &boxes);
        Ok(Self {
            world: World::new(shapes, &arrangement),
            shapes,
            names,
            wiring,
            gates,
            arrangement,
            boxes,
            steps,
        })
    }

    pub(crate) fn mark_boxes(&mut self, author: &Author) {
        if !author.edits.is_empty() {
            self.boxes = boxes::find(self.shapes, &self.names, author);
            self.steps = boxes::steps(self.shapes, &self.boxes);
        }
    }

    /// The size of its players.
    pub fn player(&self) -> PlayerSize {
        player_size(&self.world.profile)
    }

    /// Names the entity with this index.
    pub fn label(&self, entity: usize) -> Label {
        label(self.shapes, entity)
    }

    /// The box round an entity where the map has it, or its origin if it has no shape.
    pub fn bounds(&self, entity: usize) -> Bounds {
        let entity = &self.shapes.map.entities[entity];
        let solids = self.shapes.solids(entity, entity.placement());
        if solids.is_empty() { Bounds::around([entity.origin()]) } else { Bounds::of_solids(&solids) }
    }

    pub(crate) fn entity(&self, label: &Label) -> &'a Entity {
        &self.shapes.map.entities[label.entity as usize]
    }
}

pub(crate) fn label(shapes: Shapes, entity: usize) -> Label {
    with_context(shapes, |context| waysmith_wiring::label(&shapes.map.entities[entity], entity, context))
}
