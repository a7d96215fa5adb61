//! The ZIP archive that is embedded in a compiled map.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use zip::ZipArchive;

use crate::paths::normalised;

const MAX_ENTRY_BYTES: u64 = 64 << 20;

/// Paths are looked up in [`normalised`] form.
pub struct Pakfile<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    indices: BTreeMap<String, usize>,
}

impl<'a> Pakfile<'a> {
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
        let names = archive.file_names().enumerate();
        let indices = names.filter_map(|(index, name)| Some((normalised(&name.ok()?), index))).collect();
        Some(Self { archive, indices })
    }

    pub fn has(&self, path: &str) -> bool {
        self.indices.contains_key(path)
    }

    pub fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        let entry = self.archive.by_index(*self.indices.get(path)?).ok()?;
        let mut bytes = Vec::new();
        entry.take(MAX_ENTRY_BYTES).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}
