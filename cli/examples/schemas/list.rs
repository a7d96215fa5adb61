//! The JSON Schemas of the `schemas` folder, by their files' names.

use schemars::{Schema, schema_for};
use waysmith_bots::{Games, GamesReport, WiringsReport};

pub fn schemas() -> [(String, Schema); 13] {
    let all = [
        ("level", schema_for!(waysmith_level::Level)),
        ("map-toml", schema_for!(waysmith_level::MapConfig)),
        ("spec", schema_for!(waysmith_mapgen::Spec)),
        ("batch-index", schema_for!(waysmith_puzzlegen::BatchIndex)),
        ("check-report", schema_for!(waysmith_check::CheckReport)),
        ("check-why", schema_for!(waysmith_check::WhyAnswer)),
        ("level-check-toml", schema_for!(waysmith_check::PolicyFile)),
        ("phrases", schema_for!(waysmith_bots::Phrasebook)),
        ("playtest-trips", schema_for!(waysmith_bots::TripsReport)),
        ("playtest-rotation", schema_for!(waysmith_bots::RotationReport)),
        ("playtest-games", schema_for!(GamesReport<Games>)),
        ("playtest-wirings", schema_for!(GamesReport<WiringsReport>)),
        ("profile", schema_for!(waysmith_game::Profile)),
    ];
    all.map(|(name, schema)| (format!("{name}.schema.json"), schema))
}
