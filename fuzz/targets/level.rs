//! Level files: whatever passes their check must be fit for export and for the solver.
#![no_main]

use waysmith_fuzz::{fixture, sow};
use waysmith_level::Level;
use waysmith_packs::nav::Layout;
use waysmith_packs::{Target, export};
use waysmith_puzzle::{Model, Reading};

fn read(text: &str) {
    let Ok(level) = Level::from_json(text) else { return };
    for target in [Target::Botrix, Target::Botrix2013, Target::Rcbot2, Target::Nav(Layout::TeamFortress)] {
        _ = export(&level, target);
    }
    _ = Model::of(&level, Reading::default());
}

libfuzzer_sys::fuzz_target!(
    init: sow("level", [fixture("fixtures/format-1/rooms.level.json")]),
    |bytes: &[u8]| read(&String::from_utf8_lossy(bytes))
);
