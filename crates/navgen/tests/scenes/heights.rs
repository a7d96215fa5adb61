//! Steps, stairs, ledges, falls and terrain.

use glam::{Vec2, Vec3, Vec3Swizzles};
use waysmith_level::LinkKind::{CrouchJump, Drop, Jump, Walk};
use waysmith_map::Contents;
use waysmith_map::testing::{Scene, cuboid};

use crate::support::{GeneratedLevel, SPAWN, game, hall, hall_with_cellar, in_every_pose};

fn ledge(height: i32) -> Scene {
    hall(768, 384).block(cuboid([448, 0, 0], [768, 384, height]))
}

fn stairs(rise: i32, tread: i32) -> Scene {
    (0..16).fold(hall(896, 256), |scene, step| {
        scene.block(cuboid([320 + tread * step, 0, 0], [896, 256, rise * (step + 1)]))
    })
}

#[test]
fn a_step_of_18_is_walked_48_is_crouch_jumped_and_80_is_out_of_reach() {
    let scene = hall(2048, 512)
        .block(cuboid([256, 192, 0], [384, 320, 18]))
        .block(cuboid([960, 192, 0], [1088, 320, 48]))
        .block(cuboid([1664, 192, 0], [1792, 320, 80]));
    let check = |generated: &GeneratedLevel| {
        let (step, ledge) = ([320, 256, 18], [1024, 256, 48]);
        assert!(generated.has_route_by(SPAWN, step, &[Walk]) && generated.has_route_by(step, SPAWN, &[Walk]));
        assert!(
            generated.has_route_by(SPAWN, ledge, &[Walk, CrouchJump])
                && !generated.has_route_by(SPAWN, ledge, &[Walk, Jump, Drop])
        );
        assert!(
            generated.has_route_by(ledge, SPAWN, &[Walk, Drop])
                && !generated.has_route_by(ledge, SPAWN, &[Walk])
        );
        assert!(generated.positions().all(|at| at.z < 49.0));
    };
    for id in ["hl2", "hl2dm"] {
        in_every_pose(&scene, &game(id), check);
    }
}

#[test]
fn each_game_climbs_its_own_highest_ledge_and_no_higher() {
    let scout = game("tf2").with_class("Scout").unwrap();
    for (profile, reached, missed) in
        [(game("hl2dm"), 56, 58), (game("css"), 62, 66), (game("tf2"), 69, 73), (scout, 108, 120)]
    {
        in_every_pose(&ledge(reached), &profile, |generated| {
            assert!(generated.has_route(SPAWN, [640, 192, reached]))
        });
        in_every_pose(&ledge(missed), &profile, |generated| {
            assert!(generated.positions().all(|at| at.z < 1.0))
        });
    }
}

#[test]
fn a_step_of_19_needs_a_jump() {
    in_every_pose(&ledge(19), &game("hl2dm"), |generated| {
        assert!(
            generated.has_route(SPAWN, [640, 192, 19])
                && !generated.has_route_by(SPAWN, [640, 192, 19], &[Walk])
        );
    });
}

#[test]
fn stairs_are_walked_up_and_down() {
    for (id, rise, tread) in
        [("hl2dm", 8, 12), ("css", 8, 12), ("tf2", 8, 12), ("l4d2", 8, 12), ("hl2dm", 16, 12)]
    {
        in_every_pose(&stairs(rise, tread), &game(id), |generated| {
            let top = [800, 128, 16 * rise];
            assert!(
                generated.has_route_by(SPAWN, top, &[Walk]) && generated.has_route_by(top, SPAWN, &[Walk])
            );
            assert!(generated.level.links.iter().all(|link| link.kind == Walk));
        });
    }
}

#[test]
fn waypoints_on_clipped_stairs_rest_on_the_clip() {
    let scene = stairs(8, 12).ramp(cuboid([308, 0, 0], [500, 256, 128]), Vec3::X, Contents::PLAYER_CLIP);
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert!(
            generated.has_route_by(SPAWN, [800, 128, 128], &[Walk])
                && generated.has_route_by([800, 128, 128], SPAWN, &[Walk])
        );
        assert!(generated.level.links.iter().all(|link| link.kind == Walk));
        let on_ramp: Vec<Vec3> = generated.positions().filter(|at| (1.0..127.0).contains(&at.z)).collect();
        // The hull stands on its uphill edge.
        let is_on_clip = |at: &Vec3| (at.z - (at.x + 16.0 - 308.0) * 128.0 / 192.0).abs() < 0.2;
        assert!(!on_ramp.is_empty() && on_ramp.iter().all(is_on_clip), "{on_ramp:?}");
    });
}

