//! `level-route`, and the skilled moves that `level-check` asks for.

use glam::Vec3;
use serde_json::Value;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Contents, Entity};

use crate::support::{LEVEL_CHECK, LEVEL_ROUTE, PACK_EXPORT, TestDir, WAYPOINT_GEN, schema};

fn json(dir: &TestDir, arguments: &str, status: i32, schema_name: &str) -> Value {
    let printed = dir.run(LEVEL_ROUTE, &format!("{arguments} --format json"), status);
    let report = serde_json::Deserializer::from_str(&printed).into_iter().next().unwrap().unwrap();
    jsonschema::validate(&schema(schema_name), &report).unwrap();
    report
}

fn route(dir: &TestDir, arguments: &str, status: i32) -> Value {
    json(dir, arguments, status, "route.schema.json")
}

fn named(name: &str) -> Entity {
    Entity::new("info_target").with("targetname", name)
}

/// A hall of 2,048 by 1,024 that a wall parts, with a doorway of 64 at its north end.
fn parted_hall() -> Scene {
    Scene::default()
        .room(cuboid([0, 0, 0], [2048, 1024, 256]))
        .block(cuboid([1000, 0, 0], [1048, 1024, 256]))
        .carve(cuboid([1000, 800, 0], [1048, 864, 128]))
        .point("info_player_start", [128, 128, 1])
        .entity(named("far"), [1920, 128, 1])
}

#[test]
fn a_route_is_nearly_the_shortest_and_is_narrowest_in_the_doorway() {
    let dir = TestDir::new();
    dir.write_map("m.bsp", &parted_hall());
    let found = route(&dir, "m.bsp --from info_player_start --to FAR", 0);
    let shortest = 2.0 * 856f64.hypot(688.0) + 80.0;
    let length = found["length"].as_f64().unwrap();
    assert!((shortest - 32.0..1.03 * shortest).contains(&length), "{length} against {shortest}");
    let narrowest = &found["narrowest"];
    assert!((60.0..=72.0).contains(&narrowest["width"].as_f64().unwrap()), "{narrowest}");
    assert!((narrowest["position"][0].as_f64().unwrap() - 1024.0).abs() <= 48.0, "{narrowest}");
    assert!(found["corridor"].as_array().unwrap().iter().any(|it| it["width"].as_f64() > Some(400.0)));
    assert!(
        found["nodes"].as_u64() < Some(128 * 64 / 2),
        "large nodes should cover the open floor: {}",
        found["nodes"]
    );

    let words = dir.run(LEVEL_ROUTE, "m.bsp --from 128,128,64 --to far -o m.svg", 0);
    assert!(words.contains("narrowest: ") && dir.text("m.svg").contains(" wide"), "{words}");
}

#[test]
fn a_door_on_the_way_is_named_and_a_wall_leaves_no_route() {
    let dir = TestDir::new();
    dir.build_two_rooms("rooms.vmf", "gate,Open");
    let found = route(&dir, "rooms.vmf --from info_player_deathmatch --to weapon_crossbow", 0);
    assert_eq!(found["needs"][0]["name"], "gate");

    dir.write_map("m.bsp", &parted_hall().block(cuboid([1000, 800, 0], [1048, 864, 128])));
    let none = route(&dir, "m.bsp --from info_player_start --to far", 3);
    assert!(none["length"].is_null() && none["nearest"][0].as_f64() > Some(960.0), "{none}");
    dir.assert_refused(LEVEL_ROUTE, "m.bsp --from info_player_start --to fra", "did you mean `far`");
    dir.assert_refused(LEVEL_ROUTE, "m.bsp --from -900,-900,0 --to far", "has no floor");
}

#[test]
fn a_route_takes_ladders_teleports_and_jumps() {
    let teleport = Entity::new("trigger_teleport").with("target", "roof");
    let scene = Scene::default()
        .room(cuboid([0, 0, 0], [2048, 1024, 768]))
        .block(cuboid([0, 768, 0], [256, 1024, 48]))
        .block(cuboid([768, 768, 0], [1024, 1024, 300]))
        .brush(cuboid([860, 766, 0], [892, 768, 300]), Contents::LADDER | Contents::GRATE)
        .block(cuboid([1792, 0, 0], [2048, 256, 500]))
        .trigger(teleport, cuboid([1500, 700, 0], [1564, 764, 64]))
        .entity(named("roof"), [1900, 128, 501])
        .point("info_player_terrorist", [128, 128, 1]);
    let dir = TestDir::new();
    dir.write_map("m.bsp", &scene);
    for (to, kind) in [("128,900,49", "jump"), ("900,900,301", "ladder"), ("2000,60,501", "teleport")] {
        let found = route(&dir, &format!("m.bsp --game css --from 128,128,1 --to {to}"), 0);
        let mut kinds = found["legs"].as_array().unwrap().iter().map(|leg| leg["kind"].as_str().unwrap());
        assert!(kinds.any(|it| it.contains(kind)), "{to}: {}", found["legs"]);
    }
}

