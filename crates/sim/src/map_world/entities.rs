//! What entity I/O says of a map's entities, given the shapes of their models.

use waysmith_entity_io::{EntityIo, IoContext, IoLimitExceeded, MapEntry, entity_ref};
use waysmith_level::EntityRef;
use waysmith_physics::Shapes;

pub fn read_entity_io(shapes: Shapes, entry: MapEntry) -> Result<EntityIo, IoLimitExceeded> {
    let model_bounds = Vec::from_iter(shapes.map.entities.iter().map(|entity| shapes.model_bounds(entity)));
    EntityIo::of(shapes.map, &IoContext { model_bounds: &model_bounds, profile: shapes.profile, entry })
}

pub fn label(shapes: Shapes, index: usize) -> EntityRef {
    let entity = &shapes.map.entities[index];
    entity_ref(entity, index, shapes.model_bounds(entity))
}
