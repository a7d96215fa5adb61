//! `waypoint-edit`.

use glam::vec3;
use waysmith_level::{Aim, EditFailure, Level, Tag};
use waysmith_map::testing::cuboid;

use crate::support::*;

fn level_of(desk: &Desk, map: &str) -> Level {
    desk.run(WAYPOINT_GEN, &[map, "-o", "now.json"], 0);
    desk.level("now.json")
}

fn area_names(desk: &Desk) -> Vec<String> {
    let listing = desk.line(WAYPOINT_EDIT, "maze.vmf area list", 0);
    listing.lines().map(|line| line.split(':').next().unwrap().into()).collect()
}

#[test]
fn edits_survive_a_recompile_and_the_link_that_is_blocked_is_reported() {
    let desk = Desk::new();
    desk.put_map("keep.bsp", &room(1024));
    let first = level_of(&desk, "keep.bsp");
    let doomed = first.nearest(vec3(150.0, 420.0, 0.0)).unwrap();
    desk.line(WAYPOINT_EDIT, "keep.bsp link 560 100 0 840 100 0", 0);
    desk.line(
        WAYPOINT_EDIT,
        &format!("keep.bsp remove {}", first.waypoint(doomed).position.to_string().replace(' ', "")),
        0,
    );
    desk.run(
        WAYPOINT_EDIT,
        &["keep.bsp", "tag", "setpos 300.000000 30.000000 64.031250;setang 4.50 91.00 0.00", "Sniper"],
        0,
    );
    desk.line(WAYPOINT_GEN, "keep.bsp", 0);
    assert_eq!(findings(&desk.report("keep.bsp", 0)), [""; 0]);
    let file = desk.text("keep.toml");

    let wing = room(1024)
        .room(cuboid([1056, 0, 0], [1400, 512, 256]))
        .carve(cuboid([1000, 200, 0], [1060, 300, 128]));
    desk.put_map("keep.bsp", &wing.block(cuboid([690, 0, 0], [706, 300, 256])));
    let mut found = findings(&desk.report("keep.bsp", 0));
    found.sort();
    assert_eq!(found, ["warning stale-level", "warning unfit-edit"]);
    let said = desk.line(LEVEL_VIEW, "keep.level.json -o keep.html", 2);
    assert!(said.contains("stale") && said.contains("keep.bsp"), "{said}");

    let said = desk.line(WAYPOINT_GEN, "keep.bsp", 0);
    assert!(
        said.contains("warning: edit 1 (link 560 100 0 to 840 100 0): no player makes that move"),
        "{said}"
    );
    let level = desk.level("keep.level.json");
    assert_eq!(
        Vec::from_iter(level.edits.iter().map(|it| it.misfit)),
        [Some(EditFailure::Unproved), None, None]
    );
    assert!(level.waypoints.iter().any(|it| it.position.x > 1100.0));
    assert!(level.waypoints.iter().all(|it| it.position.distance(first.waypoint(doomed).position) > 24.0));
    let sniper = level.waypoint(level.nearest(vec3(300.0, 30.0, 0.0)).unwrap());
    assert!(sniper.has(&Tag::Sniper { aim: Aim([4.5, 91.0]) }));
    assert_eq!(desk.text("keep.toml"), file);
    assert!(desk.line(WAYPOINT_EDIT, "keep.bsp list", 0).contains("no player makes that move"));
}

#[test]
fn the_file_keeps_its_comments_its_order_and_its_line_endings() {
    let (desk, text) =
        (Desk::new(), "\u{feff}# Ours\r\nplayers  = 2 # both\r\n\r\n[server]\r\ngravity = 500\r\n# end\r\n");
    desk.put_map("my map.bsp", &room(512).moved(0.0, vec3(-900.0, -900.0, 0.0)));
    desk.put("My Map.TOML", text);
    desk.run(WAYPOINT_EDIT, &["my map.bsp", "add", "-880", "-410", "64", "--threads", "1"], 0);
    assert_eq!(
        desk.text("My Map.TOML"),
        format!("{text}\r\n[[edits]]\r\ndo = \"add\"\r\nat = [-880, -410, 64]\r\n")
    );
    let said = desk.run(WAYPOINT_EDIT, &["my map.bsp", "info", "-880,-410,64"], 0);
    assert!(said.contains("setpos -880 -410 1") && said.contains(": walk"), "{said}");
    desk.run(WAYPOINT_EDIT, &["my map.bsp", "undo"], 0);
    assert_eq!(desk.text("My Map.TOML"), text);
    assert!(desk.run(WAYPOINT_EDIT, &["my map.bsp", "undo"], 2).contains("0 edits"));
}

#[test]
fn what_does_not_fit_is_refused_and_a_forced_link_is_reported_ever_after() {
    let desk = Desk::new();
    desk.put_map("m.bsp", &room(1024).block(cuboid([500, 0, 0], [516, 300, 256])));
    let link = "m.bsp link 440 100 0 580 100 0";
    assert!(desk.line(WAYPOINT_EDIT, link, 1).contains("no player makes that move"));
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
        assert!(desk.line(WAYPOINT_EDIT, arguments, status).contains(words), "{arguments}");
    }
    assert!(!desk.path("m.toml").exists());
    assert!(desk.line(WAYPOINT_EDIT, &format!("{link} --force"), 0).contains("kept by force"));
    assert_eq!(findings(&desk.report("m.bsp", 0)), ["warning forced-link"]);
    assert_eq!(level_of(&desk, "m.bsp").links.iter().filter(|link| link.forced).count(), 1);
    desk.line(WAYPOINT_EDIT, "m.bsp forget 1", 0);
    assert_eq!(findings(&desk.report("m.bsp", 0)), [""; 0]);
}

