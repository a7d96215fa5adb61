//! A map as its players meet it: the wiring, and the world with everything that the wiring moves.

mod arrange;
mod bodies;
mod boxes;
mod dynamics;
mod outline;

pub use bodies::{BodyPose, EntityBody, Solidity};
pub use boxes::{BoxStep, marked};
pub use dynamics::{Barrier, Dynamics, Lift, LiftTrip};
use miette::Diagnostic;
use thiserror::Error;
use waysmith_entity_io::{EntityIo, IoContext, IoLimitExceeded};
use waysmith_game::Profile;
use waysmith_level::{EntityRef, LooseBox, MapConfig, PlayerSize};
use waysmith_map::{Bounds, Entity, Names};
use waysmith_physics::{DynamicLayout, Shapes, World};

/// Why a map cannot be put in play.
#[derive(Debug, Error, Diagnostic)]
#[expect(missing_docs, reason = "the messages say what each case means")]
pub enum WorldError {
    #[error("more than {0} entities move or come and go")]
    #[diagnostic(help("that is far beyond what the game can run; check the entity lump"))]
    TooManyMovers(usize),

    #[error(transparent)]
    #[diagnostic(transparent)]
    EntityIo(#[from] IoLimitExceeded),
}

/// What a level's links are proved in.
pub struct MapWorld<'a> {
    /// The collision, with every gate in its usual states.
    pub world: World,
    pub shapes: Shapes<'a>,
    /// The map's entities by name.
    pub names: Names<'a>,
    pub wiring: EntityIo,
    pub dynamics: Dynamics,
    pub arrangement: DynamicLayout,
    pub boxes: Vec<LooseBox>,
    /// The sizes of box that a player of this level can lift.
    pub steps: Vec<BoxStep>,
}

/// That of a profile's players.
pub fn player_size(profile: &Profile) -> PlayerSize {
    let waysmith_game::Body { width, standing_height, crouched_height, .. } = profile.body;
    PlayerSize { width, standing_height, crouched_height }
}

fn with_context<T>(shapes: Shapes, job: impl FnOnce(&IoContext) -> T) -> T {
    job(&IoContext {
        model_bounds: &|entity| shapes.model_bounds(entity),
        is_item: &|class| shapes.profile.entities.is_pickup(class),
    })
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

pub fn label(shapes: Shapes, entity: usize) -> EntityRef {
    with_context(shapes, |context| waysmith_entity_io::label(&shapes.map.entities[entity], entity, context))
}
