//! Answering what `waysmith-entity-io` asks about models and classes.

use waysmith_entity_io::IoContext;
use waysmith_level::EntityRef;
use waysmith_physics::Shapes;

pub fn with_context<T>(shapes: Shapes, job: impl FnOnce(&IoContext) -> T) -> T {
    job(&IoContext {
        model_bounds: &|entity| shapes.model_bounds(entity),
        is_pickup: &|class| shapes.profile.role(class).is_pickup(),
    })
}

pub fn label(shapes: Shapes, entity: usize) -> EntityRef {
    with_context(shapes, |context| {
        waysmith_entity_io::entity_ref(&shapes.map.entities[entity], entity, context)
    })
}
