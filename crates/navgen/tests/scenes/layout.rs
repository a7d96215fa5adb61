//! Where waypoints go: spawns, pickups, spacing, and what is left alone.

use glam::{Vec3, Vec3Swizzles, vec3};
use itertools::Itertools;
use waysmith_level::LinkKind::Walk;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_navgen::GenerateError;
use waysmith_sim::replay;

use crate::support::{SPAWN, SceneMap, game, hall, in_every_pose, try_generate};

#[test]
fn every_room_with_a_spawn_gets_waypoints_and_the_skybox_gets_none() {
    let rooms = Scene::default()
        .room(cuboid([0, 0, 0], [384, 256, 128]))
        .room(cuboid([512, 0, 0], [768, 256, 128]))
        .room(cuboid([1024, 0, 0], [1536, 512, 256]))
        .point("sky_camera", [1280, 256, 64]);
    let spawns = [[64, 128, 1], [112, 128, 1], [640, 128, 1]];
    let scene = |order: [usize; 3]| {
        order.into_iter().fold(rooms.clone(), |scene, index| scene.point("info_player_start", spawns[index]))
    };
    in_every_pose(&scene([0, 1, 2]), &game("hl2dm"), |generated| {
        for spawn in spawns {
            let waypoint = generated.level.waypoint(generated.at(spawn).unwrap());
            assert!(
                waypoint.is_spawn()
                    && waypoint.position.xy().distance(vec3(spawn[0] as f32, 128.0, 0.0).xy()) < 0.1
            );
        }
        assert!(generated.has_route(spawns[0], spawns[1]) && !generated.has_route(spawns[2], spawns[0]));
        assert!(generated.positions().all(|at| at.x < 768.0));
    });
    let [first, second] =
        [[0, 1, 2], [2, 1, 0]].map(|order| try_generate(&scene(order), &game("hl2dm")).unwrap());
    assert_eq!(first, second);
}

#[test]
fn a_spawn_in_the_air_falls_and_one_in_a_wall_is_reported() {
    let scene = hall(512, 256).block(cuboid([384, 0, 0], [512, 256, 448]));
    let scene = scene.point("info_player_start", [200, 64, 300]).point("info_player_start", [448, 128, 1]);
    let level = try_generate(&scene, &game("hl2dm")).unwrap();
    assert!(
        level.waypoints.iter().any(|at| at.is_spawn() && at.position.distance(vec3(200.0, 64.0, 0.0)) < 0.1)
    );
    assert_eq!(
        level.omissions.unusable_spawns.iter().map(|spawn| spawn.position).collect::<Vec<_>>(),
        [vec3(448.0, 128.0, 1.0)]
    );
}

#[test]
fn a_map_without_a_usable_spawn_is_an_error() {
    let empty = Scene::default().room(cuboid([0, 0, 0], [256, 256, 128]));
    assert!(matches!(try_generate(&empty, &game("css")), Err(GenerateError::NoSpawn { .. })));
    let outside = empty.point("info_player_start", [900, 900, 0]);
    assert!(matches!(try_generate(&outside, &game("css")), Err(GenerateError::NoUsableSpawn(_))));
}

#[test]
fn a_pickup_gets_a_waypoint_on_it_or_as_near_as_the_player_fits() {
    let scene = hall(768, 512)
        .block(cuboid([600, 300, 0], [700, 400, 200]))
        .point("weapon_357", [301, 203, 24])
        .point("item_battery", [4, 508, 4])
        .point("weapon_rpg", [650, 350, 208]);
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        let is_served = |item: Vec3, within: f32| {
            generated.level.waypoints.iter().any(|at| at.is_pickup() && at.position.distance(item) < within)
        };
        assert!(is_served(vec3(301.0, 203.0, 0.0), 0.1) && is_served(vec3(4.0, 508.0, 0.0), 40.0));
        let missed = &generated.level.omissions.unreached_pickups;
        assert!(missed.len() == 1 && missed[0].class == "weapon_rpg");
    });
}

#[test]
fn an_open_floor_is_covered_sparsely_and_away_from_its_walls() {
    in_every_pose(&hall(2048, 2048), &game("hl2dm"), |generated| {
        assert!((120..220).contains(&generated.level.waypoints.len()), "{}", generated.level.waypoints.len());
        assert!(
            generated.positions().all(|at| at.xy().min_element() > 40.0 && at.xy().max_element() < 2008.0)
        );
        for (x, y) in (0..63).cartesian_product(0..63) {
            assert!(generated.at([32 + 32 * x, 32 + 32 * y, 0]).is_some());
        }
        let lengths = generated
            .level
            .links
            .iter()
            .map(|link| generated.level.ends(link))
            .map(|(from, to)| from.distance(to));
        assert!(
            lengths.fold(0.0, f32::max) <= 256.0 && generated.has_route_by(SPAWN, [2000, 2000, 0], &[Walk])
        );
    });
}

#[test]
fn a_corridor_gets_one_line_of_waypoints_down_its_middle() {
    let scene = Scene::default().room(cuboid([0, 80, 0], [1536, 176, 128])).point("info_player_start", SPAWN);
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert!(
            generated.positions().all(|at| (at.y - 128.0).abs() <= 8.0),
            "{:?}",
            generated.positions().collect::<Vec<_>>()
        );
        assert_eq!(generated.level.links.len(), 2 * (generated.level.waypoints.len() - 1));
    });
}

#[test]
fn props_without_a_model_are_counted() {
    let scene =
        hall(512, 256).prop("models/a.mdl", [200, 64, 0], 0.0).prop("models/a.mdl", [300, 64, 0], 0.0);
    let omissions = try_generate(&scene, &game("hl2dm")).unwrap().omissions;
    assert_eq!(
        (omissions.props_without_model, omissions.missing_models),
        (2, vec!["models/a.mdl".to_owned()])
    );
}

#[test]
fn replay_refuses_links_that_a_new_wall_blocks() {
    let level = try_generate(&hall(768, 256), &game("hl2dm")).unwrap();
    let walled = SceneMap::new(&hall(768, 256).block(cuboid([380, 0, 0], [388, 256, 448])), &game("hl2dm"));
    let crosses = |link: &&_| {
        let (from, to) = level.ends(link);
        from.x.min(to.x) < 384.0 && from.x.max(to.x) > 384.0
    };
    let blocked: Vec<_> = level.links.iter().filter(crosses).collect();
    assert!(!blocked.is_empty() && blocked.iter().all(|link| !replay(&walled.map_world(), &level, link)));
}
