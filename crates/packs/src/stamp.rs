//! Telling an untouched export from a pack that a person has worked on.
//!
//! Each format has a field of text with room past its NUL. That holds a hash of the level's fingerprint and a
//! checksum of the file. No loader reads either, and any edit breaks the checksum.

use std::ops::Range;

use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use crate::{nav, rcw, way};

/// Raised by one whenever the same level would give another pack, so that old ones are redone.
const REVISION: u64 = 4;
pub const SIZE: usize = 12;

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
        match places(bytes).filter(|[_, sum]| bytes[sum.clone()] == checksum(bytes, sum)) {
            None => Self::Unknown,
            Some([level, _])
                if !fingerprint.is_empty() && bytes[level.clone()] == level_hash(fingerprint) =>
            {
                Self::ThisLevel
            }
            Some(_) => Self::AnotherLevel,
        }
    }
}

/// Of the two halves, unless the text leaves no room.
fn places(bytes: &[u8]) -> Option<[Range<usize>; 2]> {
    let end = way::spare_end(bytes).or_else(|| rcw::spare_end(bytes)).or_else(|| nav::spare_end(bytes))?;
    (end <= bytes.len() && bytes[end - SIZE - 1] == 0)
        .then(|| [end - SIZE..end - SIZE / 2, end - SIZE / 2..end])
}

pub fn apply(bytes: &mut [u8], fingerprint: &str) {
    if let Some([level, sum]) = places(bytes) {
        bytes[level].copy_from_slice(&level_hash(fingerprint));
        let checksum = checksum(bytes, &sum);
        bytes[sum].copy_from_slice(&checksum);
    }
}

fn level_hash(fingerprint: &str) -> [u8; 6] {
    shortened(xxh3_64_with_seed(fingerprint.as_bytes(), REVISION))
}

fn checksum(bytes: &[u8], own: &Range<usize>) -> [u8; 6] {
    let mut hash = Xxh3::new();
    hash.update(&bytes[..own.start]);
    hash.update(&bytes[own.end..]);
    shortened(hash.digest())
}

fn shortened(hash: u64) -> [u8; 6] {
    let [short @ .., _, _] = hash.to_le_bytes();
    short
}
