//! Rule levels and waivers, in `MAP.toml`, in `level-check.toml` and on the command line.

use crate::support::*;

const MISWIRED: [&str; 2] = ["error goal-unreachable", "warning missing-target"];

fn miswired(more: &str) -> TestDir {
    let dir = TestDir::new();
    dir.build_miswired_rooms("maps/a.vmf");
    dir.write("maps/a.toml", format!("{}\n{more}", dir.text("maps/a.toml")));
    dir
}

#[test]
fn flags_override_map_toml_which_overrides_the_shared_file() {
    let dir = miswired("[rules]\ngoal-unreachable = 'warn'");
    dir.write("level-check.toml", "[rules]\ngoal-unreachable = 'deny'\nmissing-target = 'allow'");
    assert_eq!(findings(&dir.check_report("maps", 0)), ["warning goal-unreachable"]);
    assert_eq!(
        findings(&dir.check_report("maps -D missing-target -A goal-unreachable", 1)),
        ["error missing-target"]
    );
    assert_eq!(
        findings(&miswired("").check_report("maps --deny warnings", 1)),
        ["error goal-unreachable", "error missing-target"]
    );
}

#[test]
fn a_waiver_accepts_only_what_it_matches_and_is_reported_if_that_is_nothing() {
    let waiver = |keys: &str| {
        miswired(&format!("[[waivers]]\nrule = 'goal-unreachable'\nreason = 'not built yet'\n{keys}"))
    };
    for keys in ["", "at = 'GATE'", "text = 'nothing opens'", "at = [0, 0, 0]\nradius = 400"] {
        let report = waiver(keys).check_report("maps", 0);
        assert_eq!(findings(&report), MISWIRED[1..]);
        assert!(
            report["maps"][0]["waived"][0]["waived_because"] == "not built yet"
                && report["maps"][0]["verdict"] == "unsolvable"
        );
    }
    for keys in ["at = 'other'", "text = 'ledge'", "at = [5000, 0, 0]"] {
        assert_eq!(
            findings(&waiver(keys).check_report("maps", 1)),
            [MISWIRED[0], MISWIRED[1], "warning unused-waiver"]
        );
    }
}

#[test]
fn a_shared_waiver_is_unused_only_when_all_its_maps_were_checked() {
    let dir = miswired("");
    dir.build_two_rooms("maps/b.vmf", "gate,Open");
    dir.write(
        "level-check.toml",
        "\u{feff}# all\r\n[[waivers]]\r\nrule = 'goal-unreachable'\r\nreason = 'later'\r\n",
    );
    dir.check_report("maps", 0);
    assert!(findings(&dir.check_report("maps/b.vmf", 0)).is_empty());
    dir.write("level-check.toml", "[[waivers]]\nmap = 'B*'\nrule = 'goal-unreachable'\nreason = 'later'");
    assert_eq!(findings(&dir.check_report("maps/a.vmf", 1)), MISWIRED);
    let finding = &dir.check_report("maps/b.vmf", 0)["maps"][0]["findings"][0];
    assert!(
        finding["code"] == "unused-waiver" && finding["file"] == "level-check.toml" && finding["line"] == 3,
        "{finding}"
    );
}

#[test]
fn mistakes_are_shown_in_place() {
    let printed = |more: &str| miswired(more).run(LEVEL_CHECK, "maps", 2);
    assert!(printed("[rules]\nsoftlock = 'warn'").contains("did you mean `soft-lock`?"));
    assert!(printed("[rules]\npit = 'off'").contains("`allow`, `warn`, `deny`"));
    assert!(printed("[[waivers]]\nrule = 'pit'").contains("reason"));
    assert!(printed("[[waivers]]\nrule = 'pit'\nreason = ' '").contains("gives no reason"));
    assert!(miswired("").run(LEVEL_CHECK, "maps --deny pits", 2).contains("did you mean `pit`?"));
}

#[test]
fn the_thesis_maze_has_a_trap_and_the_example_waives_it() {
    let dir = TestDir::new();
    dir.build_maze("maze.vmf");
    let report = dir.check_report("maze.vmf --time-limit 600", 1);
    assert_eq!(findings(&report), ["error soft-lock"]);
    assert_eq!(report["maps"][0]["findings"][0]["plan"].as_array().unwrap().len(), 29);
    dir.write(
        "level-check.toml",
        std::fs::read(in_repository("examples/thesis-maze/level-check.toml")).unwrap(),
    );
    assert!(dir.run(LEVEL_CHECK, "maze.vmf --time-limit 600", 0).contains("solvable in 39 steps; 1 waived"));
}
