//! The entities of built maps: every class, key and spawnflag that this crate writes. The profile supplies the classes
//! of spawns and weapons.

use glam::Vec3;
use waysmith_game::{EntityClass, Spawnflag};
use waysmith_map::Entity;

use crate::resolved::{ButtonKind, Outputs, ResolvedButton, ResolvedDoor, ResolvedGroup, ResolvedPlate};
use crate::spec::Weight;

pub const CRATE_MODEL: &str = "models/props_junk/wood_crate001a.mdl";
/// The spawn of a game whose profile lists none.
pub const DEFAULT_SPAWN_CLASS: &str = "info_player_start";

/// The `targetname` of the goal.
pub const GOAL_NAME: &str = "goal";
/// With a number after them, these are the `targetname`s of spawns and boxes.
pub const SPAWN_PREFIX: &str = "spawn";
pub const BOX_PREFIX: &str = "box";

/// The buttons of a group count for this long after a press, which is too short for a run to the next.
const GROUP_SECONDS: f32 = 0.5;
const LIFT_WAIT_SECONDS: f32 = 3.0;

pub fn group_name(number: usize) -> String {
    format!("group{number}")
}

pub fn lift_button_name(lift: &str) -> String {
    format!("{lift}-button")
}

/// Those of its trigger and of its destination.
pub fn teleporter_names(number: usize) -> [String; 2] {
    [format!("teleporter{number}"), format!("teleporter{number}-exit")]
}

fn with_flags(class: &str, flags: &[Spawnflag]) -> Entity {
    Entity::new(class).with("spawnflags", EntityClass::named(class).spawnflags(flags))
}

fn with_outputs(entity: Entity, output: &str, outputs: &Outputs) -> Entity {
    outputs
        .iter()
        .fold(entity, |entity, (door, input)| entity.with(output, format!("{door},{input:?},,0,-1")))
}

/// A door that slides up.
pub fn door(door: &ResolvedDoor) -> Entity {
    const CLASS: &str = "func_door";
    let flags = [
        // One that is unlocked stays open, unless it is also to be closed by hand.
        (Spawnflag::Toggle, door.closes_after.is_none() && (door.by_hand || !door.is_locked)),
        (Spawnflag::UseActivates, door.by_hand || door.is_locked),
        (Spawnflag::StartsLocked, door.is_locked),
    ];
    let flags = Vec::from_iter(flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)));
    Entity::new(CLASS)
        .with("targetname", &door.name)
        .with("movedir", "-90 0 0")
        // Nobody gets from a plate to its door before that is shut.
        .with("speed", if door.is_held { 600 } else { 200 })
        .with("lip", 4)
        .with("wait", door.closes_after.unwrap_or(-1.0))
        .with("forceclosed", 1)
        .with("spawnpos", u8::from(door.open))
        .with("spawnflags", EntityClass::named(CLASS).spawnflags(&flags))
        .with("noise1", "doors/doormove1.wav")
}

/// A platform that rises by its own thickness less `lip`.
pub fn lift(name: &str, lip: f32) -> Entity {
    with_flags("func_door", &[])
        .with("targetname", name)
        .with("movedir", "-90 0 0")
        .with("speed", 100)
        .with("lip", lip)
        .with("wait", LIFT_WAIT_SECONDS)
        .with("noise1", "doors/doormove1.wav")
}

pub fn button(button: &ResolvedButton) -> Entity {
    const CLASS: &str = "func_button";
    let activation = if button.kind.is_shot() { Spawnflag::DamageActivates } else { Spawnflag::UseActivates };
    let entity = Entity::new(CLASS)
        .with("targetname", &button.name)
        .with("spawnflags", EntityClass::named(CLASS).spawnflags(&[Spawnflag::DontMove, activation]))
        .with("wait", if button.once { -1 } else { 1 })
        .with("sounds", 1);
    let mut entity = with_outputs(entity, "OnPressed", &button.outputs);
    for group in button.groups.iter().copied().map(group_name) {
        entity = entity
            .with("OnPressed", format!("{group},Add,1,0,-1"))
            .with("OnPressed", format!("{group},Subtract,1,{GROUP_SECONDS},-1"));
    }
    if button.kind == ButtonKind::Key {
        entity = entity.with("OnPressed", format!("{},Kill,,0,-1", button.name));
    }
    entity
}

/// Counts the buttons of a group that have just been pressed.
pub fn group_counter(number: usize, group: &ResolvedGroup) -> Entity {
    let counter = Entity::new("math_counter").with("targetname", group_name(number)).with("max", group.size);
    with_outputs(counter, "OnHitMax", &group.outputs)
}

pub fn plate(plate: &ResolvedPlate) -> Entity {
    let flags: &[Spawnflag] = match plate.weight {
        Weight::Either => &[Spawnflag::Clients, Spawnflag::PhysicsObjects],
        Weight::Box => &[Spawnflag::PhysicsObjects],
        Weight::Player => &[Spawnflag::Clients],
    };
    let trigger = with_flags("trigger_multiple", flags).with("targetname", &plate.name);
    plate.holds.iter().fold(trigger, |trigger, door| {
        trigger
            .with("OnStartTouch", format!("{door},Open,,0,-1"))
            .with("OnEndTouchAll", format!("{door},Close,,0,-1"))
    })
}

/// The trigger, and its destination.
pub fn teleporter(number: usize) -> [Entity; 2] {
    let [name, exit] = teleporter_names(number);
    [
        with_flags("trigger_teleport", &[Spawnflag::Clients]).with("targetname", name).with("target", &exit),
        Entity::new("info_teleport_destination").with("targetname", exit),
    ]
}

/// Its ends are where the feet of a player on it are.
pub fn ladder([bottom, top]: [Vec3; 2]) -> Entity {
    Entity::new("func_useableladder").with_vector("point0", bottom).with_vector("point1", top)
}

pub fn ladder_dismount() -> Entity {
    Entity::new("info_ladder_dismount")
}

/// Brushes that are seen and not felt.
pub fn marking() -> Entity {
    Entity::new("func_illusionary")
}

/// Gives an entity the colour of the door with this number. Those of consecutive numbers are far apart in hue.
pub fn tinted(entity: Entity, door: usize) -> Entity {
    let hue = (door * 137 % 360) as i32;
    let channel = |peak: i32| {
        let distance = 180 - ((hue - peak).rem_euclid(360) - 180).abs();
        55 + (120 - distance).clamp(0, 60) * 200 / 60
    };
    entity.with("rendercolor", format!("{} {} {}", channel(0), channel(120), channel(240)))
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
