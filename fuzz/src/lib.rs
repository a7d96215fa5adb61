//! What the fuzz targets share. Each writes its seeds into its corpus as it starts. `docs/robustness.md` says how
//! to run them.

use std::fs;
use std::path::{Path, PathBuf};

use waysmith_game::Profile;
use waysmith_level::{Level, MapConfig};
use waysmith_map::{GameFiles, MapFile, PropModels, SavedHulls};
use waysmith_navgen::GenerateInput;
use waysmith_physics::props_needed;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

pub fn fixture(path: &str) -> Vec<u8> {
    fs::read(in_repository(path)).expect("the fixture is in the repository")
}

/// A level from `fixtures/format-1`.
pub fn fixture_level(name: &str) -> Level {
    let bytes = fixture(&format!("fixtures/format-1/{name}.level.json"));
    Level::from_json(&String::from_utf8_lossy(&bytes)).expect("the fixture is a valid level")
}

pub fn write_seeds(target: &str, seeds: impl IntoIterator<Item = Vec<u8>>) {
    let corpus = in_repository("fuzz/corpus").join(target);
    for (number, seed) in seeds.into_iter().enumerate() {
        fs::create_dir_all(&corpus)
            .and_then(|()| fs::write(corpus.join(format!("seed-{number}")), seed))
            .expect("the corpus can be written");
    }
}

/// Parses a map, reads its entity I/O and builds its collision world.
pub fn open_map(name: &str, bytes: Vec<u8>) {
    let Ok(map) = MapFile::from_bytes(&Path::new("no/such/maps").join(name), bytes).parse() else { return };
    let profile = Profile::detect(&map, None);
    let props = props_needed(&map, &profile);
    let models = PropModels::load(&props, &map.pakfile, &GameFiles::default(), &SavedHulls::default());
    let config = MapConfig::default();
    _ = GenerateInput {
        name,
        map: &map,
        map_fingerprint: 0,
        models: &models,
        profile: &profile,
        config: &config,
    }
    .map_world();
}
