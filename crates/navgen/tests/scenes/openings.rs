//! Doorways, vents and fences, on both sides of the width that lets a player through.

use glam::Vec3;
use waysmith_level::LinkKind::{Crouch, Walk};
use waysmith_level::Tag;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Contents, Entity};

use crate::support::{SPAWN, game, hall, hall_with_cellar, in_every_pose, try_generate};

const BEYOND: [i32; 3] = [700, 128, 0];

fn doorway(left: i32, width: i32) -> Scene {
    hall(768, 384)
        .block(cuboid([376, 0, 0], [392, 384, 448]))
        .carve(cuboid([376, left, 0], [392, left + width, 112]))
}

fn vent(height: i32) -> Scene {
    hall(768, 384)
        .block(cuboid([256, 0, 0], [512, 384, 448]))
        .carve(cuboid([256, 171, 0], [512, 211, height]))
}

#[test]
fn a_doorway_33_wide_is_walked_both_ways() {
    in_every_pose(&doorway(203, 33), &game("hl2dm"), |generated| {
        assert!(
            generated.has_route_by(SPAWN, BEYOND, &[Walk]) && generated.has_route_by(BEYOND, SPAWN, &[Walk])
        );
    });
}

#[test]
fn a_doorway_one_unit_wider_than_the_player_is_found_at_every_offset() {
    for (id, width) in [("hl2dm", 33), ("css", 33), ("tf2", 49)] {
        for left in 192..208 {
            let scene = doorway(left, width)
                .point("weapon_357", [700, 128, 8])
                .point("item_healthkit_full", [700, 200, 8]);
            let level = try_generate(&scene, &game(id)).unwrap();
            assert!(level.waypoints.iter().any(|waypoint| waypoint.is_pickup()), "{id} at {left}");
        }
    }
}

#[test]
fn a_doorway_31_or_32_wide_is_closed() {
    for width in [31, 32] {
        in_every_pose(&doorway(203, width), &game("hl2dm"), |generated| {
            assert!(generated.positions().all(|at| at.x < 376.0))
        });
    }
}

#[test]
fn a_doorway_in_a_diagonal_wall_is_found() {
    // At 45 degrees the axis-aligned hull needs 45.3 of width.
    for (yaw, width) in [(45.0, 50), (30.0, 50), (10.0, 44)] {
        let scene = doorway(203, width).point("weapon_357", [700, 128, 8]).moved(yaw, Vec3::ZERO);
        in_every_pose(&scene, &game("hl2dm"), |generated| {
            assert!(
                generated.level.waypoints.iter().any(|waypoint| waypoint.is_pickup()),
                "{width} wide at {yaw} degrees"
            );
        });
    }
}

#[test]
fn a_tight_doorway_against_a_side_wall_is_found() {
    in_every_pose(&doorway(0, 34), &game("hl2dm"), |generated| {
        assert!(generated.has_route_by(SPAWN, BEYOND, &[Walk]))
    });
}

#[test]
fn a_tight_hatch_is_dropped_through() {
    for (width, is_open) in [(40, true), (31, false)] {
        let scene = hall_with_cellar(768, 384)
            .carve(cuboid([0, 0, -128], [768, 384, -16]))
            .carve(cuboid([403, 205, -16], [403 + width, 205 + width, 0]));
        in_every_pose(&scene, &game("hl2dm"), |generated| {
            assert_eq!(generated.has_route(SPAWN, [700, 128, -128]), is_open)
        });
    }
}

#[test]
fn a_narrow_corridor_is_followed_around_its_corners() {
    let scene = hall(768, 384)
        .block(cuboid([256, 0, 0], [512, 384, 448]))
        .carve(cuboid([256, 43, 0], [400, 77, 112]))
        .carve(cuboid([366, 43, 0], [400, 301, 112]))
        .carve(cuboid([366, 267, 0], [512, 301, 112]));
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert!(generated.has_route_by(SPAWN, BEYOND, &[Walk]))
    });
}

