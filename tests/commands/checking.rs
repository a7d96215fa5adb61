//! `level-check` on files and folders.

use serde_json::json;
use waysmith_map::testing::cuboid;
use waysmith_map::{BspLayout, Entity, Map, write_bsp};

use crate::support::*;

#[test]
fn a_folder_is_checked_whole_whatever_is_broken_in_it() {
    let dir = TestDir::new();
    for version in [19, 20, 21] {
        dir.write_map(
            &format!("maps/v{version}.bsp"),
            &room(512).layout(BspLayout { version, ..BspLayout::default() }),
        );
    }
    let unread = write_bsp(&Map { unread_prop_version: Some(99), ..room(512).to_map().unwrap() }).unwrap();
    dir.write("maps/props.bsp", &unread);
    dir.write("maps/short.bsp", &unread[..unread.len() / 2]);
    let report = dir.check_report("maps --game hl2dm", 2);
    let maps = report["maps"].as_array().unwrap();
    assert!(
        maps.len() == 4
            && maps.iter().all(|map| map["verdict"] == "no-goal" && map["reached"] == maps[0]["reached"])
    );
    assert_eq!(findings(&report), ["warning unread-props"]);
    assert!(report["failures"][0]["message"].as_str().unwrap().contains("cut short"));
    assert_eq!(dir.check_report("maps --game hl2dm --threads 1", 2), report);
}

#[test]
fn a_path_with_no_maps_is_an_error() {
    let dir = TestDir::new();
    dir.write("empty/readme.txt", "");
    assert!(dir.run(LEVEL_CHECK, "empty", 2).contains("holds no map"));
    assert!(dir.run(LEVEL_CHECK, "missing.bsp", 2).contains("missing.bsp: cannot be read"));
}

#[test]
fn the_exit_status_tells_passed_from_failed_and_undecided() {
    let dir = TestDir::new();
    dir.build_two_rooms("a.vmf", "gate,Open");
    assert!(dir.run(LEVEL_CHECK, "a.vmf", 0).contains("a.vmf: solvable in 2 steps; no findings"));
    dir.build_two_rooms("b.vmf", "gate,Close");
    assert_eq!(dir.check_report("b.vmf", 1)["maps"][0]["verdict"], "unsolvable");
    dir.build_two_rooms("c.vmf", "gate,RunScriptCode");
    assert_eq!(dir.check_report("c.vmf", 3)["maps"][0]["verdict"], "unknown");
    dir.run(LEVEL_CHECK, "c.vmf --allow undecided", 0);
    dir.run(LEVEL_CHECK, "a.vmf b.vmf c.vmf", 1);
}

#[test]
fn why_answers_for_one_place() {
    let dir = TestDir::new();
    dir.build_two_rooms("a.vmf", "gate,Close");
    let answer = dir.check_json("a.vmf --why goal --format json", 1);
    jsonschema::validate(&schema("check-why.schema.json"), &answer).unwrap();
    assert_eq!((&answer["verdict"], &answer["entities"][0]["name"]), (&json!("unreachable"), &json!("gate")));
    assert!(dir.run_args(LEVEL_CHECK, &["a.vmf", "--why", "-88 -88 64"], 0).contains("is reached freely"));
    assert!(dir.run(LEVEL_CHECK, "a.vmf --why gaol", 2).contains("did you mean `goal`?"));
}

#[test]
fn each_listed_rule_is_explained() {
    let dir = TestDir::new();
    let list = dir.run(LEVEL_CHECK, "--explain", 0);
    assert_eq!(list.lines().count(), waysmith_check::Rule::ALL.len());
    assert!(dir.run(LEVEL_CHECK, "--explain Soft_Lock", 0).contains("shortest steps"));
    assert!(dir.run(LEVEL_CHECK, "--explain softlock", 2).contains("did you mean `soft-lock`?"));
}

#[test]
fn a_level_file_is_stale_when_its_map_or_its_settings_change() {
    let dir = TestDir::new();
    dir.build_two_rooms("a.vmf", "gate,Open");
    dir.run(WAYPOINT_GEN, "a.vmf", 0);
    dir.run(LEVEL_BUILD, "spec.toml -o a.bsp", 0);
    dir.write("a.toml", dir.text("a.toml") + "\n[rules]\npit = 'warn'\n");
    for path in ["a.vmf", "a.bsp", "a.level.json"] {
        assert!(findings(&dir.check_report(path, 0)).is_empty(), "{path}");
    }
    dir.write("a.vmf", dir.text("a.vmf").replace("gate,Open", "gate,Toggle"));
    assert_eq!(findings(&dir.check_report("a.vmf", 0)), ["warning stale-level"]);
    dir.write("a.level.json", "{");
    assert!(dir.run(LEVEL_CHECK, "a.vmf", 0).contains("cannot be read as a level file"));
}

