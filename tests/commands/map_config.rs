//! `MAP.toml`, as mappers write it.

use std::fs;

use glam::{Vec3, vec3};
use waysmith_level::{Level, Tag};
use waysmith_map::Entity;
use waysmith_map::testing::cuboid;

use crate::support::*;

/// Two rooms with a door between them. The far one has a ledge, a named point and a mod's own item.
fn setup() -> TestDir {
    let scene = room(1024)
        .block(cuboid([384, 0, 0], [400, 512, 256]))
        .carve(cuboid([384, 96, 0], [400, 160, 112]))
        .brush_entity(
            Entity::new("func_door").with("spawnflags", 1024).with("movedir", "-90 0 0"),
            cuboid([388, 96, 0], [396, 160, 112]),
        )
        .block(cuboid([896, 0, 0], [1024, 512, 90]))
        .entity(Entity::new("info_target").with("targetname", "Finish"), [700, 400, 8])
        .entity(Entity::new("light").with("targetname", "lamp"), [100, 100, 200])
        .entity(Entity::new("light").with("targetname", "lamp"), [700, 100, 200])
        .point("mymod_keycard", [600, 100, 8]);
    let dir = TestDir::new();
    dir.write_map("Keep.bsp", &scene);
    dir
}

fn level_with(dir: &TestDir, text: &str, options: &[&str]) -> Level {
    dir.write("Keep.toml", text);
    dir.run_args(WAYPOINT_GEN, &[&["Keep.bsp"], options].concat(), 0);
    dir.level("Keep.level.json")
}

fn area_names(level: &Level) -> Vec<&str> {
    level.areas.iter().map(|area| area.name.as_str()).collect()
}

#[test]
fn players_starts_and_the_goal_reach_the_level() {
    let level = level_with(
        &setup(),
        "starts = [[100, 300, 0], 'setpos 200 300 64;setang 0 0 0']\ngoal = 'finish'",
        &[],
    );
    let starts = level.players.starts.iter().map(|start| level.waypoint(*start).position.round());
    assert_eq!(Vec::from_iter(starts), [vec3(100.0, 300.0, 0.0), vec3(200.0, 300.0, 0.0)]);
    let goal = level.goal.as_ref().unwrap();
    let at_goal = level.waypoint(goal.waypoint.unwrap());
    assert!(at_goal.has(&Tag::Goal) && at_goal.position.distance(vec3(700.0, 400.0, 0.0)) < 16.0);
    assert_eq!((level.players.count, goal.entity.as_ref().unwrap().name.as_str()), (2, "Finish"));
}

#[test]
fn areas_are_named_and_merged_by_position() {
    let dir = setup();
    let lobby = "[[areas]]\nname = 'Lobby'\nat = [100, 100, 64]\n";
    let level = level_with(&dir, &format!("{lobby}[[areas]]\nname = 'vault'\nat = 'finish'"), &[]);
    assert_eq!(area_names(&level), ["area-lobby", "area-vault"]);
    assert_eq!(area_names(&level_with(&dir, &format!("{lobby}merge = ['finish']"), &[])), ["area-lobby"]);

    dir.write("Keep.toml", "[[areas]]\nname = 'moon'\nat = [5000, 0, 0]");
    assert!(
        dir.run_args(WAYPOINT_GEN, &["Keep.bsp"], 0).contains("the area at 5000 0 0 has no reachable floor")
    );
}

#[test]
fn classes_and_server_settings_change_the_profile() {
    let dir = setup();
    let finds = |text| {
        let level = level_with(&dir, text, &[]);
        let is_high = |at: Vec3| at.z > 89.0;
        let waypoints = || level.waypoints.iter();
        (waypoints().any(|at| at.is_pickup()), waypoints().any(|at| is_high(at.position)))
    };
    assert_eq!(finds(""), (false, false));
    assert_eq!(finds("[classes]\nitems = ['MyMod_*']"), (true, false));
    assert_eq!(finds("[server]\ngravity = 200"), (false, true));
}