#[test]
fn a_tight_spiral_stair_is_climbed_to_its_top() {
    // Each turn of the scene adds a tread, a piece of the outer wall and a face of the column.
    let tread = |scene: Scene, step: i32| {
        let scene =
            scene.block(cuboid([-40, -6, 0], [40, 6, 448])).block(cuboid([89, -16, 0], [100, 16, 448]));
        scene.block(cuboid([0, -14, 12 * step], [89, 14, 12 * step + 12])).moved(-15.0, Vec3::ZERO)
    };
    let stair = (0..18).fold(Scene::default(), tread);
    let scene =
        stair.room(cuboid([-256, -256, 0], [256, 256, 448])).point("info_player_start", [200, 200, 1]);
    in_every_pose(&scene, &game("hl2dm"), |generated| assert!(generated.positions().any(|at| at.z > 180.0)));
}

#[test]
fn a_vent_37_high_is_crouched_through() {
    in_every_pose(&vent(37), &game("hl2dm"), |generated| {
        assert!(generated.has_route(SPAWN, BEYOND) && generated.has_route(BEYOND, SPAWN));
        let inside = generated.links_through(cuboid([256, 171, -1], [512, 211, 37]));
        assert!(!inside.is_empty() && inside.iter().all(|link| link.kind == Crouch), "{inside:?}");
        let mut in_vent =
            generated.level.waypoints.iter().filter(|at| (256.0..512.0).contains(&at.position.x));
        assert!(in_vent.all(|waypoint| waypoint.has(&Tag::Crouch)));
    });
}

#[test]
fn a_vent_35_high_is_closed() {
    in_every_pose(&vent(35), &game("hl2dm"), |generated| {
        assert!(generated.positions().all(|at| at.x < 256.0))
    });
}

#[test]
fn a_vent_above_the_floor_is_jumped_into_and_dropped_out_of() {
    let scene = hall(768, 384)
        .block(cuboid([256, 0, 0], [512, 384, 448]))
        .carve(cuboid([256, 171, 40], [512, 211, 88]));
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert!(generated.has_route(SPAWN, BEYOND) && generated.has_route(BEYOND, SPAWN))
    });
}

#[test]
fn a_thin_fence_stops_links_but_not_sight() {
    let scene = hall(768, 512).brush(cuboid([383, 0, 0], [385, 448, 448]), Contents::GRATE);
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert!(generated.has_route_by(SPAWN, BEYOND, &[Walk]));
        assert!(generated.links_through(cuboid([368, 0, -1], [400, 463, 448])).is_empty());
        let mut pair = [SPAWN, BEYOND].map(|place| generated.at(place).unwrap());
        pair.sort();
        assert!(generated.level.sight_pairs().any(|seen| seen == pair.into()));
    });
}

#[test]
fn a_wall_stops_sight() {
    in_every_pose(&doorway(320, 48), &game("hl2dm"), |generated| {
        let mut pair = [SPAWN, BEYOND].map(|place| generated.at(place).unwrap());
        pair.sort();
        assert!(generated.level.sight_pairs().all(|seen| seen != pair.into()));
    });
}

#[test]
fn the_class_of_a_brush_entity_decides_whether_it_is_in_the_way() {
    let cases = [
        (Entity::new("func_door"), false),
        (Entity::new("func_door").with("spawnflags", 8), true),
        (Entity::new("func_breakable").with("health", 1), true),
        (Entity::new("func_illusionary"), true),
        (Entity::new("func_brush").with("StartDisabled", 1), true),
        (Entity::new("func_brush").with("Solidity", 1), true),
        (Entity::new("func_brush"), false),
        (Entity::new("func_wall"), false),
    ];
    for (entity, is_passable) in cases {
        let scene = doorway(160, 64).brush_entity(entity.clone(), cuboid([380, 160, 0], [388, 224, 112]));
        let level = try_generate(&scene, &game("hl2dm")).unwrap();
        assert_eq!(level.waypoints.iter().any(|at| at.position.x > 400.0), is_passable, "{entity:?}");
    }
}

#[test]
fn a_player_clip_closes_a_doorway_and_an_npc_clip_does_not() {
    for (clip, is_passable) in [(Contents::PLAYER_CLIP, false), (Contents::NPC_CLIP, true)] {
        let scene = doorway(160, 64).brush(cuboid([380, 160, 0], [388, 224, 112]), clip);
        in_every_pose(&scene, &game("hl2dm"), |generated| {
            assert_eq!(generated.has_route(SPAWN, BEYOND), is_passable)
        });
    }
}
