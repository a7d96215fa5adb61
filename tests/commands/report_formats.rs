//! What `level-check` prints for people and for programs, also when names are hostile.

use std::process::Command;

use waysmith_map::Entity;

use crate::support::*;

/// Also returns the number of the line that has the faulty output.
fn miswired(name: &str) -> (TestDir, usize) {
    let dir = TestDir::new();
    dir.build_miswired_rooms(name);
    let line = dir.text(name).lines().position(|line| line.contains("siren")).unwrap() + 1;
    (dir, line)
}

#[test]
fn a_finding_points_at_its_line_in_a_source_however_that_was_saved() {
    let (dir, line) = miswired("a.vmf");
    let printed = dir.run(LEVEL_CHECK, "a.vmf", 1);
    assert!(
        printed.contains(&format!("[a.vmf:{line}:"))
            && printed.contains(&format!("{line} | "))
            && printed.contains("at: setpos "),
        "{printed}"
    );
    let report = dir.check_report("a.vmf", 1);
    assert_eq!(report["maps"][0]["findings"][1]["line"], line);
    let text = dir.text("a.vmf").replace('\n', "\r\n");
    dir.write(
        "a.vmf",
        [
            b"\xef\xbb\xbf/",
            &b"/ Ren\xe9 "[..],
            text.replacen("versioninfo\r\n", "\r\nversioninfo", 1).as_bytes(),
        ]
        .concat(),
    );
    assert_eq!(dir.run(LEVEL_CHECK, "a.vmf", 1), printed);
}

#[test]
fn a_finding_points_into_the_instance_that_has_its_entity() {
    let (dir, _) = miswired("a.vmf");
    dir.write("parts/lamp.vmf", "world\n{\n}\nentity\n{\n\"classname\" \"logic_auto\"\nconnections\n{\n\"OnMapSpawn\" \"bulb,TurnOn,,0,-1\"\n}\n}\n");
    dir.write(
        "a.vmf",
        dir.text("a.vmf") + "entity\n{\n\"classname\" \"func_instance\"\n\"file\" \"parts/lamp.vmf\"\n}\n",
    );
    assert!(
        dir.run(LEVEL_CHECK, "a.vmf --format github", 1)
            .contains("::warning file=parts/lamp.vmf,line=9,title=missing-target::")
    );
}

#[test]
fn names_from_a_map_stay_text() {
    let dir = TestDir::new();
    let name = "x\n::error::50%\r\x1b[2J [a](b) é";
    let auto = Entity::new("logic_auto").with("targetname", name).with("OnMapSpawn", "nobody,Kill,,0,-1");
    dir.write_map("a,b:c.bsp", &room(512).entity(auto, [64, 64, 64]));
    let for_people = dir.run(LEVEL_CHECK, "a,b:c.bsp", 0);
    assert!(
        for_people.contains("(entities):") && for_people.contains("\"nobody,Kill,,0,-1\""),
        "{for_people}"
    );
    assert!(
        !for_people.contains(['\x1b', '\r'])
            && for_people.lines().all(|line| !line.trim_start().starts_with("::")),
        "{for_people}"
    );
    let printed = dir.run(LEVEL_CHECK, "a,b:c.bsp --format github", 0);
    let commands = Vec::from_iter(printed.lines().filter(|line| line.starts_with("::")));
    assert!(
        matches!(commands[..], [only] if only.starts_with("::warning file=a%2Cb%3Ac.bsp,title=missing-target::") && only.contains("50%25")),
        "{printed}"
    );
    let result = &dir.check_json("a,b:c.bsp --format sarif", 0)["runs"][0]["results"][0];
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "a%2Cb%3Ac.bsp");
    assert!(result["message"]["text"].as_str().unwrap().contains("\\[a\\](b)"));
}

/// A SARIF log with a failure, a finding that counts, one that is waived and one that the baseline has.
fn full_sarif() -> (serde_json::Value, usize) {
    let (dir, line) = miswired("maps/a.vmf");
    dir.write("old.json", dir.check_report("maps -A missing-target", 1).to_string());
    dir.build_two_rooms("maps/b.vmf", "gate,Close");
    dir.write("maps/c.bsp", "VBSP");
    dir.write("level-check.toml", "[[waivers]]\nmap = 'b'\nrule = 'goal-unreachable'\nreason = 'later'");
    (dir.check_json("maps --baseline old.json --format sarif", 2), line)
}

#[test]
fn sarif_tells_new_findings_from_known_and_waived_ones() {
    let (sarif, line) = full_sarif();
    let run = &sarif["runs"][0];
    let [new, known, waived] = &run["results"].as_array().unwrap()[..] else { panic!("{sarif}") };
    assert_eq!(new["locations"][0]["physicalLocation"]["region"]["startLine"], line);
    assert_eq!(
        run["tool"]["driver"]["rules"][new["ruleIndex"].as_u64().unwrap() as usize]["id"],
        "missing-target"
    );
    assert!(known["baselineState"] == "unchanged" && waived["suppressions"][0]["justification"] == "later");
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
}

#[test]
#[ignore = "needs the schema of SARIF 2.1.0 in WAYSMITH_SARIF_SCHEMA"]
fn sarif_meets_its_schema() {
    let text = std::fs::read_to_string(std::env::var_os("WAYSMITH_SARIF_SCHEMA").unwrap()).unwrap();
    // Its pattern for languages has a bare bracket, which a strict reader of patterns refuses.
    let schema = serde_json::from_str(&text.replace("{2}]?$", r"{2}\\]?$")).unwrap();
    let (validator, (mut sarif, _)) =
        (jsonschema::options().should_validate_formats(true).build(&schema).unwrap(), full_sarif());
    validator.validate(&sarif).unwrap();
    sarif["runs"][0]["results"][0]["level"] = "fatal".into();
    assert!(!validator.is_valid(&sarif));
}

#[test]
#[ignore = "needs git and pre-commit"]
fn the_example_hook_stops_a_commit_that_makes_the_goal_unreachable() {
    let dir = TestDir::new();
    dir.write(
        ".pre-commit-config.yaml",
        std::fs::read(in_repository("examples/ci/pre-commit-config.yaml")).unwrap(),
    );
    let programs = std::path::Path::new(LEVEL_CHECK).with_file_name("");
    let path = std::env::join_paths(
        [programs].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
    )
    .unwrap();
    dir.run("git", "init --quiet", 0);
    for (output, passes) in [("gate,Open", true), ("gate,Close", false)] {
        dir.build_two_rooms("maps/a.vmf", output);
        dir.run("git", "add .", 0);
        let mut hook = Command::new("pre-commit");
        let printed = hook
            .arg("run")
            .current_dir(dir.path(""))
            .env("PATH", &path)
            .env("PRE_COMMIT_HOME", dir.path(".git/cache"))
            .output()
            .unwrap();
        let text = String::from_utf8_lossy(&printed.stdout);
        assert!(
            printed.status.success() == passes
                && text.contains(if passes { "Passed" } else { "goal-unreachable" }),
            "{text}"
        );
    }
}
