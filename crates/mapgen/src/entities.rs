//! The entities of built maps: every class, key and spawnflag that this crate writes. The profile supplies the classes
//! of spawns and weapons.

use waysmith_game::{EntityClass, Spawnflag};
use waysmith_map::Entity;

use crate::resolved::{ResolvedButton, ResolvedDoor};

pub const CRATE_MODEL: &str = "models/props_junk/wood_crate001a.mdl";
/// The spawn of a game whose profile lists none.
pub const DEFAULT_SPAWN_CLASS: &str = "info_player_start";

/// The `targetname` of the goal.
pub const GOAL_NAME: &str = "goal";
/// With a number after them, these are the `targetname`s of spawns and boxes.
pub const SPAWN_PREFIX: &str = "spawn";
pub const BOX_PREFIX: &str = "box";

/// A door that slides up, and stays where it was last sent.
pub fn door(door: &ResolvedDoor) -> Entity {
    const CLASS: &str = "func_door";
    let flags: &[Spawnflag] =
        if door.by_hand { &[Spawnflag::Toggle, Spawnflag::UseActivates] } else { &[Spawnflag::Toggle] };
    Entity::new(CLASS)
        .with("targetname", &door.name)
        .with("movedir", "-90 0 0")
        .with("speed", 200)
        .with("lip", 4)
        .with("wait", -1)
        .with("forceclosed", 1)
        .with("spawnpos", u8::from(door.open))
        .with("spawnflags", EntityClass::named(CLASS).spawnflags(flags))
        .with("noise1", "doors/doormove1.wav")
}

pub fn button(button: &ResolvedButton) -> Entity {
    const CLASS: &str = "func_button";
    let activation = if button.is_shot { Spawnflag::DamageActivates } else { Spawnflag::UseActivates };
    let mut entity = Entity::new(CLASS)
        .with("targetname", &button.name)
        .with("spawnflags", EntityClass::named(CLASS).spawnflags(&[Spawnflag::DontMove, activation]))
        .with("wait", if button.once { -1 } else { 1 })
        .with("sounds", 1);
    for (door, input) in &button.outputs {
        entity = entity.with("OnPressed", format!("{door},{input:?},,0,-1"));
    }
    entity
}

pub fn numbered_spawn(class: &str, number: usize) -> Entity {
    Entity::new(class).with("targetname", format!("{SPAWN_PREFIX}{number}"))
}

pub fn numbered_box(number: usize) -> Entity {
    // Only the override keeps a health of 0, which makes the crate unbreakable.
    Entity::new("prop_physics_override")
        .with("model", CRATE_MODEL)
        .with("health", 0)
        .with("minhealthdmg", 100_000)
        .with("targetname", format!("{BOX_PREFIX}{number}"))
}

pub fn goal() -> Entity {
    Entity::new("info_target").with("targetname", GOAL_NAME)
}

/// `colour` is red, green, blue and brightness.
pub fn light(colour: &str) -> Entity {
    Entity::new("light")
        .with("_light", colour)
        .with("_lightHDR", "-1 -1 -1 1")
        .with("_lightscaleHDR", 1)
        .with("_quadratic_attn", 1)
}

pub fn sun() -> Entity {
    Entity::new("light_environment")
        .with("angles", "0 40 0")
        .with("pitch", -65)
        .with("_light", "255 244 214 400")
        .with("_ambient", "170 190 220 90")
}
