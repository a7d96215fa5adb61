//! The files that people write or keep beside a map. The first byte says which kind the rest is.
#![no_main]

use waysmith_check::PolicyFile;
use waysmith_fuzz::{fixture, write_seeds};
use waysmith_game::Profile;
use waysmith_level::MapConfig;
use waysmith_map::SavedHulls;
use waysmith_mapgen::{Spec, build};
use waysmith_paintball::Rules;

/// Laying out more rooms may rightly take seconds.
const MAX_ROOMS: usize = 12;

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let files = [
        (0, "fixtures/format-1/spec.toml"),
        (0, "examples/mechanics/spec.toml"),
        (0, "examples/mechanics/maze.spec.toml"),
        (0, "examples/island/spec.toml"),
        (1, "fixtures/format-1/yard.toml"),
        (1, "fixtures/added/assumptions.toml"),
        (2, "fixtures/format-1/profile.toml"),
        (3, "fixtures/format-1/level-check.toml"),
        (4, "fixtures/added/match-rules.toml"),
        (5, "fixtures/format-1/yard.hulls"),
    ];
    files.into_iter().map(|(kind, path)| [vec![kind], fixture(path)].concat())
}

fn read(kind: u8, text: &str) {
    match kind {
        0 => {
            let is_small =
                |spec: &Spec| spec.rooms.len() <= MAX_ROOMS && spec.arena.is_none() && spec.maze.is_none();
            _ = Spec::from_toml(text).ok().filter(is_small).map(|spec| build(&spec));
        }
        1 => _ = MapConfig::from_toml(text),
        2 => _ = Profile::from_toml(text),
        3 => _ = PolicyFile::from_toml(text),
        4 => _ = Rules::from_toml(text),
        _ => _ = SavedHulls::from_json(text),
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds("settings", seeds()), |bytes: &[u8]| {
    if let Some((kind, rest)) = bytes.split_first() {
        read(*kind, &String::from_utf8_lossy(rest));
    }
});
