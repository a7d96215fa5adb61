//! A level file is refused once its map or its `MAP.toml` has changed, and only then.

use std::fs;

use crate::support::*;

const LEVEL_READERS: [(&str, &str); 8] = [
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

fn setup() -> TestDir {
    let dir = TestDir::new();
    dir.build_two_rooms("m.vmf", "gate,Open");
    dir.run(WAYPOINT_GEN, "m.vmf", 0);
    dir
}

#[test]
fn every_command_refuses_a_stale_level_of_this_release_or_the_first() {
    for make in [setup, TestDir::of_first_release] {
        let dir = make();
        for [file, old, new] in CHANGES {
            let before = dir.bytes(file);
            dir.edit(file, old, new);
            for (command, options) in LEVEL_READERS {
                dir.assert_refused(command, &format!("m.level.json {options}"), "is stale");
            }
            dir.write(file, before);
        }
        for (command, options) in LEVEL_READERS {
            dir.run(command, &format!("m.level.json {options}"), 0);
        }
        assert!(findings(&dir.check_report("m.vmf", 0)).is_empty());
    }
}

#[test]
fn a_level_is_stale_after_a_change_to_an_instance_a_lump_or_a_lone_map_toml() {
    let (dir, export) = (setup(), "m.level.json --to nav");
    dir.write("m.vmf", dir.text("m.vmf") + "entity { classname func_instance file part.vmf }\n");
    dir.write("part.vmf", "world {}\n");
    dir.run(WAYPOINT_GEN, "m.vmf", 0);
    dir.write("part.vmf", "world {}\nentity { classname info_target }\n");
    dir.assert_refused(PACK_EXPORT, export, "m.vmf has changed");

    fs::remove_file(dir.path("m.vmf")).unwrap();
    dir.run(PACK_EXPORT, export, 0);
    dir.edit("m.toml", "\"near\"", "\"porch\"");
    dir.assert_refused(PACK_EXPORT, export, "m.toml has changed");

    dir.run(LEVEL_BUILD, "spec.toml -o n.bsp", 0);
    dir.run(WAYPOINT_GEN, "n.bsp", 0);
    dir.run(PUZZLE_GEN, "n.bsp --apply 0 -o n_l_0.lmp", 0);
    dir.assert_refused(PACK_EXPORT, "n.level.json --to nav", "n.bsp has changed");
}

#[test]
fn another_map_that_still_matches_does_not_make_a_copied_level_fresh() {
    let dir = setup();
    dir.write("copy.level.json", dir.bytes("m.level.json"));
    dir.write("copy.vmf", dir.text("m.vmf").replace("gate,Open", "gate,Close"));
    dir.assert_refused(PDDL_GEN, "copy.level.json -o task", "copy.vmf has changed");
}

#[test]
fn what_has_no_bearing_on_a_level_does_not_make_it_stale() {
    let dir = setup();
    fs::copy(in_repository("examples/low-gravity.toml"), dir.path("low.toml")).unwrap();
    dir.run(WAYPOINT_GEN, "m.vmf --profile low.toml", 0);
    dir.write(
        "m.vmf",
        format!("\u{feff}cameras {{ activecamera 1 }}\n{}", dir.text("m.vmf")).replace('\n', "\r\n"),
    );
    dir.write("m.toml", dir.text("m.toml") + "# ours\n[rules]\npit = 'allow'\n");
    dir.write_map("m.bsp", &room(512));
    assert!(!dir.run(PDDL_GEN, "m.level.json -o task", 0).contains("note"));

    let mut later = dir.level("m.level.json");
    later.made_from.as_mut().unwrap().generator = "0.0.1 revision 1".into();
    later.set_fingerprint("0123");
    dir.write("m.level.json", later.to_json());
    dir.run(LEVEL_VIEW, "m.level.json -o m.html", 0);

    let printed = TestDir::of_first_release().run(PDDL_GEN, "low-gravity.level.json --solve -o new", 0);
    assert!(printed.contains("other options"), "{printed}");
}

/// Level files store them, so other values would make every stored level stale.
#[test]
fn the_hashes_of_a_map_and_its_settings_are_those_of_earlier_releases() {
    let dir = TestDir::of_first_release();
    dir.copy_from_repository("fixtures/format-1", "");
    let hashes = ["m.vmf", "yard.bsp"].map(|map| {
        dir.run(WAYPOINT_GEN, &format!("{map} -o new.json"), 0);
        let made_from = dir.level("new.json").made_from.unwrap();
        format!("{} {}", made_from.map, made_from.map_toml)
    });
    assert_eq!(hashes, ["6b6ae7537b93c618 c7bddc28f06014e5", "af47ce0fd7f2d501 b539b4a9663bc601"]);
}
