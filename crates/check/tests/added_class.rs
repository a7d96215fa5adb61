//! One row of the entity table is all that a new class needs, from collision to the checker's verdict.
//!
//! This is a test program of its own because rows can only be added before the table is first used.

use std::sync::Once;

use waysmith_check::{CheckRequest, MapReport, SearchBudget, Verdict};
use waysmith_game::Profile;
use waysmith_level::{Level, MapConfig};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Entity, PropModels};
use waysmith_navgen::GenerateInput;

const ROWS: &str = r#"
[class.mymod_door]
like = "func_door"

[class.mymod_button]
like = "func_button"
"#;

/// Two rooms, with a door between the start and the exit, and a button that sends the door an input.
fn generate_and_check(door_class: &str, button_class: &str, input: &str) -> (Level, MapReport) {
    static ADD_ROWS: Once = Once::new();
    ADD_ROWS.call_once(|| waysmith_game::add_rows_for_test(ROWS).unwrap());

    let doorway = cuboid([256, 96, 0], [272, 160, 112]);
    let door = Entity::new(door_class).with("targetname", "gate").with("movedir", "-90 0 0").with("wait", -1);
    let button =
        Entity::new(button_class).with("spawnflags", 1025).with("OnPressed", format!("gate,{input},,0,-1"));
    let scene = Scene::default()
        .room(cuboid([0, 0, 0], [528, 256, 256]))
        .block(cuboid([256, 0, 0], [272, 256, 256]))
        .carve(doorway)
        .point("info_player_start", [64, 128, 1])
        .brush_entity(door, doorway)
        .brush_entity(button, cuboid([32, 0, 48], [48, 2, 64]))
        .entity(Entity::new("info_landmark").with("targetname", "seam"), [464, 128, 36])
        .brush_entity(
            Entity::new("trigger_changelevel").with("map", "next").with("landmark", "seam"),
            cuboid([440, 104, 0], [488, 152, 72]),
        );

    let input = GenerateInput {
        name: "scene",
        map: &scene.to_map().unwrap(),
        map_fingerprint: 0,
        models: &PropModels::default(),
        profile: &Profile::named("hl2").unwrap(),
        config: &MapConfig::default(),
    };
    let budget = SearchBudget { time: None, work: None, bytes: 1 << 30 };
    let report = waysmith_check::check(
        CheckRequest {
            input,
            inventory: None,
            baseline: None,
            budget,
            ignore_missing_models: false,
            looks_for_skips: false,
            visit: None,
        },
        &mut |_| {},
    );
    (waysmith_navgen::generate(input, &mut |_| {}).unwrap(), report.unwrap())
}

/// All that the generator and the checker say, with the new classes' names replaced by those of their models.
fn outcome((level, report): &(Level, MapReport)) -> String {
    let level = Level { fingerprint: String::new(), ..level.clone() };
    let messages = Vec::from_iter(report.findings.iter().map(|finding| &finding.message));
    format!("{level:?} {:?} {messages:?}", report.verdict).replace("mymod_", "func_")
}

#[test]
fn a_class_that_is_like_another_gives_the_same_level_and_findings() {
    // A door lacks the input `Enable`, and so stays shut.
    for (input, verdict) in [("Open", Verdict::Solvable), ("Enable", Verdict::Unsolvable)] {
        let added = generate_and_check("mymod_door", "mymod_button", input);
        assert_eq!((added.0.doors.len(), added.0.buttons.len(), added.1.verdict), (1, 1, verdict));
        assert_eq!(outcome(&added), outcome(&generate_and_check("func_door", "func_button", input)));
    }
}

#[test]
fn without_its_row_the_class_is_neither_a_door_nor_solid() {
    let (level, report) = generate_and_check("othermod_door", "mymod_button", "Enable");
    assert!(level.doors.is_empty());
    assert_ne!(report.verdict, Verdict::Unsolvable);
}
