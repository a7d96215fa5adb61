//! Nothing is lost, and bad input gets an error.

use crate::support::{Desk, LEVEL_VIEW, PACK_EXPORT, WAYPOINT_GEN, room};

#[test]
fn a_map_is_not_overwritten() {
    let desk = Desk::new();
    desk.put_map("a.bsp", &room(512));
    let map = desk.bytes("a.bsp");
    assert!(desk.run(WAYPOINT_GEN, &["a.bsp", "-o", "a.bsp"], 2).contains("--force"));
    assert!(desk.run(PACK_EXPORT, &["a.bsp", "--to", "botrix", "-o", "a.bsp"], 2).contains("--force"));
    desk.put("a.png", &map);
    assert!(desk.run(LEVEL_VIEW, &["a.bsp", "-o", "a.png"], 2).contains("--force"));
    assert!(desk.bytes("a.bsp") == map && desk.bytes("a.png") == map);
}

#[test]
fn an_edited_pack_is_replaced_only_by_force() {
    let desk = Desk::new();
    let export =
        |more: &[&str], status| desk.run(PACK_EXPORT, &[&["a.bsp", "--to", "botrix"], more].concat(), status);
    for length in [512, 768] {
        desk.put_map("a.bsp", &room(length));
        export(&[], 0);
    }
    let mut edited = desk.bytes("a.way");
    edited[80] ^= 1;
    desk.put("a.way", &edited);
    export(&[], 2);
    assert!(desk.bytes("a.way") == edited);
    export(&["--force"], 0);
    assert!(desk.bytes("a.way") != edited);
}

#[test]
fn a_failed_run_leaves_the_old_level_as_it_was() {
    let desk = Desk::new();
    desk.put_map("a.bsp", &room(512));
    desk.run(WAYPOINT_GEN, &["a.bsp"], 0);
    let level = desk.bytes("a.level.json");
    assert!(desk.run(WAYPOINT_GEN, &["a.bsp", "--game", "dods"], 2).contains("info_player_allies"));
    assert!(desk.bytes("a.level.json") == level);
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2);
}

#[test]
fn every_error_names_the_file_and_a_remedy() {
    let desk = Desk::new();
    desk.put("goldsrc.bsp", b"\x1e\0\0\0");
    desk.put("cut.json", "{\"format\": 1, \"game\"");
    desk.put("wide.json", b"\xff\xfe{\0");
    for name in ["goldsrc.bsp", "cut.json", "wide.json", "absent.bsp", "absent.json"] {
        for (command, more) in
            [(WAYPOINT_GEN, &[][..]), (PACK_EXPORT, &["--to", "botrix"]), (LEVEL_VIEW, &["-o", "a.png"])]
        {
            let said = desk.run(command, &[&[name], more].concat(), 2);
            assert!(said.starts_with(&format!("error: {name}: ")) && said.contains("\n  help: "), "{said}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through_and_stays_a_link() {
    let desk = Desk::new();
    desk.put_map("a.bsp", &room(512));
    desk.put("real.json", "");
    std::os::unix::fs::symlink("real.json", desk.path("link.json")).unwrap();
    desk.run(WAYPOINT_GEN, &["a.bsp", "-o", "link.json"], 0);
    assert!(desk.path("link.json").is_symlink() && desk.level("real.json").map == "a");
}

#[test]
fn what_powershell_saves_as_utf16_is_read() {
    let desk = Desk::new();
    desk.put_map("a.bsp", &room(512));
    let profile = format!("\u{feff}{}", desk.line(WAYPOINT_GEN, "--print-profile --game hl2dm", 0));
    desk.put("narrow.toml", &profile);
    desk.put("wide.toml", Vec::from_iter(profile.encode_utf16().flat_map(u16::to_le_bytes)));
    desk.line(WAYPOINT_GEN, "a.bsp --profile narrow.toml -o narrow.json", 0);
    desk.line(WAYPOINT_GEN, "a.bsp --profile wide.toml -o wide.json", 0);
    assert_eq!(desk.text("wide.json"), desk.text("narrow.json"));
}

#[test]
fn only_a_single_result_goes_to_standard_output() {
    let desk = Desk::new();
    desk.put_rooms("m.vmf", "gate,Open");
    assert!(desk.line(crate::support::PDDL_GEN, "m.vmf -o -", 2).contains("cannot go to standard output"));
    assert!(!desk.path("-").exists());
}

#[test]
fn a_graph_is_drawn_on_a_level_with_no_areas() {
    let desk = Desk::new();
    desk.put_map("a.bsp", &room(512));
    desk.line(PACK_EXPORT, "a.bsp --to botrix", 0);
    desk.put("empty.json", r#"{"format": 1, "game": "hl2dm", "waypoints": [], "links": [], "areas": []}"#);
    desk.line(LEVEL_VIEW, "empty.json --graph a.way -o a.svg", 0);
    assert!(desk.text("a.svg").contains("<circle"));
}

#[test]
fn a_mistake_in_a_very_long_line_gets_its_place_and_no_excerpt() {
    let desk = Desk::new();
    desk.put("deep.pddl", format!("\n{}", "(".repeat(100_000)));
    let said = desk.line(crate::support::PDDL_GEN, "deep.pddl -o out", 2);
    assert!(said.starts_with("error: deep.pddl:2:") && said.contains("help: ") && said.len() < 500, "{said}");
}

#[test]
fn a_keyword_may_be_in_capitals() {
    let desk = Desk::new();
    desk.put_miswired_rooms("m.vmf");
    desk.put("level-check.toml", "[rules]\nmissing-target = 'DENY'");
    desk.put(
        "mine.toml",
        desk.line(WAYPOINT_GEN, "--print-profile --game borzh", 0).replace("\"entities\"", "\"Entities\""),
    );
    assert!(desk.line(crate::support::LEVEL_CHECK, "m.vmf --profile mine.toml", 1).contains("unsolvable"));
}
