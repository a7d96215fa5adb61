//! `bot-playtest` on folders, and what `pack-export` and `level-view` say of a pack's fitness.

use serde_json::Value;
use waysmith_map::Entity;
use waysmith_map::testing::cuboid;

use crate::support::*;

/// In one map, bots have no way to the button that opens the door to its only pickup.
fn folder() -> TestDir {
    let (dir, open) = (TestDir::new(), room(1024).point("item_healthkit", [900, 300, 8]));
    let door =
        Entity::new("func_door").with("targetname", "gate").with("movedir", "-90 0 0").with("spawnflags", 0);
    let button = Entity::new("func_button").with("spawnflags", 1025).with("OnPressed", "gate,Open,,0,-1");
    let shut = open.clone().brush_entity(door, cuboid([600, 0, 0], [616, 512, 256]));
    dir.write_map("maps/dm_open.bsp", &open);
    dir.write_map("maps/dm_shut.bsp", &shut.brush_entity(button, cuboid([0, 300, 48], [4, 316, 64])));
    dir
}

fn json(dir: &TestDir, arguments: &str, status: i32) -> Value {
    let output = dir.command(BOT_PLAYTEST, &format!("{arguments} --format json")).output().unwrap();
    let report = serde_json::from_slice(&output.stdout).unwrap();
    jsonschema::validate(&schema("playtest-rotation.schema.json"), &report).unwrap();
    assert_eq!(output.status.code(), Some(status));
    report
}

#[test]
fn each_map_gets_a_row_and_the_fit_ones_make_the_map_cycle() {
    let dir = folder();
    let table = dir.run(BOT_PLAYTEST, "maps --to rcbot2 --games 20 --mapcycle mapcycle.txt", 0);
    let row = |map: &str| {
        Vec::from_iter(table.lines().find(|it| it.starts_with(map)).unwrap().split_whitespace()).join(" ")
    };
    assert_eq!(row("dm_open"), "dm_open 1/1 - 100% 20/20 20/20 - yes");
    assert!(
        row("dm_shut").starts_with("dm_shut 0/1 - 0% 0/20 - 584 ") && table.contains("1 of 2 maps fit"),
        "{table}"
    );
    assert_eq!(
        Vec::from_iter(dir.text("mapcycle.txt").lines().filter(|it| !it.starts_with("//"))),
        ["dm_open"]
    );

    dir.write("mapcycle.txt", "dm_mine\n");
    dir.assert_refused(BOT_PLAYTEST, "maps --games 5 --mapcycle mapcycle.txt", "--force");
    dir.assert_refused(BOT_PLAYTEST, "maps/dm_shut.bsp --games 5 --mapcycle new.txt", "no map is fit");
    dir.assert_refused(BOT_PLAYTEST, "maps --embodied", "only get a table");
}

#[test]
fn the_json_is_the_same_with_any_number_of_threads_and_a_broken_map_stops_no_other() {
    let dir = folder();
    let report = json(&dir, "maps --to navbot --games 20 --threads 1", 0);
    assert_eq!(report, json(&dir, "maps --to navbot --games 20 --threads 3", 0));
    assert_eq!([&report["maps"][0]["games"], &report["maps"][0]["finished"]], [20, 20]);

    dir.write("maps/dm_broken.bsp", "VBSP");
    let maps = &json(&dir, "maps --games 5", 2)["maps"];
    assert!(maps[0]["error"].is_string() && maps[0]["path"].as_str().unwrap().ends_with("dm_broken.bsp"));
    assert_eq!([&maps[0]["fit"], &maps[1]["fit"], &maps[2]["fit"]], [false, true, false]);
}

#[test]
fn an_export_says_when_its_pack_is_unfit_or_untried() {
    let dir = folder();
    assert!(!dir.run(PACK_EXPORT, "maps/dm_open.bsp --to botrix", 0).contains("unfit"));
    assert!(dir.run(PACK_EXPORT, "maps/dm_shut.bsp --to botrix", 0).contains("unfit for a rotation"));

    dir.run(WAYPOINT_GEN, "maps/dm_open.bsp -o levels/", 0);
    assert!(dir.run(PACK_EXPORT, "levels --to nav -o out", 0).contains("no simulated bot has tried"));
    assert!(dir.run(PACK_EXPORT, "levels --to nav -o out", 0).contains("1 skipped"));
    assert!(dir.run(PACK_EXPORT, "maps/dm_open.bsp --to nav -o tried.nav", 0).contains("finish 200 of 200"));
    assert!(dir.run(PACK_EXPORT, "maps --to nav -o out", 0).contains("2 written"));
    assert!(dir.bytes("out/dm_open.nav") == dir.bytes("tried.nav"));
}

#[test]
fn a_mesh_is_never_left_in_a_layout_that_its_game_would_misread() {
    let dir = TestDir::new();
    dir.write_map(
        "a.bsp",
        &room(1024).point("info_player_start", [900, 300, 1]).point("info_player_teamspawn", [500, 300, 1]),
    );
    dir.write("tf/gameinfo.txt", "x");
    assert!(dir.run(BOT_PLAYTEST, "a.bsp --game tf2 --to nav --games 5", 0).contains("  fit for a rotation"));
    dir.run(PACK_EXPORT, "a.bsp --game css --to navbot -o css.smnav", 0);
    dir.run(PACK_EXPORT, "a.bsp --game tf2 --graph css.smnav --to navbot -o tf2.smnav", 0);
    for (file, is_misread) in [("css", true), ("tf2", false)] {
        let printed = dir.run(BOT_PLAYTEST, &format!("a.bsp --game tf2 --graph {file}.smnav --games 5"), 0);
        assert_eq!(printed.contains("the layout of another game"), is_misread);
    }
    dir.assert_refused(PACK_EXPORT, "a.bsp --game css --to navbot --install tf", "would misread");
}

#[test]
fn a_picture_shows_the_pack_in_place_of_the_level() {
    let dir = folder();
    let dots = |options: &str| {
        dir.run(LEVEL_VIEW, &format!("maps/dm_shut.bsp -o a.svg{options}"), 0);
        dir.text("a.svg").matches("<circle").count()
    };
    assert!(dots(" --to rcbot2") < dots(""));
}
