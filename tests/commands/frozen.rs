//! Files as a release wrote them, or took them. They are never made again, and must open whole in every later release.

use serde_json::Value;

use crate::support::*;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.put_all("fixtures/format-1", "");
    desk
}

fn json(desk: &Desk, name: &str) -> Value {
    serde_json::from_slice(&desk.bytes(name)).unwrap()
}

/// Later releases may add fields.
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
    let desk = desk();
    for name in ["yard.level.json", "rooms.level.json"] {
        let again = serde_json::from_str(&desk.level(name).to_json()).unwrap();
        assert!(is_within(&json(&desk, name), &again), "{name}");
        desk.line(PACK_EXPORT, &format!("{name} --to nav"), 0);
    }
    desk.line(PDDL_GEN, "rooms.level.json -o task --solve", 0);
    assert_eq!(
        desk.text("task/plan.txt").lines().count(),
        json(&desk, "report.json")["maps"][0]["solution"]["plan"].as_array().unwrap().len()
    );
}

#[test]
fn an_authors_file_hulls_and_a_profile_take_effect() {
    let desk = desk();
    desk.line(WAYPOINT_GEN, "yard.bsp --profile profile.toml -o new.json", 0);
    let (old, new) = (desk.level("yard.level.json"), desk.level("new.json"));
    assert_eq!((&new.edits, new.players.count, new.players.speed), (&old.edits, 2, 300.0));
    assert!(new.edits.len() >= 8 && new.areas.iter().any(|area| area.name == "area-storehouse"));
    assert_eq!(new.omissions.props_without_model, 0);
    std::fs::remove_file(desk.path("yard.hulls")).unwrap();
    assert!(desk.line(WAYPOINT_GEN, "yard.bsp -o new.json", 0).contains("1 solid prop"));
}

#[test]
fn a_spec_waivers_a_baseline_and_phrases_open() {
    let desk = desk();
    desk.line(LEVEL_BUILD, "spec.toml -o rooms.vmf", 0);
    let new = desk.report("rooms.vmf", 0)["maps"][0].take();
    assert_eq!([&new["verdict"], &new["waived"][0]["code"]], ["solvable", "soft-lock"]);
    std::fs::remove_file(desk.path("level-check.toml")).unwrap();
    assert_eq!(
        desk.report("rooms.vmf --baseline report.json", 0)["maps"][0]["known"][0]["code"],
        "soft-lock"
    );
    assert!(desk.line(BOT_PLAYTEST, "rooms.vmf --transcript --phrases phrases.toml", 0).contains("Xena: "));
}

#[test]
fn a_batch_is_taken_up_again_and_its_problems_have_their_lengths() {
    let desk = desk();
    let old = json(&desk, "batch/index.json");
    desk.line(PUZZLE_GEN, "rooms.level.json --count 2 --seed 5 --played=2 --solutions -o batch", 0);
    assert!(is_within(&old, &json(&desk, "batch/index.json")));
    for puzzle in old["puzzles"].as_array().unwrap() {
        desk.line(PDDL_GEN, &format!("batch/{} -o task --solve", puzzle["problem"].as_str().unwrap()), 0);
        assert_eq!(desk.text("task/plan.txt").lines().count(), puzzle["steps"]);
    }
}
