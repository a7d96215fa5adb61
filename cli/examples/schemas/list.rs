//! The JSON Schemas of the `schemas` folder, by their files' names.

use schemars::{Schema, schema_for};
use waysmith_bots::{Games, GamesReport, WiringsReport};

pub fn schemas() -> [(String, Schema); 20] {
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
        ("route", schema_for!(waysmith_navgen::route::RouteReport)),
        ("route-lanes", schema_for!(waysmith_navgen::route::LanesReport)),
        ("match-rules", schema_for!(waysmith_paintball::Rules)),
        ("match-report", schema_for!(waysmith_paintball::MatchReport)),
        ("agent-start", schema_for!(waysmith_paintball::Start)),
        ("agent-turn", schema_for!(waysmith_paintball::Observation)),
        ("agent-action", schema_for!(waysmith_paintball::Action)),
        ("profile", schema_for!(waysmith_game::Profile)),
    ];
    all.map(|(name, schema)| (format!("{name}.schema.json"), schema))
}
