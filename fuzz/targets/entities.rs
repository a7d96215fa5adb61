//! The entity text of a compiled map, and the entity I/O in it.
#![no_main]

use std::sync::LazyLock;

use waysmith_fuzz::{fixture, open_map, write_seeds};

/// Where the header has the entity lump's offset and length.
const ENTRY: usize = 8;
static MAP: LazyLock<Vec<u8>> = LazyLock::new(|| fixture("fixtures/courtyard.bsp"));

fn seed() -> Vec<u8> {
    let (words, _) = MAP[ENTRY..].as_chunks();
    MAP[u32::from_le_bytes(words[0]) as usize..][..u32::from_le_bytes(words[1]) as usize].into()
}

fn read(text: &[u8]) {
    let mut bytes = [&MAP, text].concat();
    bytes[ENTRY..ENTRY + 8]
        .copy_from_slice([MAP.len(), text.len()].map(|it| (it as u32).to_le_bytes()).as_flattened());
    open_map("a.bsp", bytes);
}

libfuzzer_sys::fuzz_target!(init: write_seeds("entities", [seed()]), |bytes: &[u8]| read(bytes));
