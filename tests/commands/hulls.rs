//! Saving a map's models on one machine, and using them on another.

use std::fs;

use waysmith_map::testing::{cuboid, write_phy};
use waysmith_map::{Contents, Solid};

use crate::support::*;

/// A map that a prop cuts in two, and a game that has the prop's model.
fn setup() -> TestDir {
    let dir = TestDir::new();
    let wall = Solid::cuboid(cuboid([0, -64, 0], [16, 600, 256]), Contents::SOLID).polyhedron();
    dir.write("hl2mp/gameinfo.txt", "");
    dir.write("hl2mp/models/wall.phy", write_phy(&[wall]));
    dir.write("hl2mp/models/unused.phy", write_phy(&[]));
    dir.write_map("my maps/a.bsp", &room(768).prop("models/wall.mdl", [384, 0, 0], 3.0));
    dir
}

#[test]
fn saved_hulls_give_every_command_what_the_game_gives() {
    let dir = setup();
    let jobs = [
        (WAYPOINT_GEN, "a.json", &[][..]),
        (PACK_EXPORT, "a.way", &["--to", "botrix"]),
        (LEVEL_VIEW, "a.svg", &[]),
    ];
    let results = |more: &[&str]| {
        jobs.map(|(command, file, own)| {
            dir.run_args(command, &[&["my maps/a.bsp", "-o", file], own, more].concat(), 0);
            dir.bytes(file)
        })
    };
    let (without, with_game) = (results(&[]), results(&["--game-dir", "hl2mp"]));
    assert!(
        dir.run_args(PROP_HULLS, &["my maps", "--game-dir", "hl2mp"], 0).contains("1 model from outside")
    );
    fs::remove_dir_all(dir.path("hl2mp")).unwrap();
    assert!(results(&[]) == with_game && with_game != without);

    let saved = String::from_utf8(dir.bytes("my maps/a.hulls")).unwrap();
    assert!(saved.len() < 1000 && !saved.contains("unused"), "{saved}");
    dir.write("my maps/a.hulls", format!("\u{feff}{}", saved.replace('\n', "\r\n")));
    assert!(results(&[]) == with_game);
}

#[test]
fn saving_again_without_the_game_loses_nothing() {
    let dir = setup();
    assert!(dir.run_args(PROP_HULLS, &["my maps/a.bsp"], 2).contains("--game-dir"));
    dir.run_args(PROP_HULLS, &["my maps/a.bsp", "--game-dir", "hl2mp"], 0);
    let saved = dir.bytes("my maps/a.hulls");
    dir.run_args(PROP_HULLS, &["my maps/a.bsp"], 0);
    assert_eq!(dir.bytes("my maps/a.hulls"), saved);
    let over_the_map = ["my maps/a.bsp", "-o", "my maps/a.bsp"];
    assert!(dir.run_args(PROP_HULLS, &over_the_map, 2).contains("--force"));
}

#[test]
fn a_damaged_file_is_named_and_can_be_saved_afresh() {
    let dir = setup();
    let piece = r#"{"points": [[0, 0, 0]], "faces": [[0, 1, 2]]}"#;
    let damaged =
        format!(r#"{{"format": 1, "models": [{{"model": "m", "shape": "hulls", "pieces": [{piece}]}}]}}"#);
    for (text, cause) in [("<<<<<<< HEAD", "line 1"), (r#"{"format": 2}"#, "format 2"), (&damaged, "damaged")]
    {
        dir.write("my maps/a.hulls", text);
        let printed = dir.run_args(WAYPOINT_GEN, &["my maps/a.bsp"], 2);
        assert!(printed.contains("a.hulls") && printed.contains(cause), "{printed}");
    }
    dir.run_args(PROP_HULLS, &["my maps/a.bsp", "--game-dir", "hl2mp", "--force"], 0);
    assert!(!dir.run_args(WAYPOINT_GEN, &["my maps/a.bsp"], 0).contains("warning"));
}
