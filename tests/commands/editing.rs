//! `waypoint-edit`.

use glam::vec3;
use waysmith_level::{Aim, EditFailure, Level, Tag};
use waysmith_map::testing::cuboid;

use crate::support::*;

fn level_of(dir: &TestDir, map: &str) -> Level {
    dir.run_args(WAYPOINT_GEN, &[map, "-o", "now.json"], 0);
    dir.level("now.json")
}

fn area_names(dir: &TestDir) -> Vec<String> {
    let listing = dir.run(WAYPOINT_EDIT, "maze.vmf area list", 0);
    listing.lines().map(|line| line.split(':').next().unwrap().into()).collect()
}

#[test]
fn edits_survive_a_recompile_and_the_link_that_is_blocked_is_reported() {
    let dir = TestDir::new();
    dir.write_map("keep.bsp", &room(1024));
    let first = level_of(&dir, "keep.bsp");
    let removed = first.nearest(vec3(150.0, 420.0, 0.0)).unwrap();
    dir.run(WAYPOINT_EDIT, "keep.bsp link 560 100 0 840 100 0", 0);
    dir.run(
        WAYPOINT_EDIT,
        &format!("keep.bsp remove {}", first.waypoint(removed).position.to_string().replace(' ', "")),
        0,
    );
    dir.run_args(
        WAYPOINT_EDIT,
        &["keep.bsp", "tag", "setpos 300.000000 30.000000 64.031250;setang 4.50 91.00 0.00", "Sniper"],
        0,
    );
    dir.run(WAYPOINT_GEN, "keep.bsp", 0);
    assert_eq!(findings(&dir.check_report("keep.bsp", 0)), [""; 0]);
    let file = dir.text("keep.toml");

    let wing = room(1024)
        .room(cuboid([1056, 0, 0], [1400, 512, 256]))
        .carve(cuboid([1000, 200, 0], [1060, 300, 128]));
    dir.write_map("keep.bsp", &wing.block(cuboid([690, 0, 0], [706, 300, 256])));
    let mut found = findings(&dir.check_report("keep.bsp", 0));
    found.sort();
    assert_eq!(found, ["warning stale-level", "warning unfit-edit"]);
    let printed = dir.run(LEVEL_VIEW, "keep.level.json -o keep.html", 2);
    assert!(printed.contains("stale") && printed.contains("keep.bsp"), "{printed}");

    let printed = dir.run(WAYPOINT_GEN, "keep.bsp", 0);
    assert!(
        printed.contains("warning: edit 1 (link 560 100 0 to 840 100 0): no player makes that move"),
        "{printed}"
    );
    let level = dir.level("keep.level.json");
    assert_eq!(
        Vec::from_iter(level.edits.iter().map(|it| it.misfit)),
        [Some(EditFailure::Unproved), None, None]
    );
    assert!(level.waypoints.iter().any(|it| it.position.x > 1100.0));
    assert!(level.waypoints.iter().all(|it| it.position.distance(first.waypoint(removed).position) > 24.0));
    let sniper = level.waypoint(level.nearest(vec3(300.0, 30.0, 0.0)).unwrap());
    assert!(sniper.has(&Tag::Sniper { aim: Aim([4.5, 91.0]) }));
    assert_eq!(dir.text("keep.toml"), file);
    assert!(dir.run(WAYPOINT_EDIT, "keep.bsp list", 0).contains("no player makes that move"));
}

#[test]
fn the_file_keeps_its_comments_its_order_and_its_line_endings() {
    let (dir, text) = (
        TestDir::new(),
        "\u{feff}# Ours\r\nplayers  = 2 # both\r\n\r\n[server]\r\ngravity = 500\r\n# end\r\n",
    );
    dir.write_map("my map.bsp", &room(512).moved(0.0, vec3(-900.0, -900.0, 0.0)));
    dir.write("My Map.TOML", text);
    dir.run_args(WAYPOINT_EDIT, &["my map.bsp", "add", "-880", "-410", "64", "--threads", "1"], 0);
    assert_eq!(
        dir.text("My Map.TOML"),
        format!("{text}\r\n[[edits]]\r\ndo = \"add\"\r\nat = [-880, -410, 64]\r\n")
    );
    let printed = dir.run_args(WAYPOINT_EDIT, &["my map.bsp", "info", "-880,-410,64"], 0);
    assert!(printed.contains("setpos -880 -410 1") && printed.contains(": walk"), "{printed}");
    dir.run_args(WAYPOINT_EDIT, &["my map.bsp", "undo"], 0);
    assert_eq!(dir.text("My Map.TOML"), text);
    assert!(dir.run_args(WAYPOINT_EDIT, &["my map.bsp", "undo"], 2).contains("0 edits"));
}

