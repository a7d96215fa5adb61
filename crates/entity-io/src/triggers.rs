//! What a trigger's connections do to its activator.

use waysmith_game::{ClassFamily, EntityClass, TouchEffect, starts_disabled};
use waysmith_map::{Entity, NameIndex, leading_number};

use crate::connection::{Connection, connections};
use crate::filters::admits_boxes;

/// Whether an entity is a trigger that destroys a box which enters it.
pub fn destroys_boxes(names: &NameIndex, trigger: &Entity) -> bool {
    let is_fatal = |(.., connection): (&str, &str, Connection)| {
        connection.target.eq_ignore_ascii_case("!activator")
            && ["kill", "killhierarchy", "break"].contains(&connection.input.as_str())
    };
    let class = EntityClass::of(trigger);
    class.family == ClassFamily::Trigger
        && (class.touch == TouchEffect::Remove || connections(trigger).any(is_fatal))
        && !starts_disabled(trigger)
        && admits_boxes(names, trigger)
}

/// Whether an entity is a trigger with a connection that kills the player, moves them, or loads a save.
pub fn kills_or_moves_players(trigger: &Entity) -> bool {
    let disposes = |(.., connection): (&str, &str, Connection)| {
        let parameter = connection.parameter.trim().to_ascii_lowercase();
        match connection.input.as_str() {
            "reload" | "hurt" | "ignite" | "teleport" | "teleporttocurrentpos" => true,
            "sethealth" => leading_number(&parameter) <= 0.0,
            "addoutput" => parameter.starts_with("origin "),
            "command" => parameter == "kill",
            _ => false,
        }
    };
    EntityClass::of(trigger).family == ClassFamily::Trigger && connections(trigger).any(disposes)
}
