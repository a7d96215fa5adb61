//! Other entities for a compiled map: in a copy of it, or in a file beside it.

use super::Lumps;
use super::header::HEADER_BYTES;
use super::records::Lump;

/// Where the directory's first entry begins.
const DIRECTORY: usize = 8;
const ENTRY_BYTES: usize = 16;
const SIDE_HEADER_BYTES: u32 = 20;

impl Lumps<'_> {
    /// The new lump goes at the end, since the game lump holds offsets that must not move.
    pub fn copy_with_entities(&self, entities: &[u8]) -> Vec<u8> {
        let mut file = self.file.to_vec();
        file.resize(file.len().next_multiple_of(4), 0);
        let (offset, length) = (file.len() as u32, entities.len() as u32);
        let entry = self.layout.entry(offset, length, self.version(Lump::Entities), 0);
        file[DIRECTORY..][..ENTRY_BYTES].copy_from_slice(entry.map(u32::to_le_bytes).as_flattened());
        file.extend(entities);
        file
    }

    /// A `.lmp` file names the revision of the map that it is for.
    pub fn side_file_with_entities(&self, entities: &[u8]) -> Vec<u8> {
        let lump = Lump::Entities;
        let header = [SIDE_HEADER_BYTES, lump as u32, self.version(lump), entities.len() as u32];
        let revision = &self.file[HEADER_BYTES - 4..HEADER_BYTES];
        [header.map(u32::to_le_bytes).as_flattened(), revision, entities].concat()
    }
}
