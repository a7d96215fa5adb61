//! A hash of what a source and its instances say. Level files store it, so it must not change between releases.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::blocks::Block;
use super::instances::files_named_in;
use crate::tokens::text_of;

/// Layout, cameras, visgroups and the count of saves play no part.
pub fn checksum(path: &Path, bytes: &[u8]) -> u64 {
    let mut hash = Xxh3::new();
    let mut open = add_file(&mut hash, path, bytes);
    let mut seen = BTreeSet::new();
    while let Some(instance) = open.pop() {
        if seen.insert(instance.clone()) {
            open.extend(add_file(&mut hash, &instance, &super::read(&instance).unwrap_or_default()));
        }
    }
    hash.digest()
}

/// Returns its instances.
fn add_file(hash: &mut Xxh3, path: &Path, bytes: &[u8]) -> Vec<PathBuf> {
    let text = text_of(bytes);
    let root = Block::parse(&text).unwrap_or_default();
    for block in root.all("world").chain(root.all("entity")) {
        add_block(hash, block);
    }
    files_named_in(root.all("entity"), path)
}

fn add_block(hash: &mut Xxh3, block: &Block) {
    hash.update(b"{");
    for (key, value) in block.pairs.iter().filter(|(key, _)| !key.eq_ignore_ascii_case("mapversion")) {
        for part in [&key.to_ascii_lowercase(), "\"", value, "\""] {
            hash.update(part.as_bytes());
        }
    }
    for inner in
        block.blocks.iter().filter(|inner| !["editor", "group", "hidden"].iter().any(|it| inner.is(it)))
    {
        add_block(hash, inner);
    }
    hash.update(b"}");
}
