//! Generating the level of a scene. The tests of later crates include this file.

use std::path::Path;

use waysmith_game::Profile;
use waysmith_level::{Level, MapConfig};
use waysmith_map::testing::Scene;
use waysmith_map::{GameFiles, Map, MapFile, PropModels, SavedHulls};
use waysmith_navgen::{GenerateInput, generate};
use waysmith_physics::props_needed;

/// Generates a level, and passes it to `test` after a round trip through JSON.
pub fn on_map<T>(map: &Map, game: &str, config: &str, test: impl FnOnce(GenerateInput, Level) -> T) -> T {
    let (profile, config) = (&Profile::named(game).unwrap(), &MapConfig::from_toml(config).unwrap());
    let models = &PropModels::load(
        &props_needed(map, profile),
        &map.pakfile,
        &GameFiles::default(),
        &SavedHulls::default(),
    );
    let input = GenerateInput { name: "scene", map, map_fingerprint: 0, models, profile, config };
    test(input, Level::from_json(&generate(input, &mut |_| {}).unwrap().to_json()).unwrap())
}

pub fn level_of_map(map: &Map, game: &str, config: &str) -> Level {
    on_map(map, game, config, |_, level| level)
}

pub fn level_of(scene: &Scene, game: &str, config: &str) -> Level {
    level_of_map(
        &MapFile::from_bytes(Path::new("scene.bsp"), scene.to_bsp().unwrap()).parse().unwrap(),
        game,
        config,
    )
}