#[test]
fn a_slope_of_45_degrees_is_walked_and_one_of_47_is_not_climbed() {
    for (run, is_walkable) in [(256, true), (238, false)] {
        let scene = hall(896, 256).ramp(cuboid([576 - run, 0, 0], [576, 256, 256]), Vec3::X, Contents::SOLID);
        let scene = scene.block(cuboid([576, 0, 0], [896, 256, 256]));
        in_every_pose(&scene, &game("hl2dm"), |generated| {
            assert_eq!(generated.has_route_by(SPAWN, [800, 128, 256], &[Walk]), is_walkable);
            assert_eq!(generated.at([800, 128, 256]).is_some(), is_walkable);
        });
    }
}

#[test]
fn a_drop_is_one_way_and_states_its_damage() {
    let cliff = |height: i32| {
        let hall = Scene::default().room(cuboid([0, 0, -height], [768, 256, 128]));
        hall.block(cuboid([0, 0, -height], [320, 256, 0])).point("info_player_start", SPAWN)
    };
    // 100 × (√(2 × 600 × 400) − 526.5) ÷ 396 is 42.
    for (id, height, damage) in [("hl2", 200, 0..=0), ("hl2", 400, 39..=43), ("hl2dm", 800, 10..=10)] {
        in_every_pose(&cliff(height), &game(id), |generated| {
            assert!(
                generated.has_route(SPAWN, [640, 128, -height])
                    && !generated.has_route([640, 128, -height], SPAWN)
            );
            assert!(
                generated.links_of(Drop).iter().all(|link| damage.contains(&link.damage)),
                "{:?}",
                generated.links_of(Drop)
            );
        });
    }
    in_every_pose(&cliff(800), &game("hl2"), |generated| {
        assert!(generated.positions().all(|at| at.z > -1.0))
    });
}

#[test]
fn a_pit_with_no_exit_keeps_its_waypoints() {
    let scene = hall_with_cellar(768, 512).carve(cuboid([320, 256, -128], [448, 384, 0]));
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert!(
            generated.has_route(SPAWN, [384, 320, -128]) && !generated.has_route([384, 320, -128], SPAWN)
        );
    });
}

#[test]
fn floor_under_the_edge_of_terrain_gets_no_waypoints() {
    let shell = Scene::default().room(cuboid([0, 0, -128], [1024, 512, 256]));
    let scene = shell.terrain(cuboid([0, 0, 0], [896, 512, 0]), 2, |_| 0.0).point("info_player_start", SPAWN);
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert!(generated.has_route(SPAWN, [800, 256, 0]) && generated.positions().all(|at| at.z > -1.0));
    });
}

#[test]
fn waypoints_rest_on_terrain_and_links_go_around_a_prop() {
    let height = |at: Vec2| 48.0 + 0.2 * at.x + 24.0 * (at.y / 96.0).sin();
    let scene = Scene::default()
        .room(cuboid([0, 0, 0], [768, 768, 640]))
        .terrain(cuboid([0, 0, 0], [768, 768, 0]), 4, height)
        .packed_model("models/boulder.mdl", &[cuboid([-64, -96, 0], [64, 96, 320])])
        .prop("Models\\Boulder.mdl", [384, 384, 0], 90.0)
        .point("info_player_start", [64, 384, 120]);
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert_eq!(generated.level.omissions.props_without_model, 0);
        // The hull stands on the highest ground under it, which is up to 16 × (0.2 + 0.25) above its middle.
        assert!(generated.positions().all(|at| (0.0..9.0).contains(&(at.z - height(at.xy())))));
        assert!(generated.links_through(cuboid([273, 305, 0], [495, 463, 320])).is_empty());
        let [west, east] =
            [|a: &Vec3, b: &Vec3| b.x.total_cmp(&a.x), |a: &Vec3, b: &Vec3| a.x.total_cmp(&b.x)]
                .map(|order| generated.positions().max_by(order).unwrap().as_ivec3().to_array());
        assert!(west[0] < 128 && east[0] > 640 && generated.has_route_by(west, east, &[Walk]));
    });
}
