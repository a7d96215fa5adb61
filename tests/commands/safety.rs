//! Nothing is lost, and bad input gets an error.

use crate::support::*;

#[test]
fn a_map_is_not_overwritten() {
    let dir = TestDir::new();
    dir.write_map("a.bsp", &room(512));
    let map = dir.bytes("a.bsp");
    assert!(dir.run_args(WAYPOINT_GEN, &["a.bsp", "-o", "a.bsp"], 2).contains("--force"));
    assert!(dir.run_args(PACK_EXPORT, &["a.bsp", "--to", "botrix", "-o", "a.bsp"], 2).contains("--force"));
    dir.write("a.png", &map);
    assert!(dir.run_args(LEVEL_VIEW, &["a.bsp", "-o", "a.png"], 2).contains("--force"));
    assert!(dir.bytes("a.bsp") == map && dir.bytes("a.png") == map);
}

#[test]
fn an_edited_pack_is_replaced_only_by_force() {
    let dir = TestDir::new();
    let export = |more: &[&str], status| {
        dir.run_args(PACK_EXPORT, &[&["a.bsp", "--to", "botrix"], more].concat(), status)
    };
    for length in [512, 768] {
        dir.write_map("a.bsp", &room(length));
        export(&[], 0);
    }
    let mut edited = dir.bytes("a.way");
    edited[80] ^= 1;
    dir.write("a.way", &edited);
    export(&[], 2);
    assert!(dir.bytes("a.way") == edited);
    export(&["--force"], 0);
    assert!(dir.bytes("a.way") != edited);
}

#[test]
fn a_failed_run_leaves_the_old_level_as_it_was() {
    let dir = TestDir::new();
    dir.write_map("a.bsp", &room(512));
    dir.run_args(WAYPOINT_GEN, &["a.bsp"], 0);
    let level = dir.bytes("a.level.json");
    assert!(dir.run_args(WAYPOINT_GEN, &["a.bsp", "--game", "dods"], 2).contains("info_player_allies"));
    assert!(dir.bytes("a.level.json") == level);
    assert_eq!(std::fs::read_dir(dir.path("")).unwrap().count(), 2);
}

#[test]
fn every_error_names_the_file_and_a_remedy() {
    let dir = TestDir::new();
    dir.write("goldsrc.bsp", b"\x1e\0\0\0");
    dir.write("cut.json", "{\"format\": 1, \"game\"");
    dir.write("wide.json", b"\xff\xfe{\0");
    for name in ["goldsrc.bsp", "cut.json", "wide.json", "absent.bsp", "absent.json"] {
        for (command, more) in
            [(WAYPOINT_GEN, &[][..]), (PACK_EXPORT, &["--to", "botrix"]), (LEVEL_VIEW, &["-o", "a.png"])]
        {
            let printed = dir.run_args(command, &[&[name], more].concat(), 2);
            assert!(
                printed.starts_with(&format!("error: {name}: ")) && printed.contains("\n  help: "),
                "{printed}"
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through_and_stays_a_link() {
    let dir = TestDir::new();
    dir.write_map("a.bsp", &room(512));
    dir.write("real.json", "");
    std::os::unix::fs::symlink("real.json", dir.path("link.json")).unwrap();
    dir.run_args(WAYPOINT_GEN, &["a.bsp", "-o", "link.json"], 0);
    assert!(dir.path("link.json").is_symlink() && dir.level("real.json").map == "a");
}

#[test]
fn what_powershell_saves_as_utf16_is_read() {
    let dir = TestDir::new();
    dir.write_map("a.bsp", &room(512));
    let profile = format!("\u{feff}{}", dir.run(WAYPOINT_GEN, "--print-profile --game hl2dm", 0));
    dir.write("narrow.toml", &profile);
    dir.write("wide.toml", Vec::from_iter(profile.encode_utf16().flat_map(u16::to_le_bytes)));
    dir.run(WAYPOINT_GEN, "a.bsp --profile narrow.toml -o narrow.json", 0);
    dir.run(WAYPOINT_GEN, "a.bsp --profile wide.toml -o wide.json", 0);
    assert_eq!(dir.text("wide.json"), dir.text("narrow.json"));
}

#[test]
fn only_a_single_result_goes_to_standard_output() {
    let dir = TestDir::new();
    dir.build_two_rooms("m.vmf", "gate,Open");
    assert!(dir.run(PDDL_GEN, "m.vmf -o -", 2).contains("cannot go to standard output"));
    assert!(!dir.path("-").exists());
}

#[test]
fn a_graph_is_drawn_on_a_level_with_no_areas() {
    let dir = TestDir::new();
    dir.write_map("a.bsp", &room(512));
    dir.run(PACK_EXPORT, "a.bsp --to botrix", 0);
    dir.write("empty.json", r#"{"format": 1, "game": "hl2dm", "waypoints": [], "links": [], "areas": []}"#);
    dir.run(LEVEL_VIEW, "empty.json --graph a.way -o a.svg", 0);
    assert!(dir.text("a.svg").contains("<circle"));
}

#[test]
fn a_mistake_in_a_very_long_line_gets_its_place_and_no_excerpt() {
    let dir = TestDir::new();
    dir.write("deep.pddl", format!("\n{}", "(".repeat(100_000)));
    let printed = dir.run(PDDL_GEN, "deep.pddl -o out", 2);
    assert!(
        printed.starts_with("error: deep.pddl:2:") && printed.contains("help: ") && printed.len() < 500,
        "{printed}"
    );
}

#[test]
fn a_keyword_may_be_in_capitals() {
    let dir = TestDir::new();
    dir.build_miswired_rooms("m.vmf");
    dir.write("level-check.toml", "[rules]\nmissing-target = 'DENY'");
    dir.write(
        "mine.toml",
        dir.run(WAYPOINT_GEN, "--print-profile --game borzh", 0).replace("\"entities\"", "\"Entities\""),
    );
    assert!(dir.run(LEVEL_CHECK, "m.vmf --profile mine.toml", 1).contains("unsolvable"));
}
