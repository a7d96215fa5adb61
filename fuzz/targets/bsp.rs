//! Compiled maps.
#![no_main]

use waysmith_fuzz::{open_map, write_seeds};
use waysmith_map::BspLayout;
use waysmith_map::testing::courtyard;

fn seeds() -> [Vec<u8>; 3] {
    [(19, false, false), (20, false, true), (21, true, false)].map(|(version, left_4_dead_2, compressed)| {
        courtyard()
            .layout(BspLayout { version, left_4_dead_2, compressed })
            .to_bsp()
            .expect("the courtyard fits the format")
    })
}

libfuzzer_sys::fuzz_target!(init: write_seeds("bsp", seeds()), |bytes: &[u8]| open_map("a.bsp", bytes.into()));
