//! Generating the level of a scene. The tests of later crates include this file.

use std::path::Path;

use waysmith_game::Profile;
use waysmith_level::{Level, MapConfig};
use waysmith_map::testing::Scene;
use waysmith_map::{GameFiles, Map, MapFile, PropModels, SavedHulls};
use waysmith_navgen::{GenerateInput, generate};
use waysmith_physics::props_needed;

pub fn on_map<T>(map: &Map, game: &str, author: &str, job: impl FnOnce(GenerateInput, Level) -> T) -> T {
    let (profile, author) = (&Profile::named(game).unwrap(), &MapConfig::from_toml(author).unwrap());
    let models = &PropModels::load(
        &props_needed(map, profile),
        &map.pakfile,
        &GameFiles::default(),
        &SavedHulls::default(),
    );
    let source = GenerateInput { name: "scene", map, map_fingerprint: 0, models, profile, author };
    job(source, Level::from_json(&generate(source, &mut |_| {}).unwrap().to_json()).unwrap())
}

pub fn level_of_map(map: &Map, game: &str, author: &str) -> Level {
    on_map(map, game, author, |_, level| level)
}

pub fn level_of(scene: &Scene, game: &str, author: &str) -> Level {
    level_of_map(
        &MapFile::from_bytes(Path::new("scene.bsp"), scene.to_bsp().unwrap()).parse().unwrap(),
        game,
        author,
    )
}
