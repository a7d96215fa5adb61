//! The map of `fixtures/courtyard.bsp`. `cargo run -p waysmith-map --example fixtures` writes that file.

use glam::{Vec2, Vec3, vec2};

use super::scene::{Scene, cuboid};
use crate::{Contents, Entity};

/// A small deathmatch map with every kind of move in it.
pub fn courtyard() -> Scene {
    let yard = Scene::default()
        .room(cuboid([0, 0, -192], [2048, 1536, 640]))
        .block(cuboid([0, 0, -192], [2048, 1536, 0]));
    let parts: [fn(Scene) -> Scene; 6] = [terrace, storehouse, pool, chasm, hill, tower];
    let spawns = [[160, 160, 1], [1888, 800, 1], [1024, 1400, 1], [900, 700, 1]];
    let scene = parts.into_iter().fold(yard, |scene, part| part(scene));
    spawns.into_iter().fold(scene, |scene, at| scene.point("info_player_deathmatch", at))
}

/// A raised terrace with stairs, a ramp, and crates to climb.
fn terrace(scene: Scene) -> Scene {
    let step = |scene: Scene, step: i32| {
        scene.block(cuboid([512 + 16 * step, 1216, 0], [528 + 16 * step, 1344, 128 - 8 * step]))
    };
    (0..16)
        .fold(scene, step)
        .block(cuboid([0, 1088, 0], [512, 1536, 128]))
        .ramp(cuboid([0, 768, 0], [128, 1088, 128]), Vec3::Y, Contents::SOLID)
        .block(cuboid([320, 960, 0], [384, 1024, 44]))
        .block(cuboid([320, 1024, 0], [384, 1088, 88]))
        .point("weapon_shotgun", [128, 1408, 136])
}

/// A closed room with a vent at its back, and a door that a button on either side opens for a while.
fn storehouse(scene: Scene) -> Scene {
    let door = Entity::new("func_door").with("targetname", "shutter").with("wait", 4);
    let button = Entity::new("func_button").with("spawnflags", 1025).with("OnPressed", "shutter,Open,,0,-1");
    scene
        .block(cuboid([384, 0, 0], [960, 400, 160]))
        .carve(cuboid([512, 16, 0], [944, 384, 144]))
        .carve(cuboid([700, 384, 0], [756, 400, 108]))
        .brush_entity(door, cuboid([700, 388, 0], [756, 396, 108]))
        .brush_entity(button.clone(), cuboid([880, 400, 48], [896, 404, 64]))
        .brush_entity(button, cuboid([668, 380, 48], [684, 384, 64]))
        .carve(cuboid([384, 100, 0], [512, 144, 40]))
        .point("item_battery", [880, 80, 8])
        .point("weapon_357", [600, 300, 8])
}

fn pool(scene: Scene) -> Scene {
    scene
        .carve(cuboid([1152, 1088, -160], [1536, 1408, 0]))
        .brush(cuboid([1152, 1088, -160], [1536, 1408, -8]), Contents::WATER)
        .point("item_healthkit", [1344, 1248, -152])
}

/// An island in a deadly pit, one running jump from the yard.
fn chasm(scene: Scene) -> Scene {
    scene
        .carve(cuboid([1600, 0, -192], [2048, 448, 0]))
        .block(cuboid([1700, 0, -192], [2048, 348, 0]))
        .trigger(Entity::new("trigger_hurt").with("damage", 1000), cuboid([1600, 0, -192], [2048, 448, -96]))
        .point("weapon_rpg", [1920, 128, 8])
}

/// Terrain, with an arch on it whose hulls are in the pakfile.
fn hill(scene: Scene) -> Scene {
    let height =
        |at: Vec2| 72.0 * (1.0 - (at.distance(vec2(1248.0, 640.0)) / 240.0).min(1.0).powi(2)).powi(2);
    let arch = [
        cuboid([-72, -16, 0], [-48, 16, 160]),
        cuboid([48, -16, 0], [72, 16, 160]),
        cuboid([-72, -16, 160], [72, 16, 184]),
    ];
    scene
        .terrain(cuboid([992, 384, 0], [1504, 896, 0]), 4, height)
        .packed_model("models/waysmith/arch.mdl", &arch)
        .prop("models/waysmith/arch.mdl", [1248, 640, 40], 30.0)
}

/// A roof with a ladder and a jump pad up to it, and a teleport down.
fn tower(scene: Scene) -> Scene {
    let pad = Entity::new("trigger_push").with("pushdir", "-90 0 0").with("speed", 2400);
    scene
        .block(cuboid([1728, 1152, 0], [2048, 1536, 256]))
        .entity_ladder([1900, 1132, 2], [1900, 1132, 260], &[[1900, 1090, 1], [1900, 1184, 257]])
        .trigger(pad, cuboid([1648, 1440, 0], [1712, 1504, 96]))
        .trigger(
            Entity::new("trigger_teleport").with("target", "gate"),
            cuboid([2000, 1488, 256], [2048, 1536, 352]),
        )
        .entity(Entity::new("info_teleport_destination").with("targetname", "gate"), [200, 520, 1])
        .point("weapon_crossbow", [1800, 1240, 264])
}
