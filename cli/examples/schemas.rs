//! Writes the JSON Schemas of the `schemas` folder.

use std::path::Path;

use schemars::schema_for;

fn main() -> std::io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../schemas");
    let schemas = [
        ("level", schema_for!(waysmith_level::Level)),
        ("map-toml", schema_for!(waysmith_level::Author)),
        ("spec", schema_for!(waysmith_build::Spec)),
        ("batch-index", schema_for!(waysmith_puzzle::Index)),
        ("check-report", schema_for!(waysmith_check::Report)),
        ("check-why", schema_for!(waysmith_check::Answer)),
        ("level-check-toml", schema_for!(waysmith_check::SharedFile)),
        ("playtest", schema_for!(waysmith_bots::Playtest)),
        ("playtest-games", schema_for!(waysmith_play::Games)),
        ("playtest-wirings", schema_for!(waysmith_play::WiredGames)),
        ("profile", schema_for!(waysmith_physics::Profile)),
    ];
    for (name, schema) in schemas {
        std::fs::write(
            folder.join(format!("{name}.schema.json")),
            serde_json::to_string_pretty(&schema)? + "\n",
        )?;
    }
    Ok(())
}
