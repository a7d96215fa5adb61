//! Outputs that let a player take more damage than the game's profile says.

use waysmith_game::{EntityRole, Profile};
use waysmith_map::{Entity, NameIndex, leading_number};

use crate::aliases::is_player_target;
use crate::connection::{Connection, connections};
use crate::filters::RefusedDamage;

/// The health that a connection leaves its target with. Only `SetHealth` kills by that.
pub fn health_set_by(connection: &Connection) -> Option<f32> {
    let whole = |text: &str| leading_number(text).trunc().clamp(-1e6, 1e6);
    match (connection.input.as_str(), connection.parameter.split_once(' ')) {
        ("sethealth", _) => Some(whole(connection.parameter)),
        ("addoutput", Some((key, value))) if key.eq_ignore_ascii_case("health") => {
            Some(whole(value).max(1.0))
        }
        _ => None,
    }
}

/// Whether an entity may switch on one of the global states that the game's own code asks for.
pub fn sets_global(entity: &Entity, state: &str) -> bool {
    EntityRole::of(entity) == EntityRole::Global && entity.text("globalstate").eq_ignore_ascii_case(state)
}

/// The index of the first entity that gives players more than full health, or shields them from more than falls.
pub fn toughening_entity(entities: &[Entity], names: &NameIndex, profile: &Profile) -> Option<usize> {
    let toughens = |(.., connection): (&str, &str, Connection)| {
        is_player_target(connection.target)
            && (health_set_by(&connection).is_some_and(|health| health > profile.body.health)
                || connection.input.starts_with("ignorefalldamage")
                || (connection.input == "setdamagefilter"
                    && RefusedDamage::by(names, connection.parameter).others))
    };
    let makes_invulnerable = |entity: &Entity| sets_global(entity, "gordon_invulnerable");
    entities.iter().position(|entity| connections(entity).any(toughens) || makes_invulnerable(entity))
}