#[test]
fn what_does_not_fit_is_refused_and_a_forced_link_is_reported_by_every_check() {
    let dir = TestDir::new();
    dir.write_map("m.bsp", &room(1024).block(cuboid([500, 0, 0], [516, 300, 256])));
    let link = "m.bsp link 440 100 0 580 100 0";
    assert!(dir.run(WAYPOINT_EDIT, link, 1).contains("no player makes that move"));
    for (arguments, status, words) in [
        ("m.bsp add 9000 0 0", 1, "no player can stand there"),
        ("m.bsp move 9 9000 0 0", 1, "to 9000 0 0: no player can stand there"),
        ("m.bsp link -9000 0 0 9", 1, "link -9000 0 0 to"),
        ("m.bsp link 9 440 100 0", 2, "put the position in quotes"),
        ("m.bsp remove 9999", 2, "no waypoint 9999"),
        ("m.bsp add nobody", 2, "no entity of the map is named"),
        ("m.bsp tag 0 sniper", 2, "needs a direction"),
        ("m.bsp tag 0 snipper", 2, "`sniper`"),
        ("m.bsp add nan 0 0", 2, "must be a number"),
        ("m.bsp area set a)b 0", 2, "cannot use this name"),
        ("m.bsp area set roof 9000 0 0", 1, "no way to that floor"),
        ("m.level.json list", 2, "not a map"),
    ] {
        assert!(dir.run(WAYPOINT_EDIT, arguments, status).contains(words), "{arguments}");
    }
    assert!(!dir.path("m.toml").exists());
    assert!(dir.run(WAYPOINT_EDIT, &format!("{link} --force"), 0).contains("kept by force"));
    assert_eq!(findings(&dir.check_report("m.bsp", 0)), ["warning forced-link"]);
    assert_eq!(level_of(&dir, "m.bsp").links.iter().filter(|link| link.forced).count(), 1);
    dir.run(WAYPOINT_EDIT, "m.bsp forget 1", 0);
    assert_eq!(findings(&dir.check_report("m.bsp", 0)), [""; 0]);
}

#[test]
fn an_edit_that_cuts_the_graph_in_two_says_so() {
    let dir = TestDir::new();
    dir.build_two_rooms("m.vmf", "gate,Open");
    let [near, far] = level_of(&dir, "m.vmf").doors[0].sides.unwrap();
    let printed = dir.run(WAYPOINT_EDIT, &format!("m.vmf unlink {} {} --both-ways", near.0, far.0), 0);
    assert!(printed.contains("no link leads from the spawns to"), "{printed}");
}

#[test]
fn areas_are_named_renamed_joined_and_removed() {
    let dir = TestDir::new();
    dir.build_maze("maze.vmf");
    dir.write("maze.toml", "");
    let automatic = area_names(&dir);
    let has = |name: &str| area_names(&dir).iter().any(|own| own == name);
    dir.run(WAYPOINT_EDIT, &format!("maze.vmf area rename {} Hall", automatic[1]), 0);
    dir.run(WAYPOINT_EDIT, "maze.vmf area rename hall lobby", 0);
    assert!(has("area-lobby") && !has("area-hall") && area_names(&dir).len() == automatic.len());
    assert!(dir.run(WAYPOINT_EDIT, "maze.vmf area rename loby x", 2).contains("area-lobby"));

    let level = level_of(&dir, "maze.vmf");
    let other =
        level.waypoints.iter().position(|it| level.areas[it.area as usize].name != "area-lobby").unwrap();
    dir.run(WAYPOINT_EDIT, &format!("maze.vmf area set lobby {other}"), 0);
    let level = level_of(&dir, "maze.vmf");
    assert_eq!(level.areas[level.waypoints[other].area as usize].name, "area-lobby");
    dir.run(WAYPOINT_EDIT, "maze.vmf area remove lobby", 0);
    assert_eq!(area_names(&dir), automatic);
    dir.run(WAYPOINT_EDIT, &format!("maze.vmf area remove {}", automatic[2]), 0);
    assert_eq!(area_names(&dir).len(), automatic.len() - 1);
}

#[test]
fn an_edit_is_not_saved_twice_and_a_change_of_ids_is_reported() {
    let dir = TestDir::new();
    dir.write_map("keep.bsp", &room(1024));
    assert!(dir.run(WAYPOINT_EDIT, "keep.bsp add 500 30 0", 0).contains("ids have changed"));
    let file = dir.text("keep.toml");
    assert!(dir.run(WAYPOINT_EDIT, "keep.bsp add 500 30 0", 2).contains("edit 1 already"));
    assert_eq!(dir.text("keep.toml"), file);
}

#[test]
fn a_lost_tag_is_reported_by_the_edit_the_list_and_every_generation() {
    let dir = TestDir::new();
    dir.write_map("m.bsp", &room(1024).point("weapon_357", [700, 200, 4]));
    assert!(!dir.run(WAYPOINT_EDIT, "m.bsp move 700 200 0 725 200 0", 0).contains("warning"));
    let warning = "warning: edit 2 (remove 725 200 0) loses the waypoint of weapon_357 at 700 200 4";
    assert!(dir.run(WAYPOINT_EDIT, "m.bsp remove 725 200 0", 0).contains(warning));
    assert!(!dir.run(WAYPOINT_EDIT, "m.bsp add 300 30 0", 0).contains("warning"));
    assert!(dir.run(WAYPOINT_EDIT, "m.bsp list", 0).contains(warning));
    assert!(dir.run(WAYPOINT_GEN, "m.bsp", 0).contains(warning));

    dir.write("m.toml", "[[edits]]\ndo = 'keep-out'\nat = [500, 0, 0]\nto = [520, 512, 0]\n");
    let printed = dir.run(WAYPOINT_GEN, "m.bsp", 0);
    assert!(printed.contains("no link leads from the spawns to 1 weapon_357"), "{printed}");
}

#[test]
fn a_two_way_link_that_fails_one_way_says_which() {
    let dir = TestDir::new();
    dir.write_map("m.bsp", &room(1024).block(cuboid([600, 0, 0], [1024, 512, 120])));
    dir.run(WAYPOINT_EDIT, "m.bsp seed 800 200 130", 0);
    dir.run(WAYPOINT_EDIT, "m.bsp add 640 18 120", 0);
    dir.run(WAYPOINT_EDIT, "m.bsp add 520 18 0", 0);
    let link = "m.bsp link 640 18 120 520 18 0 --both-ways";
    let words = "the way from 520 18 0 to 640 18 120 fails";
    for (arguments, status) in [(link, 1), (&format!("{link} --force"), 0)] {
        let printed = dir.run(WAYPOINT_EDIT, arguments, status);
        assert!(printed.contains(words), "{printed}");
    }
}