#[test]
fn an_option_overrides_the_files_game() {
    let dir = setup();
    let scout = "game = 'TF2'\nclass = 'Scout'\nstarts = [[100, 300, 0]]";
    let player = |options| {
        let level = level_with(&dir, scout, options);
        (level.game, level.class)
    };
    assert_eq!(player(&[]), ("tf2".into(), Some("scout".into())));
    assert_eq!(player(&["--class", "spy"]), ("tf2".into(), Some("spy".into())));
    assert_eq!(player(&["--game", "css"]), ("css".into(), None));
}

#[test]
fn the_way_a_file_is_saved_makes_no_difference() {
    let dir = setup();
    let clean = level_with(&dir, "goal = 'Finish'\n[server]\ngravity = 200\n", &[]);
    fs::remove_file(dir.path("Keep.toml")).unwrap();
    dir.write("keep.TOML", "\u{feff}# Caf\u{e9}\r\ngoal = \"FINISH\"\r\n\r\n[server]\r\n\tgravity = 200.0");
    dir.run_args(WAYPOINT_GEN, &["Keep.bsp"], 0);
    let level = dir.level("Keep.level.json");
    assert_eq!(Level { fingerprint: clean.fingerprint.clone(), ..level }, clean);
}

#[test]
fn a_folder_run_notices_an_edit_but_not_a_comment() {
    let dir = setup();
    let runs =
        ["goal = 'finish'", "goal = 'finish' # for now", "players = 2", "players = 2\nserver.gravity = 200"];
    let is_redone = runs.map(|text| {
        dir.write("Keep.toml", text);
        dir.run_args(WAYPOINT_GEN, &[".", "-o", "out"], 0).contains("wrote")
    });
    assert_eq!(is_redone, [true, false, true, true]);
}

#[test]
fn a_mistake_is_shown_in_place_with_a_remedy() {
    let dir = setup();
    let mistakes = [
        ("players = 1\ngaol = 'finish'", "Keep.toml:2:1", "did you mean `goal`?"),
        ("goal = 'finnish'", "Keep.toml:1:8", "did you mean `Finish`?"),
        ("goal = 'lamp'", "Keep.toml:1:8", "such as [100, 100, 200] or [700, 100, 200]"),
        ("goal = ''", "Keep.toml:1:8", "give an entity's targetname"),
        ("game = 'hl2md'", "Keep.toml:1:8", "did you mean `hl2"),
        ("class = 'scout'", "Keep.toml:1:9", "remove this line"),
        ("[server]\n\ngravity = -5", "Keep.toml:3:11", "server.gravity"),
        ("starts = [[64, 64, 0], [3900, 300, 100]]", "Keep.toml:1:24", "stand"),
        ("goal = finish", "Keep.toml:1:8", "write \"finish\""),
        ("goal = \u{201c}finish\u{201d}", "Keep.toml:1:8", "a curly quote"),
        ("players = 1\u{a0}", "Keep.toml:1:11", "a no-break space"),
        ("players\u{a0}= 1", "Keep.toml:1:", "a no-break space"),
    ];
    for (text, place, remedy) in mistakes {
        dir.write("Keep.toml", text);
        for (command, more) in [
            (WAYPOINT_GEN, ["-o", "a.json"]),
            (PACK_EXPORT, ["--to", "botrix"]),
            (LEVEL_VIEW, ["-o", "a.svg"]),
        ] {
            let printed = dir.run_args(command, &[&["Keep.bsp"][..], &more].concat(), 2);
            assert!(printed.contains(place) && printed.contains(remedy), "{printed}");
        }
    }
}

#[test]
fn the_example_meets_the_schema_and_fits_its_map() {
    let (dir, text) = (TestDir::new(), fs::read_to_string(in_repository("examples/courtyard.toml")).unwrap());
    jsonschema::validate(&schema("map-toml.schema.json"), &toml::from_str(&text).unwrap()).unwrap();
    dir.write("Keep.bsp", fs::read(in_repository("fixtures/courtyard.bsp")).unwrap());
    let level = level_with(&dir, &text, &[]);
    assert!(area_names(&level).contains(&"area-storehouse") && level.goal.unwrap().waypoint.is_some());
    assert_eq!(level.omissions, Default::default());
}
