//! The JSON Schemas of the `schemas` folder, by their files' names.

use schemars::{Schema, schema_for};
use waysmith_play::{Games, Report, WiredGames};

pub fn schemas() -> [(String, Schema); 12] {
    let all = [
        ("level", schema_for!(waysmith_level::Level)),
        ("map-toml", schema_for!(waysmith_level::Author)),
        ("spec", schema_for!(waysmith_build::Spec)),
        ("batch-index", schema_for!(waysmith_puzzle::Index)),
        ("check-report", schema_for!(waysmith_check::Report)),
        ("check-why", schema_for!(waysmith_check::Answer)),
        ("level-check-toml", schema_for!(waysmith_check::SharedFile)),
        ("phrases", schema_for!(waysmith_play::Phrasebook)),
        ("playtest-trips", schema_for!(waysmith_bots::Playtest)),
        ("playtest-games", schema_for!(Report<Games>)),
        ("playtest-wirings", schema_for!(Report<WiredGames>)),
        ("profile", schema_for!(waysmith_physics::Profile)),
    ];
    all.map(|(name, schema)| (format!("{name}.schema.json"), schema))
}
