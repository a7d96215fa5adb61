//! A hash of what a `.vmf` and its instances say. Level files store it, so it must not change between releases.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::instance_files::files_named_in;
use crate::disk::read_vmf;
use crate::text::{KeyValues, text_of};

/// Ignores white space, cameras, visgroups and the count of saves.
pub fn checksum(path: &Path, bytes: &[u8]) -> u64 {
    let mut hash = Xxh3::new();
    let mut pending = add_file(&mut hash, path, bytes);
    let mut seen = BTreeSet::new();
    while let Some(instance) = pending.pop() {
        if seen.insert(instance.clone()) {
            pending.extend(add_file(&mut hash, &instance, &read_vmf(&instance).unwrap_or_default()));
        }
    }
    hash.digest()
}

/// Hashes one file, and returns the paths of its instances.
fn add_file(hash: &mut Xxh3, path: &Path, bytes: &[u8]) -> Vec<PathBuf> {
    let text = text_of(bytes);
    let root = KeyValues::parse_strict(&text).unwrap_or_default();
    for block in root.children("world").chain(root.children("entity")) {
        add_block(hash, block);
    }
    files_named_in(root.children("entity"), path)
}

fn add_block(hash: &mut Xxh3, block: &KeyValues) {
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
