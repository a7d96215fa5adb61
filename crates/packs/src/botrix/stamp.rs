//! Telling an untouched export from a pack that a person has worked on.
//!
//! The last bytes of the header's name field, past the name's NUL, hold a hash of the level's
//! fingerprint and a checksum of the file. Botrix reads neither, and any edit breaks the checksum.

use std::ops::Range;

use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use super::file::{MAGIC, NAME};

/// Raised by one whenever the same level would give another pack, so that old ones are redone.
const REVISION: u64 = 3;
const LEVEL: Range<usize> = NAME.end - 12..NAME.end - 6;
const CHECKSUM: Range<usize> = NAME.end - 6..NAME.end;

/// Where an existing file came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It was exported from a level with the given fingerprint, and has not changed.
    ThisLevel,
    /// It was exported from another level, and has not changed.
    AnotherLevel,
    /// Anything else, such as a pack made or edited in the game.
    Unknown,
}

impl Origin {
    /// Examines the bytes of a file.
    pub fn of(bytes: &[u8], fingerprint: &str) -> Self {
        if !bytes.starts_with(MAGIC) || bytes.len() < NAME.end || bytes[CHECKSUM] != checksum(bytes) {
            Self::Unknown
        } else if !fingerprint.is_empty() && bytes[LEVEL] == level_hash(fingerprint) {
            Self::ThisLevel
        } else {
            Self::AnotherLevel
        }
    }
}

/// Does nothing if the map's name is so long that it leaves no room.
pub(super) fn apply(bytes: &mut [u8], fingerprint: &str) {
    if bytes[LEVEL.start - 1] == 0 {
        bytes[LEVEL].copy_from_slice(&level_hash(fingerprint));
        let checksum = checksum(bytes);
        bytes[CHECKSUM].copy_from_slice(&checksum);
    }
}

fn level_hash(fingerprint: &str) -> [u8; 6] {
    shortened(xxh3_64_with_seed(fingerprint.as_bytes(), REVISION))
}

fn checksum(bytes: &[u8]) -> [u8; 6] {
    let mut hash = Xxh3::new();
    hash.update(&bytes[..CHECKSUM.start]);
    hash.update(&bytes[CHECKSUM.end..]);
    shortened(hash.digest())
}

fn shortened(hash: u64) -> [u8; 6] {
    let [short @ .., _, _] = hash.to_le_bytes();
    short
}
