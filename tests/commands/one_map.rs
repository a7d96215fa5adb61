//! From one map to its level, its pack and its picture.

use std::collections::BTreeSet;
use std::fs;

use waysmith_map::testing::{courtyard, cuboid, write_phy};
use waysmith_map::{BspLayout, Contents, Solid};

use crate::support::*;

#[test]
fn the_courtyard_has_every_kind_of_move_and_misses_nothing() {
    let dir = TestDir::new();
    let printed = dir.run_args(WAYPOINT_GEN, &[in_repository("fixtures/courtyard.bsp").to_str().unwrap()], 0);
    assert!(
        printed.contains("Half-Life 2: Deathmatch (hl2dm, detected)") && !printed.contains("warning"),
        "{printed}"
    );
    let level = dir.level("courtyard.level.json");
    assert_eq!(level.links.iter().map(|link| link.kind).collect::<BTreeSet<_>>().len(), 9);
    assert_eq!(level.omissions, Default::default());
}

#[test]
fn a_pack_is_the_same_from_the_map_and_from_its_level() {
    let dir = TestDir::new();
    dir.write_map("Yard.bsp", &courtyard());
    dir.write("out/Yard.bsp", dir.bytes("Yard.bsp"));
    dir.run_args(WAYPOINT_GEN, &["Yard.bsp", "-o", "out/any.json", "--threads", "1"], 0);
    let printed = dir.run_args(PACK_EXPORT, &["out/any.json", "--to", "botrix", "-o", "first.way"], 0);
    assert!(
        printed.contains("1 shut to them") && printed.replace('\\', "/").contains("waypoints/yard.way"),
        "{printed}"
    );
    assert!(
        dir.run_args(WAYPOINT_GEN, &["Yard.bsp", "-o", "-"], 0)
            .as_bytes()
            .starts_with(&dir.bytes("out/any.json"))
    );
    dir.run_args(PACK_EXPORT, &["Yard.bsp", "--to", "botrix", "--threads", "3"], 0);
    assert!(
        dir.bytes("first.way") == dir.bytes("yard.way") && dir.bytes("yard.way").starts_with(b"BtxWyard\0")
    );
}

#[test]
fn a_picture_is_the_kind_that_its_name_says() {
    let dir = TestDir::new();
    dir.write_map("a.bsp", &room(512));
    for (name, start) in [("a.PNG", &b"\x89PNG"[..]), ("a.svg", b"<svg")] {
        dir.run_args(LEVEL_VIEW, &["a.bsp", "-o", name, "--size", "300", "--min-height", "-5"], 0);
        assert!(dir.bytes(name).starts_with(start));
    }
    assert!(dir.run_args(LEVEL_VIEW, &["a.bsp", "-o", "a.jpg"], 2).contains(".png or .svg"));
}

#[test]
fn three_bsp_versions_give_one_graph() {
    let dir = TestDir::new();
    let graphs = [19, 20, 21].map(|version| {
        dir.write_map("a.bsp", &room(768).layout(BspLayout { version, ..BspLayout::default() }));
        dir.run_args(WAYPOINT_GEN, &["a.bsp"], 0);
        let level = dir.level("a.level.json");
        (level.game, level.waypoints, level.links)
    });
    assert!(graphs[0] == graphs[1] && graphs[1] == graphs[2]);
}

#[test]
fn missing_models_are_reported_until_the_game_supplies_them() {
    let dir = TestDir::new();
    let scene = room(768).prop("models/wall.mdl", [384, 0, 0], 0.0);
    let wall = Solid::cuboid(cuboid([0, 0, 0], [16, 512, 256]), Contents::SOLID).polyhedron();
    dir.write("hl2mp/gameinfo.txt", "");
    dir.write("hl2mp/models/wall.phy", write_phy(&[wall]));
    dir.write_map("a.bsp", &scene);
    dir.write_map("hl2mp/maps/a.bsp", &scene);
    for (arguments, is_found) in
        [(&["a.bsp"][..], false), (&["a.bsp", "--game-dir", "hl2mp"], true), (&["hl2mp/maps/a.bsp"], true)]
    {
        let printed = dir.run_args(WAYPOINT_GEN, arguments, 0);
        let level = dir.level("a.level.json");
        assert_eq!(
            printed.contains("1 solid prop had no model") && printed.contains("--game-dir"),
            !is_found,
            "{printed}"
        );
        assert_eq!(level.omissions.props_without_model, usize::from(!is_found));
        assert_eq!(level.waypoints.iter().all(|waypoint| waypoint.position.x < 384.0), is_found);
    }
    assert!(dir.run_args(WAYPOINT_GEN, &["a.bsp", "--game-dir", "typo"], 2).contains("no such folder"));
}

#[test]
fn the_game_can_be_overridden_or_given_as_a_profile() {
    let dir = TestDir::new();
    dir.write_map(
        "a.bsp",
        &room(768).block(cuboid([512, 0, 0], [768, 512, 90])).point("info_player_start", [64, 64, 1]),
    );
    let climbs = |arguments: &[&str]| {
        dir.run_args(WAYPOINT_GEN, &[&["a.bsp"], arguments].concat(), 0);
        let level = dir.level("a.level.json");
        (level.game, level.waypoints.iter().any(|waypoint| waypoint.position.z > 89.0))
    };
    assert_eq!(climbs(&[]), ("hl2dm".into(), false));
    assert_eq!(climbs(&["--game", "TF2"]), ("tf2".into(), false));
    assert_eq!(climbs(&["--game", "tf2", "--class", "scout"]), ("tf2".into(), true));
    assert!(
        dir.run_args(PACK_EXPORT, &["a.level.json", "--to", "botrix", "--game", "css"], 2)
            .contains("proved for tf2 scout")
    );

    dir.write(
        "mine.toml",
        dir.run_args(WAYPOINT_GEN, &["--print-profile", "--game", "hl2dm"], 0).replace("600", "200"),
    );
    assert_eq!(climbs(&["--profile", "mine.toml"]), ("hl2dm".into(), true));
    dir.write("example.toml", fs::read(in_repository("examples/low-gravity.toml")).unwrap());
    assert!(climbs(&["--profile", "example.toml"]).1);
    assert!(dir.run_args(WAYPOINT_GEN, &["a.bsp", "--game", "doom"], 2).contains("hl2, hl2dm, css, tf2"));
}
