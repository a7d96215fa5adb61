//! Climbing and swimming.

use waysmith_level::LinkKind::{Ladder, Swim, Walk};
use waysmith_level::Tag;
use waysmith_map::Contents;
use waysmith_map::testing::{Scene, cuboid};

use crate::support::{GeneratedLevel, SPAWN, game, hall, hall_with_cellar, in_every_pose};

const ROOF: [i32; 3] = [660, 192, 256];
const FAR_BANK: [i32; 3] = [1200, 128, 0];

fn building() -> Scene {
    hall(768, 384).block(cuboid([448, 0, 0], [768, 384, 256]))
}

fn brush_ladder(bottom: i32, top: i32) -> Scene {
    building().brush(cuboid([446, 176, bottom], [448, 208, top]), Contents::LADDER | Contents::GRATE)
}

fn entity_ladder(dismounts: &[[i32; 3]]) -> Scene {
    building().entity_ladder([428, 192, 2], [428, 192, 260], dismounts)
}

fn assert_climbed_both_ways(generated: &GeneratedLevel) {
    assert!(generated.has_route_by(SPAWN, ROOF, &[Walk, Ladder]), "up");
    assert!(generated.has_route_by(ROOF, SPAWN, &[Walk, Ladder]), "down");
    let on_ladder = |id| generated.level.waypoint(id).has(&Tag::Ladder);
    let rises: Vec<f32> = (generated.links_of(Ladder).into_iter())
        .filter(|link| on_ladder(link.from) && on_ladder(link.to))
        .map(|link| generated.level.ends(link))
        .map(|(from, to)| to.z - from.z)
        .collect();
    assert!(rises.iter().any(|rise| *rise > 64.0) && rises.iter().any(|rise| *rise < -64.0), "{rises:?}");
}

#[test]
fn a_ladder_brush_is_climbed_up_and_down() {
    for id in ["css", "csgo", "l4d2", "dods", "gmod"] {
        in_every_pose(&brush_ladder(0, 256), &game(id), assert_climbed_both_ways);
    }
}

#[test]
fn a_ladder_that_starts_above_the_head_is_jumped_onto() {
    in_every_pose(&brush_ladder(88, 256), &game("css"), |generated| {
        assert!(generated.has_route(SPAWN, ROOF))
    });
}

#[test]
fn an_entity_ladder_is_climbed_up_and_down() {
    for id in ["hl2", "hl2dm"] {
        in_every_pose(&entity_ladder(&[[390, 192, 1], [480, 192, 257]]), &game(id), assert_climbed_both_ways);
    }
}

#[test]
fn an_entity_ladder_without_dismount_points_is_jumped_off() {
    in_every_pose(&entity_ladder(&[]), &game("hl2dm"), assert_climbed_both_ways);
}

#[test]
fn a_game_ignores_the_other_kind_of_ladder() {
    for (scene, id) in
        [(brush_ladder(0, 256), "hl2dm"), (brush_ladder(0, 256), "tf2"), (entity_ladder(&[]), "css")]
    {
        in_every_pose(&scene, &game(id), |generated| assert!(generated.at(ROOF).is_none()));
    }
}

/// Two pools 128 deep on either side of a wall, with a tunnel between them at some height.
fn flooded_tunnel(tunnel_floor: i32, rim: i32) -> Scene {
    let bottom = -128 - rim;
    hall_with_cellar(1280, 256)
        .block(cuboid([512, 0, 0], [768, 256, 448]))
        .carve(cuboid([256, 0, bottom], [512, 256, 0]))
        .carve(cuboid([768, 0, bottom], [1024, 256, 0]))
        .carve(cuboid([512, 96, bottom + tunnel_floor], [768, 160, bottom + tunnel_floor + 64]))
        .brush(cuboid([256, 0, bottom], [1024, 256, -rim]), Contents::WATER)
}

#[test]
fn a_flooded_tunnel_is_swum_through_and_both_rims_are_climbed() {
    for (id, tunnel_floor) in
        [("hl2dm", 0), ("hl2dm", 32), ("hl2dm", 56), ("css", 0), ("css", 32), ("tf2", 0)]
    {
        in_every_pose(&flooded_tunnel(tunnel_floor, 8), &game(id), |generated| {
            assert!(
                generated.has_route_by(SPAWN, FAR_BANK, &[Walk, Swim]),
                "there, with the tunnel at {tunnel_floor}"
            );
            assert!(
                generated.has_route_by(FAR_BANK, SPAWN, &[Walk, Swim]),
                "back, with the tunnel at {tunnel_floor}"
            );
            let inside = generated.links_through(cuboid([512, 96, -200], [768, 160, -8]));
            assert!(!inside.is_empty() && inside.iter().all(|link| link.kind == Swim));
        });
    }
}

#[test]
fn a_pool_with_a_high_rim_is_a_trap() {
    in_every_pose(&flooded_tunnel(0, 64), &game("hl2dm"), |generated| {
        assert!(
            generated.has_waypoint_in(cuboid([768, 0, -200], [1024, 256, -64]))
                && generated.at(FAR_BANK).is_none()
        );
    });
}

#[test]
fn shallow_water_is_waded_and_breaks_a_fall() {
    let scene = Scene::default()
        .room(cuboid([0, 0, -900], [768, 256, 128]))
        .block(cuboid([0, 0, -900], [320, 256, 0]))
        .brush(cuboid([320, 0, -900], [768, 256, -876]), Contents::WATER)
        .point("info_player_start", SPAWN);
    in_every_pose(&scene, &game("hl2"), |generated| {
        assert!(
            generated.has_route_where(SPAWN, [700, 128, -900], |link| link.damage == 0 && link.kind != Swim)
        );
    });
}
