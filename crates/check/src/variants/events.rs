//! The events that a variant gets: entities that fire once a player waits at them.

use glam::Vec3;
use waysmith_entity_io::{connections, entity_ref};
use waysmith_level::EntityRef;
use waysmith_map::{Entity, output_separator};
use waysmith_navgen::GenerateInput;
use waysmith_physics::Shapes;

/// How far above a place on the floor an event waits for players.
pub const WAIST: Vec3 = Vec3::new(0.0, 0.0, 24.0);

pub fn at(class: &str, position: Vec3) -> Entity {
    Entity::new(class).with("target", "!player").with_vector("origin", position + WAIST)
}

/// Gives an event the connections of an entity's output, which is in lower case.
pub fn relaying(mut event: Entity, sender: &Entity, output: &str) -> Entity {
    for (_, text, _) in connections(sender).filter(|(own, ..)| *own == output) {
        let separator = output_separator(text);
        let (target, rest) = text.split_once(separator).unwrap_or_default();
        let is_own = ["!self", "!caller"].iter().any(|word| target.eq_ignore_ascii_case(word));
        event = event.with(
            "ontrigger",
            format!("{}{separator}{rest}", if is_own { sender.text("targetname") } else { target }),
        );
    }
    event
}

/// For an entity of the original map.
pub fn label(GenerateInput { map, models, profile, .. }: GenerateInput, index: usize) -> EntityRef {
    let entity = &map.entities[index];
    entity_ref(entity, index, Shapes { map, models, profile }.model_bounds(entity))
}