#[test]
fn an_edit_that_cuts_the_graph_in_two_says_so() {
    let desk = Desk::new();
    desk.put_rooms("m.vmf", "gate,Open");
    let [near, far] = level_of(&desk, "m.vmf").doors[0].sides.unwrap();
    let said = desk.line(WAYPOINT_EDIT, &format!("m.vmf unlink {} {} --both-ways", near.0, far.0), 0);
    assert!(said.contains("no link leads from the spawns to"), "{said}");
}

#[test]
fn areas_are_named_renamed_joined_and_removed() {
    let desk = Desk::new();
    desk.put_maze("maze.vmf");
    desk.put("maze.toml", "");
    let usual = area_names(&desk);
    let has = |name: &str| area_names(&desk).iter().any(|own| own == name);
    desk.line(WAYPOINT_EDIT, &format!("maze.vmf area rename {} Hall", usual[1]), 0);
    desk.line(WAYPOINT_EDIT, "maze.vmf area rename hall lobby", 0);
    assert!(has("area-lobby") && !has("area-hall") && area_names(&desk).len() == usual.len());
    assert!(desk.line(WAYPOINT_EDIT, "maze.vmf area rename loby x", 2).contains("area-lobby"));

    let level = level_of(&desk, "maze.vmf");
    let other =
        level.waypoints.iter().position(|it| level.areas[it.area as usize].name != "area-lobby").unwrap();
    desk.line(WAYPOINT_EDIT, &format!("maze.vmf area set lobby {other}"), 0);
    let level = level_of(&desk, "maze.vmf");
    assert_eq!(level.areas[level.waypoints[other].area as usize].name, "area-lobby");
    desk.line(WAYPOINT_EDIT, "maze.vmf area remove lobby", 0);
    assert_eq!(area_names(&desk), usual);
    desk.line(WAYPOINT_EDIT, &format!("maze.vmf area remove {}", usual[2]), 0);
    assert_eq!(area_names(&desk).len(), usual.len() - 1);
}

#[test]
fn an_edit_is_not_saved_twice_and_a_change_of_ids_is_told() {
    let desk = Desk::new();
    desk.put_map("keep.bsp", &room(1024));
    assert!(desk.line(WAYPOINT_EDIT, "keep.bsp add 500 30 0", 0).contains("ids have changed"));
    let file = desk.text("keep.toml");
    assert!(desk.line(WAYPOINT_EDIT, "keep.bsp add 500 30 0", 2).contains("edit 1 already"));
    assert_eq!(desk.text("keep.toml"), file);
}

#[test]
fn a_lost_tag_is_told_by_the_edit_the_list_and_every_generation() {
    let desk = Desk::new();
    desk.put_map("m.bsp", &room(1024).point("weapon_357", [700, 200, 4]));
    assert!(!desk.line(WAYPOINT_EDIT, "m.bsp move 700 200 0 725 200 0", 0).contains("warning"));
    let warning = "warning: edit 2 (remove 725 200 0) loses the waypoint of weapon_357 at 700 200 4";
    assert!(desk.line(WAYPOINT_EDIT, "m.bsp remove 725 200 0", 0).contains(warning));
    assert!(!desk.line(WAYPOINT_EDIT, "m.bsp add 300 30 0", 0).contains("warning"));
    assert!(desk.line(WAYPOINT_EDIT, "m.bsp list", 0).contains(warning));
    assert!(desk.line(WAYPOINT_GEN, "m.bsp", 0).contains(warning));

    desk.put("m.toml", "[[edits]]\ndo = 'keep-out'\nat = [500, 0, 0]\nto = [520, 512, 0]\n");
    let said = desk.line(WAYPOINT_GEN, "m.bsp", 0);
    assert!(said.contains("no link leads from the spawns to 1 weapon_357"), "{said}");
}

#[test]
fn a_two_way_link_that_fails_one_way_says_which() {
    let desk = Desk::new();
    desk.put_map("m.bsp", &room(1024).block(cuboid([600, 0, 0], [1024, 512, 120])));
    desk.line(WAYPOINT_EDIT, "m.bsp seed 800 200 130", 0);
    desk.line(WAYPOINT_EDIT, "m.bsp add 640 18 120", 0);
    desk.line(WAYPOINT_EDIT, "m.bsp add 520 18 0", 0);
    let link = "m.bsp link 640 18 120 520 18 0 --both-ways";
    let words = "the way from 520 18 0 to 640 18 120 fails";
    for (arguments, status) in [(link, 1), (&format!("{link} --force"), 0)] {
        let said = desk.line(WAYPOINT_EDIT, arguments, status);
        assert!(said.contains(words), "{said}");
    }
}
