//! Saving a map's models on one machine, and using them on another.

use std::fs;

use waysmith_map::testing::{cuboid, write_phy};
use waysmith_map::{Contents, Solid};

use crate::support::{Desk, LEVEL_VIEW, PACK_EXPORT, PROP_HULLS, WAYPOINT_GEN, room};

/// A map that a prop cuts in two, and a game that has the prop's model.
fn desk() -> Desk {
    let desk = Desk::new();
    let wall = Solid::cuboid(cuboid([0, -64, 0], [16, 600, 256]), Contents::SOLID).polyhedron();
    desk.put("hl2mp/gameinfo.txt", "");
    desk.put("hl2mp/models/wall.phy", write_phy(&[wall]));
    desk.put("hl2mp/models/unused.phy", write_phy(&[]));
    desk.put_map("my maps/a.bsp", &room(768).prop("models/wall.mdl", [384, 0, 0], 3.0));
    desk
}

#[test]
fn saved_hulls_give_every_command_what_the_game_gives() {
    let desk = desk();
    let jobs = [
        (WAYPOINT_GEN, "a.json", &[][..]),
        (PACK_EXPORT, "a.way", &["--to", "botrix"]),
        (LEVEL_VIEW, "a.svg", &[]),
    ];
    let results = |more: &[&str]| {
        jobs.map(|(command, file, own)| {
            desk.run(command, &[&["my maps/a.bsp", "-o", file], own, more].concat(), 0);
            desk.bytes(file)
        })
    };
    let (without, with_game) = (results(&[]), results(&["--game-dir", "hl2mp"]));
    assert!(desk.run(PROP_HULLS, &["my maps", "--game-dir", "hl2mp"], 0).contains("1 model from outside"));
    fs::remove_dir_all(desk.path("hl2mp")).unwrap();
    assert!(results(&[]) == with_game && with_game != without);

    let saved = String::from_utf8(desk.bytes("my maps/a.hulls")).unwrap();
    assert!(saved.len() < 1000 && !saved.contains("unused"), "{saved}");
    desk.put("my maps/a.hulls", format!("\u{feff}{}", saved.replace('\n', "\r\n")));
    assert!(results(&[]) == with_game);
}

#[test]
fn saving_again_without_the_game_loses_nothing() {
    let desk = desk();
    assert!(desk.run(PROP_HULLS, &["my maps/a.bsp"], 2).contains("--game-dir"));
    desk.run(PROP_HULLS, &["my maps/a.bsp", "--game-dir", "hl2mp"], 0);
    let saved = desk.bytes("my maps/a.hulls");
    desk.run(PROP_HULLS, &["my maps/a.bsp"], 0);
    assert_eq!(desk.bytes("my maps/a.hulls"), saved);
    let over_the_map = ["my maps/a.bsp", "-o", "my maps/a.bsp"];
    assert!(desk.run(PROP_HULLS, &over_the_map, 2).contains("--force"));
}

#[test]
fn a_damaged_file_is_named_and_can_be_saved_afresh() {
    let desk = desk();
    let piece = r#"{"points": [[0, 0, 0]], "faces": [[0, 1, 2]]}"#;
    let damaged =
        format!(r#"{{"format": 1, "models": [{{"model": "m", "shape": "hulls", "pieces": [{piece}]}}]}}"#);
    for (text, cause) in [("<<<<<<< HEAD", "line 1"), (r#"{"format": 2}"#, "format 2"), (&damaged, "damaged")]
    {
        desk.put("my maps/a.hulls", text);
        let said = desk.run(WAYPOINT_GEN, &["my maps/a.bsp"], 2);
        assert!(said.contains("a.hulls") && said.contains(cause), "{said}");
    }
    desk.run(PROP_HULLS, &["my maps/a.bsp", "--game-dir", "hl2mp", "--force"], 0);
    assert!(!desk.run(WAYPOINT_GEN, &["my maps/a.bsp"], 0).contains("warning"));
}
