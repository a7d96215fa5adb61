//! Frozen samples of every stored format. They are never regenerated, and every later release must read all of them.

use serde_json::Value;

use crate::support::*;

fn setup() -> TestDir {
    let dir = TestDir::new();
    dir.copy_from_repository("fixtures/format-1", "");
    dir
}

/// Whether `new` has everything that `old` has. Later releases may add fields.
fn is_within(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().all(|(key, it)| new.get(key).is_some_and(|new| is_within(it, new)))
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_within(old, new))
        }
        _ => old == new,
    }
}

#[test]
fn a_level_file_loses_nothing() {
    let dir = setup();
    for name in ["yard.level.json", "rooms.level.json"] {
        let again = serde_json::from_str(&dir.level(name).to_json()).unwrap();
        assert!(is_within(&dir.read_json(name), &again), "{name}");
        dir.run(PACK_EXPORT, &format!("{name} --to nav"), 0);
    }
    dir.run(PDDL_GEN, "rooms.level.json -o task --solve", 0);
    assert_eq!(
        dir.text("task/plan.txt").lines().count(),
        dir.read_json("report.json")["maps"][0]["solution"]["plan"].as_array().unwrap().len()
    );
}

#[test]
fn a_map_toml_hulls_and_a_profile_take_effect() {
    let dir = setup();
    dir.run(WAYPOINT_GEN, "yard.bsp --profile profile.toml -o new.json", 0);
    let (old, new) = (dir.level("yard.level.json"), dir.level("new.json"));
    assert_eq!((&new.edits, new.players.count, new.players.speed), (&old.edits, 2, 300.0));
    assert!(new.edits.len() >= 8 && new.areas.iter().any(|area| area.name == "area-storehouse"));
    assert_eq!(new.omissions.props_without_model, 0);
    std::fs::remove_file(dir.path("yard.hulls")).unwrap();
    assert!(dir.run(WAYPOINT_GEN, "yard.bsp -o new.json", 0).contains("1 solid prop"));
}

#[test]
fn a_spec_waivers_a_baseline_and_phrases_open() {
    let dir = setup();
    dir.run(LEVEL_BUILD, "spec.toml -o rooms.vmf", 0);
    let new = dir.check_report("rooms.vmf", 0)["maps"][0].take();
    assert_eq!([&new["verdict"], &new["waived"][0]["code"]], ["solvable", "soft-lock"]);
    std::fs::remove_file(dir.path("level-check.toml")).unwrap();
    assert_eq!(
        dir.check_report("rooms.vmf --baseline report.json", 0)["maps"][0]["known"][0]["code"],
        "soft-lock"
    );
    assert!(dir.run(BOT_PLAYTEST, "rooms.vmf --transcript --phrases phrases.toml", 0).contains("Xena: "));
}

#[test]
fn a_batch_is_resumed_and_its_problems_have_their_lengths() {
    let dir = setup();
    let old = dir.read_json("batch/index.json");
    dir.run(PUZZLE_GEN, "rooms.level.json --count 2 --seed 5 --played=2 --solutions -o batch", 0);
    assert!(is_within(&old, &dir.read_json("batch/index.json")));
    for puzzle in old["puzzles"].as_array().unwrap() {
        dir.run(PDDL_GEN, &format!("batch/{} -o task --solve", puzzle["problem"].as_str().unwrap()), 0);
        assert_eq!(dir.text("task/plan.txt").lines().count(), puzzle["steps"]);
    }
}

#[test]
fn the_formats_that_came_later_open() {
    let dir = TestDir::new();
    dir.copy_from_repository("fixtures/added", "");
    let rules = waysmith_paintball::Rules::from_toml(&dir.text("match-rules.toml")).unwrap();
    assert_eq!((rules.players, rules.grenade.radius, rules.score.variety), (5, 200.0, 100));
    let config = waysmith_level::MapConfig::from_toml(&dir.text("assumptions.toml")).unwrap();
    assert_eq!(config.assumptions.len(), 4);
    assert!(
        dir.run(LEVEL_ROUTE, "corner.vmf --game css --replay corner.route.json", 0)
            .contains("the inputs lead to")
    );

    dir.run(LEVEL_BUILD, "mechanics.spec.toml -o m.vmf", 0);
    assert!(dir.run(PDDL_GEN, "m.vmf -o task --solve", 0).contains("the shortest plan has"));
    let old = dir.read_json("ctf.level.json");
    assert!(old["mode"]["lanes"][0].is_object());
    assert!(is_within(
        &old["mode"],
        &serde_json::from_str::<Value>(&dir.level("ctf.level.json").to_json()).unwrap()["mode"]
    ));
}