#[test]
fn a_route_has_the_gravity_that_triggers_before_it_and_on_it_have_set() {
    let with_gravity = |factor: f32, ledge: i32| {
        let field = Entity::new("trigger_gravity").with("gravity", factor);
        let hall = Scene::default()
            .room(cuboid([0, 0, 0], [1280, 256, 512]))
            .block(cuboid([900, 0, 0], [1280, 256, ledge]));
        let hall =
            hall.point("info_player_terrorist", [64, 128, 1]).entity(named("far"), [1200, 128, ledge + 1]);
        hall.trigger(field, cuboid([200, 0, 0], [232, 256, 512]))
    };
    let dir = TestDir::new();
    for (factor, ledge, status) in [(1.0, 48, 0), (4.0, 48, 3), (1.0, 100, 3), (0.25, 100, 0)] {
        dir.write_map("m.bsp", &with_gravity(factor, ledge));
        for from in ["info_player_terrorist", "600,128,1"] {
            route(&dir, &format!("m.bsp --game css --from {from} --to far"), status);
        }
    }
    dir.write_map("m.bsp", &with_gravity(4.0, 48));
    route(&dir, "m.bsp --game css --from 800,128,1 --to far --search actions", 3);
}

#[test]
fn a_route_goes_round_a_trigger_that_would_spoil_it_and_knows_what_a_speed_modifier_does() {
    let hall =
        Scene::default().room(cuboid([0, 0, 0], [1280, 512, 512])).point("info_player_start", [64, 256, 1]);
    let ledge =
        hall.clone().block(cuboid([900, 0, 0], [1280, 512, 48])).entity(named("far"), [1200, 256, 49]);
    let tunnel = hall.block(cuboid([900, 0, 48], [1000, 512, 512])).entity(named("far"), [1200, 256, 1]);
    let dir = TestDir::new();
    let route_in = |scene: Scene, status: i32| {
        dir.write_map("m.bsp", &scene);
        route(&dir, "m.bsp --game hl2 --from info_player_start --to far", status)
    };
    let heavy = Entity::new("trigger_gravity").with("gravity", 4);
    route_in(ledge.clone().trigger(heavy, cuboid([400, 192, 0], [528, 320, 512])), 0);

    let slowed = |scene: &Scene, flags: u32, speed: f32, delay: f32| {
        let slow = Entity::new("player_speedmod").with("targetname", "slow").with("spawnflags", flags);
        let trigger = Entity::new("trigger_multiple")
            .with("OnStartTouch", format!("slow,ModifySpeed,{speed},{delay},-1"));
        scene.clone().entity(slow, [32, 32, 32]).trigger(trigger, cuboid([96, 0, 0], [128, 512, 512]))
    };
    let seconds = |speed: f32| route_in(slowed(&tunnel, 0, speed, 0.0), 0)["seconds"].as_f64().unwrap();
    assert!((1.9..=2.0).contains(&(seconds(0.5) / seconds(1.0))));
    route_in(slowed(&tunnel, 0, 0.0, 0.0), 3);
    route_in(slowed(&tunnel, 8, 0.9, 0.0), 3);
    assert_eq!(route_in(slowed(&ledge, 4, 0.9, 0.5), 0)["unsure"][0]["name"], "slow");
}