#[test]
fn a_baseline_excuses_old_findings_and_tells_what_changed() {
    let dir = TestDir::new();
    dir.build_two_rooms("old/a.vmf", "gate,Open");
    dir.build_two_rooms("new/a.vmf", "gate,Close");
    dir.write("good.json", dir.check_report("old", 0).to_string());
    dir.write("bad.json", format!("\u{feff}{}", dir.check_report("new", 1)));
    for baseline in ["good.json", "old/a.vmf", "old"] {
        let report = dir.check_report(&format!("new --baseline {baseline}"), 1);
        assert_eq!(
            findings(&report),
            ["error goal-unreachable", "warning no-longer-reachable", "note solution-changed"]
        );
        let loss = report["maps"][0]["findings"][1]["message"].as_str().unwrap();
        assert!(
            loss.contains("weapon_crossbow") && loss.contains("floor of area-far") && !loss.contains("near"),
            "{loss}"
        );
    }
    let same = dir.check_report("new --baseline bad.json", 0);
    assert!(findings(&same).is_empty() && same["maps"][0]["known"][0]["code"] == "goal-unreachable");
    dir.build_two_rooms("new/b.vmf", "gate,Close");
    dir.check_report("new --baseline bad.json", 1);
    assert!(dir.run(LEVEL_CHECK, "new --baseline spec.toml", 2).contains("spec.toml"));
}

#[test]
fn a_baseline_tells_how_the_solution_has_grown() {
    let dir = TestDir::new();
    dir.build_two_rooms("new.vmf", "gate,Open");
    dir.write(
        "old.vmf",
        dir.text("new.vmf")
            .replace("\"spawnpos\" \"0\"", "\"spawnpos\" \"1\"")
            .replace("gate,Open", "gate,Toggle"),
    );
    assert!(
        dir.run(LEVEL_CHECK, "new.vmf --baseline old.vmf", 0)
            .contains("had 1 step in the baseline, and now has 2 steps")
    );
}

#[test]
fn files_are_looked_for_only_if_the_game_is_at_hand() {
    let dir = TestDir::new();
    let scene = room(512)
        .entity(Entity::new("ambient_generic").with("message", ")Custom\\Hum.WAV"), [64, 64, 64])
        .entity(Entity::new("ambient_generic").with("message", "Door.Script"), [64, 64, 64])
        .entity(Entity::new("infodecal").with("texture", "custom/sign"), [64, 64, 64])
        .entity(Entity::new("prop_dynamic").with("model", "models/custom/lamp.mdl"), [64, 64, 64])
        .packed_model("models/packed.mdl", &[cuboid([0, 0, 0], [8, 8, 8])]);
    dir.write_map("a.bsp", &scene);
    dir.write_map("game/maps/a.bsp", &scene);
    dir.write(
        "game/gameinfo.txt",
        "GameInfo { FileSystem { SearchPaths { game game/custom/* game game } } }",
    );
    assert!(findings(&dir.check_report("a.bsp", 0)).is_empty());
    let all = ["warning missing-material", "warning missing-model", "warning missing-sound"];
    assert_eq!(findings(&dir.check_report("game/maps", 0)), all);
    dir.write("game/Sound/custom/HUM.wav", "");
    dir.write("game/custom/mine/materials/custom/sign.vmt", "");
    assert_eq!(findings(&dir.check_report("a.bsp --game-dir game", 0)), [all[1]]);
    dir.build_two_rooms("game/maps/b.vmf", "gate,Open");
    assert!(
        dir.run(LEVEL_CHECK, "game/maps/b.vmf", 0)
            .contains("`materials/metal/metalwall087a.vmt` is neither packed nor")
    );
}

#[test]
fn a_map_that_has_lost_its_goal_since_the_baseline_fails() {
    let dir = TestDir::new();
    dir.build_two_rooms("keep.vmf", "gate,Open");
    dir.write("old.json", dir.check_report("keep.vmf", 0).to_string());
    std::fs::rename(dir.path("keep.toml"), dir.path("kep.toml")).unwrap();
    let report = dir.check_report("keep.vmf --baseline old.json", 1);
    assert!(findings(&report).contains(&"error goal-gone".into()), "{report}");
    assert!(dir.run(LEVEL_CHECK, "keep.vmf -D warning", 2).contains("`warnings`"));
}
