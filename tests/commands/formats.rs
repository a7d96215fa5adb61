//! What `level-check` prints for people and for programs, also when names are hostile.

use std::process::Command;

use waysmith_map::Entity;

use crate::support::*;

/// With the line of the faulty output.
fn miswired(name: &str) -> (Desk, usize) {
    let desk = Desk::new();
    desk.put_miswired_rooms(name);
    let line = desk.text(name).lines().position(|line| line.contains("siren")).unwrap() + 1;
    (desk, line)
}

#[test]
fn a_finding_points_at_its_line_in_a_source_however_that_was_saved() {
    let (desk, line) = miswired("a.vmf");
    let said = desk.line(LEVEL_CHECK, "a.vmf", 1);
    assert!(
        said.contains(&format!("[a.vmf:{line}:"))
            && said.contains(&format!("{line} | "))
            && said.contains("at: setpos "),
        "{said}"
    );
    let report = desk.report("a.vmf", 1);
    assert_eq!(report["maps"][0]["findings"][1]["line"], line);
    let text = desk.text("a.vmf").replace('\n', "\r\n");
    desk.put(
        "a.vmf",
        [
            b"\xef\xbb\xbf/",
            &b"/ Ren\xe9 "[..],
            text.replacen("versioninfo\r\n", "\r\nversioninfo", 1).as_bytes(),
        ]
        .concat(),
    );
    assert_eq!(desk.line(LEVEL_CHECK, "a.vmf", 1), said);
}

#[test]
fn a_finding_points_into_the_instance_that_has_its_entity() {
    let (desk, _) = miswired("a.vmf");
    desk.put("parts/lamp.vmf", "world\n{\n}\nentity\n{\n\"classname\" \"logic_auto\"\nconnections\n{\n\"OnMapSpawn\" \"bulb,TurnOn,,0,-1\"\n}\n}\n");
    desk.put(
        "a.vmf",
        desk.text("a.vmf") + "entity\n{\n\"classname\" \"func_instance\"\n\"file\" \"parts/lamp.vmf\"\n}\n",
    );
    assert!(
        desk.line(LEVEL_CHECK, "a.vmf --format github", 1)
            .contains("::warning file=parts/lamp.vmf,line=9,title=missing-target::")
    );
}

#[test]
fn names_from_a_map_stay_text() {
    let desk = Desk::new();
    let name = "x\n::error::50%\r\x1b[2J [a](b) é";
    let auto = Entity::new("logic_auto").with("targetname", name).with("OnMapSpawn", "nobody,Kill,,0,-1");
    desk.put_map("a,b:c.bsp", &room(512).entity(auto, [64, 64, 64]));
    let for_people = desk.line(LEVEL_CHECK, "a,b:c.bsp", 0);
    assert!(
        for_people.contains("(entities):") && for_people.contains("\"nobody,Kill,,0,-1\""),
        "{for_people}"
    );
    assert!(
        !for_people.contains(['\x1b', '\r'])
            && for_people.lines().all(|line| !line.trim_start().starts_with("::")),
        "{for_people}"
    );
    let said = desk.line(LEVEL_CHECK, "a,b:c.bsp --format github", 0);
    let commands = Vec::from_iter(said.lines().filter(|line| line.starts_with("::")));
    assert!(
        matches!(commands[..], [only] if only.starts_with("::warning file=a%2Cb%3Ac.bsp,title=missing-target::") && only.contains("50%25")),
        "{said}"
    );
    let result = &desk.json("a,b:c.bsp --format sarif", 0)["runs"][0]["results"][0];
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "a%2Cb%3Ac.bsp");
    assert!(result["message"]["text"].as_str().unwrap().contains("\\[a\\](b)"));
}

/// With a failure, a finding that counts, one that is waived and one that the baseline has.
fn full_sarif() -> (serde_json::Value, usize) {
    let (desk, line) = miswired("maps/a.vmf");
    desk.put("old.json", desk.report("maps -A missing-target", 1).to_string());
    desk.put_rooms("maps/b.vmf", "gate,Close");
    desk.put("maps/c.bsp", "VBSP");
    desk.put("level-check.toml", "[[waivers]]\nmap = 'b'\nrule = 'goal-unreachable'\nreason = 'later'");
    (desk.json("maps --baseline old.json --format sarif", 2), line)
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
fn the_example_hook_stops_a_commit_that_blocks_the_way() {
    let desk = Desk::new();
    desk.put(
        ".pre-commit-config.yaml",
        std::fs::read(in_repository("examples/ci/pre-commit-config.yaml")).unwrap(),
    );
    let programs = std::path::Path::new(LEVEL_CHECK).with_file_name("");
    let path = std::env::join_paths(
        [programs].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
    )
    .unwrap();
    desk.line("git", "init --quiet", 0);
    for (output, passes) in [("gate,Open", true), ("gate,Close", false)] {
        desk.put_rooms("maps/a.vmf", output);
        desk.line("git", "add .", 0);
        let mut hook = Command::new("pre-commit");
        let said = hook
            .arg("run")
            .current_dir(desk.path(""))
            .env("PATH", &path)
            .env("PRE_COMMIT_HOME", desk.path(".git/cache"))
            .output()
            .unwrap();
        let text = String::from_utf8_lossy(&said.stdout);
        assert!(
            said.status.success() == passes
                && text.contains(if passes { "Passed" } else { "goal-unreachable" }),
            "{text}"
        );
    }
}