#[test]
fn inputs_replay_with_the_gravity_that_they_were_found_with() {
    let field = Entity::new("trigger_gravity").with("gravity", 0.8);
    let dir = TestDir::new();
    dir.write_map("m.bsp", &corner_jump().trigger(field, cuboid([64, 256, 512], [192, 488, 800])));
    let found = route(&dir, "m.bsp --game css --from 400,350,513 --to far --search actions", 0);
    let mut runs = found["legs"].as_array().unwrap().iter().filter_map(|leg| leg.get("run"));
    assert_eq!(runs.next().unwrap()["modifiers"]["gravity"], 0.8);
    dir.write("route.json", found.to_string());
    dir.run(LEVEL_ROUTE, "m.bsp --game css --replay route.json", 0);
    dir.write_map("m.bsp", &corner_jump());
    dir.run(LEVEL_ROUTE, "m.bsp --game css --replay route.json", 1);
}

fn over_a_pit() -> Scene {
    Scene::default()
        .room(cuboid([0, 0, 0], [2048, 1024, 1200]))
        .trigger(Entity::new("trigger_hurt").with("damage", 1000), cuboid([0, 0, 0], [2048, 1024, 64]))
}

/// Two ledges on either side of a wall that juts out beyond them.
fn corner_jump() -> Scene {
    over_a_pit()
        .block(cuboid([0, 256, 0], [512, 744, 512]))
        .block(cuboid([0, 488, 512], [536, 512, 1200]))
        .block(cuboid([512, 488, 0], [536, 512, 512]))
        .point("info_player_terrorist", [128, 350, 513])
        .entity(named("far"), [400, 640, 513])
}

/// A ramp that is too steep to stand on, along a gap that is far too wide to jump.
fn ramp_slide() -> Scene {
    over_a_pit()
        .block(cuboid([0, 384, 0], [400, 640, 800]))
        .block(cuboid([0, 640, 0], [2048, 1024, 1200]))
        .ramp(cuboid([400, 384, 400], [1200, 640, 800]), Vec3::Y, Contents::SOLID)
        .block(cuboid([1200, 256, 0], [1700, 640, 500]))
        .point("info_player_terrorist", [128, 512, 801])
        .entity(named("far"), [1500, 512, 501])
}

#[test]
fn action_search_makes_moves_that_the_generator_does_not_and_its_inputs_replay() {
    for (scene, obstacle) in [
        (corner_jump(), cuboid([536, 488, 0], [900, 512, 1200])),
        (ramp_slide(), cuboid([800, 0, 0], [832, 1024, 1200])),
    ] {
        let dir = TestDir::new();
        dir.write_map("m.bsp", &scene);
        dir.run(WAYPOINT_GEN, "m.bsp --game css", 0);
        assert!(
            dir.level("m.level.json")
                .waypoints
                .iter()
                .all(|it| it.position.x < 1200.0 && (it.position.y < 500.0 || it.position.z > 700.0))
        );
        let ends = "m.bsp --game css --from info_player_terrorist --to far";
        route(&dir, ends, 3);
        let found = route(&dir, &format!("{ends} --search actions"), 0);
        assert!(dir.run(LEVEL_ROUTE, &format!("{ends} --search actions"), 0).contains(" ticks: "));
        dir.write("route.json", found.to_string());
        dir.run(LEVEL_ROUTE, "m.bsp --game css --replay route.json", 0);
        dir.write_map("m.bsp", &scene.block(obstacle));
        assert!(dir.run(LEVEL_ROUTE, "m.bsp --game css --replay route.json", 1).contains("no longer"));
    }
}

#[test]
fn the_check_tries_a_move_before_it_leaves_it_to_a_better_player() {
    for scene in [corner_jump(), ramp_slide()] {
        let dir = TestDir::new();
        dir.write_map("m.bsp", &scene);
        dir.write("m.toml", "game = 'css'\ngoal = 'far'\n");
        let printed = dir.run(LEVEL_CHECK, "m.bsp", 3);
        assert!(
            printed.contains("a skilled player gets on") && !printed.contains("a better player"),
            "{printed}"
        );
    }
}

