//! What entity I/O needs from models and the game's profile, and references to entities.

use glam::Vec3;
use waysmith_map::{Bounds, COORDINATE_LIMIT, Entity};

use crate::device::{EntityRef, SourceLocation};

/// What cannot be told from the entities and the entity table alone.
pub struct IoContext<'a> {
    /// The bounding box of an entity's model, in the model's own space.
    pub model_bounds: &'a dyn Fn(&Entity) -> Bounds,
    /// Whether players pick up entities of a class.
    pub is_pickup: &'a dyn Fn(&str) -> bool,
}

/// A reference to the entity with this index. Its position is the centre of the model.
pub fn entity_ref(entity: &Entity, index: usize, context: &IoContext) -> EntityRef {
    let model = (context.model_bounds)(entity);
    let centre =
        entity.placement().to_world()(if model == Bounds::EMPTY { Vec3::ZERO } else { model.centre() });
    let limit = Vec3::splat(COORDINATE_LIMIT);
    EntityRef {
        entity: index as u32,
        class: entity.class().into(),
        name: entity.text("targetname").into(),
        position: (centre.clamp(-limit, limit) * 100.0).round() / 100.0,
        source: source_location(entity),
    }
}

/// Where the mapper finds an entity.
pub fn source_location(entity: &Entity) -> SourceLocation {
    let (file, line) = entity.site.as_ref().map(|site| (site.file.to_string(), site.line)).unzip();
    SourceLocation { file, line, hammer_id: entity.hammer_id() }
}
