//! `.way`, `.rcw`, `.nav` and `.smnav` files, which must also be written back as they were.
#![no_main]

use std::sync::LazyLock;

use waysmith_fuzz::{fixture_level, write_seeds};
use waysmith_level::Level;
use waysmith_packs::nav::Layout;
use waysmith_packs::{Corrections, Pack, PackTarget, build_pack};

static LEVEL: LazyLock<Level> = LazyLock::new(|| fixture_level("rooms"));

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let meshes = [Layout::Plain, Layout::CounterStrike, Layout::TeamFortress].map(PackTarget::Nav);
    let targets = [PackTarget::Botrix, PackTarget::Botrix2013, PackTarget::Rcbot2, PackTarget::NavBot]
        .into_iter()
        .chain(meshes);
    targets.map(|target| {
        build_pack(&LEVEL, target, &Corrections::new()).expect("the fixture can be exported").pack.to_bytes()
    })
}

fn read(bytes: &[u8]) {
    let Ok(pack) = Pack::read(bytes) else { return };
    assert!(pack.to_bytes() == bytes);
    pack.faults();
    pack.stored_graph(&LEVEL.player);
    pack.waypoint_graph(&LEVEL.player);
}

libfuzzer_sys::fuzz_target!(init: write_seeds("packs", seeds()), |bytes: &[u8]| read(bytes));