#[test]
fn a_skip_past_a_door_or_a_trigger_is_reported_only_on_request() {
    let doorway = cuboid([64, 488, 512], [160, 512, 640]);
    let door =
        Entity::new("func_door").with("targetname", "gate").with("movedir", "-90 0 0").with("wait", -1);
    let button = Entity::new("func_button").with("spawnflags", 1025).with("OnPressed", "gate,Open,,0,-1");
    let alarm = Entity::new("trigger_once").with("targetname", "gate").with("OnTrigger", "hatch,Open,,0,-1");
    let hatch = Entity::new("func_door").with("targetname", "hatch").with("movedir", "-90 0 0");
    let open = corner_jump().carve(doorway);
    let scenes = [
        open.clone().brush_entity(door, doorway).brush_entity(button, cuboid([0, 300, 560], [4, 316, 576])),
        open.trigger(alarm, doorway).brush_entity(hatch, cuboid([0, 700, 512], [64, 744, 640])),
    ];
    for scene in scenes {
        let dir = TestDir::new();
        dir.write_map("m.bsp", &scene);
        dir.write("m.toml", "game = 'css'\ngoal = 'far'\n");
        assert!(!dir.run(LEVEL_CHECK, "m.bsp", 0).contains("skip"));
        let printed = dir.run(LEVEL_CHECK, "m.bsp --deny skip", 1);
        assert!(printed.contains("a skilled player gets past") && printed.contains("`gate`"), "{printed}");
        dir.write("level-check.toml", "[rules]\nskip = 'deny'\n");
        dir.run(LEVEL_CHECK, "m.bsp", 1);
        dir.write_map("m.bsp", &scene.brush(cuboid([536, 488, 0], [2048, 512, 1200]), Contents::PLAYER_CLIP));
        dir.run(LEVEL_CHECK, "m.bsp", 0);
    }
}

/// Three corridors between two bases. The middle one narrows to 96.
fn three_lanes() -> Scene {
    let flag = |team: u8| Entity::new("item_teamflag").with("TeamNum", team);
    let spawn = |team: u8| Entity::new("info_player_teamspawn").with("TeamNum", team);
    Scene::default()
        .room(cuboid([0, 0, 0], [4096, 2048, 256]))
        .block(cuboid([768, 320, 0], [3328, 864, 256]))
        .block(cuboid([768, 1184, 0], [3328, 1728, 256]))
        .block(cuboid([1400, 864, 0], [1464, 1088, 256]))
        .entity(spawn(2), [128, 1024, 1])
        .entity(spawn(3), [3968, 1024, 1])
        .entity(flag(2), [300, 1024, 8])
        .entity(flag(3), [3796, 1024, 8])
}

#[test]
fn both_searches_find_each_lane_once_with_its_chokepoint_and_meeting() {
    let dir = TestDir::new();
    dir.write_map("ctf_m.bsp", &three_lanes());
    for search in ["penalties", "ants"] {
        let report = json(
            &dir,
            &format!("ctf_m.bsp --game tf2 --lanes --search {search}"),
            0,
            "route-lanes.schema.json",
        );
        let across = |lane: &&Value| lane["team"] == 2 && lane["length"].as_f64() > Some(3000.0);
        let lanes = Vec::from_iter(report["lanes"].as_array().unwrap().iter().filter(across));
        let mut corridors =
            Vec::from_iter(lanes.iter().map(|lane| (lane["via"][1].as_f64().unwrap() / 683.0) as u8));
        assert_eq!(corridors[0], 1, "{search}: the middle one is the shortest");
        corridors.sort();
        assert_eq!(corridors, [0, 1, 2], "{search}");
        let chokepoints = lanes[0]["chokepoints"].as_array().unwrap();
        assert!(
            chokepoints.len() == 1 && (chokepoints[0]["width"].as_f64().unwrap() - 96.0).abs() <= 8.0,
            "{chokepoints:?}"
        );
        assert!(
            (report["first_meeting"]["position"][0].as_f64().unwrap() - 2048.0).abs() <= 64.0,
            "{}",
            report["first_meeting"]
        );
    }
    dir.run(LEVEL_ROUTE, "ctf_m.bsp --game tf2 --lanes -o m.svg", 0);
    assert!(dir.text("m.svg").contains("meet after"));
}

#[test]
fn each_lane_gives_rcbot2_a_route_waypoint() {
    let dir = TestDir::new();
    dir.write_map("ctf_m.bsp", &three_lanes());
    dir.run(PACK_EXPORT, "ctf_m.bsp --game tf2 --to rcbot2", 0);
    let pack = waysmith_packs::Pack::read(&dir.bytes("ctf_m.rcw")).unwrap();
    let nodes = pack.stored_graph(&Default::default()).nodes;
    let routes = nodes.iter().filter(|node| node.flags.contains(&waysmith_level::NodeFlag::Route));
    assert_eq!(
        std::collections::BTreeSet::from_iter(routes.map(|node| (node.feet.y / 683.0) as u8)).len(),
        3
    );
}
