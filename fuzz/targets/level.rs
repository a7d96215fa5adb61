//! Level files. One that is accepted must not make export or puzzle extraction panic.
#![no_main]

use waysmith_fuzz::{fixture, write_seeds};
use waysmith_level::Level;
use waysmith_packs::nav::Layout;
use waysmith_packs::{PackTarget, export};
use waysmith_puzzle::{ExtractOptions, LevelPuzzle};

fn read(text: &str) {
    let Ok(level) = Level::from_json(text) else { return };
    for target in [
        PackTarget::Botrix,
        PackTarget::Botrix2013,
        PackTarget::Rcbot2,
        PackTarget::Nav(Layout::of_game(&level.game, &level.player)),
        PackTarget::NavBot,
    ] {
        _ = export(&level, target);
    }
    _ = LevelPuzzle::of(&level, ExtractOptions::default());
}

libfuzzer_sys::fuzz_target!(
    init: write_seeds("level", [fixture("fixtures/format-1/rooms.level.json")]),
    |bytes: &[u8]| read(&String::from_utf8_lossy(bytes))
);
