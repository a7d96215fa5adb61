//! The files in the repository that are made by code still match it.

use std::fs;

use serde_json::json;
use waysmith_map::testing::courtyard;

use crate::support::*;

#[test]
fn the_fixture_is_what_its_scene_builds() {
    let is_current =
        fs::read(in_repository("fixtures/courtyard.bsp")).unwrap() == courtyard().to_bsp().unwrap();
    assert!(is_current, "run `cargo run -p waysmith-map --example fixtures`");
}

#[test]
fn the_schemas_are_those_of_the_types() {
    for (name, current) in crate::schema_list::schemas() {
        assert!(schema(&name) == current.to_value(), "run `cargo run --example schemas`");
    }
}

#[test]
fn a_generated_level_meets_its_schema() {
    let dir = TestDir::new();
    dir.write_map("a.bsp", &courtyard());
    dir.run_args(WAYPOINT_GEN, &["a.bsp"], 0);
    let mut level = dir.read_json("a.level.json");
    jsonschema::validate(&schema("level.schema.json"), &level).unwrap();
    level["links"][0]["kind"] = json!("fly");
    assert!(!jsonschema::is_valid(&schema("level.schema.json"), &level));
}

#[test]
fn the_example_specs_meet_their_schema() {
    for example in ["thesis-maze", "random-maze", "island"] {
        let text = fs::read_to_string(in_repository(&format!("examples/{example}/spec.toml"))).unwrap();
        jsonschema::validate(&schema("spec.schema.json"), &toml::from_str(&text).unwrap()).unwrap();
    }
}
