//! Replaces the entity lump of a compiled map, in a copy of it or with a `.lmp` file.

use super::header::HEADER_BYTES;
use super::lumps::Lumps;
use super::records::{Lump, LumpFileHeader, Record};
use crate::bytes::{append, read_at};

/// Where the entity lump's entry, the first of the directory, lies in the file.
const ENTITY_ENTRY: std::ops::Range<usize> = 8..24;

impl Lumps<'_> {
    /// The new lump goes at the end, since the game lump holds offsets that must not move.
    pub fn copy_with_entities(&self, entities: &[u8]) -> Vec<u8> {
        let mut file = self.file.to_vec();
        file.resize(file.len().next_multiple_of(4), 0);
        let (offset, length) = (file.len() as u32, entities.len() as u32);
        let entry = self.layout.entry(offset, length, self.version(Lump::Entities), 0);
        file[ENTITY_ENTRY].copy_from_slice(entry.map(u32::to_le_bytes).as_flattened());
        file.extend(entities);
        file
    }

    pub fn lump_file_with_entities(&self, entities: &[u8]) -> Vec<u8> {
        let header = LumpFileHeader {
            offset: LumpFileHeader::BYTES as u32,
            lump: Lump::Entities as u32,
            version: self.version(Lump::Entities),
            length: entities.len() as u32,
            map_revision: read_at(self.file, HEADER_BYTES - 4).unwrap_or(0),
        };
        let mut file = Vec::new();
        append(&mut file, &header);
        file.extend(entities);
        file
    }
}
