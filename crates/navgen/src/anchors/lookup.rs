//! Finding entities in the map, by class or by name.

use std::ops::Range;

use waysmith_files::InputError;
use waysmith_level::EntityRef;
use waysmith_map::Entity;
use waysmith_sim::MapWorld;

/// The entities of the wanted classes, each with its index. They are sorted by position, so that the order of
/// the entity lump changes nothing.
pub fn entities_by_position<'a>(
    map_world: &MapWorld<'a>,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<(usize, &'a Entity)> {
    let entities = map_world.shapes().map.entities.iter().enumerate();
    let mut found = Vec::from_iter(entities.filter(|(_, entity)| is_wanted(entity.class())));
    found.sort_by_cached_key(|(_, entity)| (entity.origin().as_ivec3().to_array(), entity.class()));
    found
}

/// The entity that a user means by a targetname. Errors point at `span`, where the name is in `MAP.toml`.
pub fn entity_named(map_world: &MapWorld, name: &str, span: Range<usize>) -> Result<EntityRef, InputError> {
    /// Entities that are this near each other, such as the leaves of a door, count as one.
    const SAME_PLACE: f32 = 128.0;
    let mut found = map_world.names().all_for_user_name(name).into_iter().map(|index| map_world.label(index));
    let Some(first) = found.next() else {
        let help = "give an entity's targetname, or a position such as [0, 128, 64]";
        let known = map_world.shapes().map.entities.iter().map(|entity| entity.text("targetname"));
        let error = InputError::at(span, format!("no entity of the map is named `{name}`"), help);
        return Err(error.suggesting(name, known));
    };
    if let Some(other) = found.find(|other| other.position.distance(first.position) > SAME_PLACE) {
        let help = format!("give a position instead, such as {} or {}", first.position, other.position);
        return Err(InputError::at(span, format!("entities in different places are named `{name}`"), help));
    }
    Ok(first)
}
