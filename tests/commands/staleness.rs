//! A level file is refused once its map or its `MAP.toml` has changed, and only then.

use std::fs;

use crate::support::*;

const TAKERS: [(&str, &str); 8] = [
    (PDDL_GEN, "--solve -o out/task"),
    (PACK_EXPORT, "--to nav -o out/m.nav"),
    (PUZZLE_GEN, "--count 1 -o out/batch"),
    (BOT_PLAYTEST, "--games 1 --bots-only"),
    (LEVEL_VIEW, "-o out/m.svg"),
    (LEVEL_VIEW, "-o out/m.html"),
    (LEVEL_CHECK, "--format json"),
    (LEVEL_CHECK, "--why opener"),
];

/// A file, a text in it, and what that becomes.
const CHANGES: [[&str; 3]; 5] = [
    ["m.toml", "[\"spawn0\"]", "[\"goal\"]"],
    ["m.vmf", "gate,Open", "gate,Close"],
    ["m.vmf", "\"func_button\"", "\"func_illusionary\""],
    ["m.toml", "goal = \"goal\"", "goal = \"opener\""],
    ["m.toml", "\n[[areas]]", "\n[[edits]]\ndo = 'add'\nat = 'goal'\n[[areas]]"],
];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.put_rooms("m.vmf", "gate,Open");
    desk.line(WAYPOINT_GEN, "m.vmf", 0);
    desk
}

#[test]
fn every_command_refuses_a_stale_level_of_this_release_or_the_first() {
    for make in [desk, Desk::of_first_release] {
        let desk = make();
        for [file, old, new] in CHANGES {
            let before = desk.bytes(file);
            desk.edit(file, old, new);
            for (command, options) in TAKERS {
                desk.refuses(command, &format!("m.level.json {options}"), "is stale");
            }
            desk.put(file, before);
        }
        for (command, options) in TAKERS {
            desk.line(command, &format!("m.level.json {options}"), 0);
        }
        assert!(findings(&desk.report("m.vmf", 0)).is_empty());
    }
}

#[test]
fn so_it_is_after_a_change_to_an_instance_a_lump_or_a_lone_map_toml() {
    let (desk, export) = (desk(), "m.level.json --to nav");
    desk.put("m.vmf", desk.text("m.vmf") + "entity { classname func_instance file part.vmf }\n");
    desk.put("part.vmf", "world {}\n");
    desk.line(WAYPOINT_GEN, "m.vmf", 0);
    desk.put("part.vmf", "world {}\nentity { classname info_target }\n");
    desk.refuses(PACK_EXPORT, export, "m.vmf has changed");

    fs::remove_file(desk.path("m.vmf")).unwrap();
    desk.line(PACK_EXPORT, export, 0);
    desk.edit("m.toml", "\"near\"", "\"porch\"");
    desk.refuses(PACK_EXPORT, export, "m.toml has changed");

    desk.line(LEVEL_BUILD, "spec.toml -o n.bsp", 0);
    desk.line(WAYPOINT_GEN, "n.bsp", 0);
    desk.line(PUZZLE_GEN, "n.bsp --apply 0 -o n_l_0.lmp", 0);
    desk.refuses(PACK_EXPORT, "n.level.json --to nav", "n.bsp has changed");
}

#[test]
fn another_map_that_still_matches_does_not_vouch_for_it() {
    let desk = desk();
    desk.put("copy.level.json", desk.bytes("m.level.json"));
    desk.put("copy.vmf", desk.text("m.vmf").replace("gate,Open", "gate,Close"));
    desk.refuses(PDDL_GEN, "copy.level.json -o task", "copy.vmf has changed");
}

#[test]
fn what_has_no_bearing_on_a_level_does_not_make_it_stale() {
    let desk = desk();
    fs::copy(in_repository("examples/low-gravity.toml"), desk.path("low.toml")).unwrap();
    desk.line(WAYPOINT_GEN, "m.vmf --profile low.toml", 0);
    desk.put(
        "m.vmf",
        format!("\u{feff}cameras {{ activecamera 1 }}\n{}", desk.text("m.vmf")).replace('\n', "\r\n"),
    );
    desk.put("m.toml", desk.text("m.toml") + "# ours\n[rules]\npit = 'allow'\n");
    desk.put_map("m.bsp", &room(512));
    assert!(!desk.line(PDDL_GEN, "m.level.json -o task", 0).contains("note"));

    let mut later = desk.level("m.level.json");
    later.made_from.as_mut().unwrap().generator = "0.0.1 revision 1".into();
    later.seal("0123");
    desk.put("m.level.json", later.to_json());
    desk.line(LEVEL_VIEW, "m.level.json -o m.html", 0);

    let said = Desk::of_first_release().line(PDDL_GEN, "low-gravity.level.json --solve -o new", 0);
    assert!(said.contains("other options"), "{said}");
}

/// Level files store them, so other values would make every stored level stale.
#[test]
fn the_hashes_of_a_map_and_its_settings_are_those_of_earlier_releases() {
    let desk = Desk::of_first_release();
    desk.put_all("fixtures/format-1", "");
    let hashes = ["m.vmf", "yard.bsp"].map(|map| {
        desk.line(WAYPOINT_GEN, &format!("{map} -o new.json"), 0);
        let made_from = desk.level("new.json").made_from.unwrap();
        format!("{} {}", made_from.map, made_from.map_toml)
    });
    assert_eq!(hashes, ["6b6ae7537b93c618 c7bddc28f06014e5", "af47ce0fd7f2d501 b539b4a9663bc601"]);
}
