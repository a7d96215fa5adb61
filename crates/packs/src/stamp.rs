//! Telling an untouched export from a pack that a person has worked on.
//!
//! A stamp is a hash of the level's fingerprint and a checksum, which any edit breaks. Each format has a field of text
//! with room past its NUL, where no loader looks. RCBot2 saves a pack again once it has worked out visibility, and
//! keeps only the text of such fields. So there the stamp is part of the author's name, and covers what is kept.

use std::ops::Range;

use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

use crate::bytes::{field, text};
use crate::rcw::RcwFile;
use crate::{Pack, nav, rcw, way};

/// Raised by one whenever the same level would give another pack, so that old ones are redone.
const REVISION: u64 = 5;
pub const SIZE: usize = 12;
const AUTHOR: &str = "Waysmith";

/// Where an existing file came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackOrigin {
    /// It was exported from a level with the given fingerprint, and has not changed.
    ThisLevel,
    /// It was exported from another level, and has not changed.
    AnotherLevel,
    /// Waysmith 0.1 wrote it, and RCBot2 has saved it again, which erased the stamp. It names nobody as its editor.
    Resaved,
    /// Anything else, such as a pack made or edited in the game.
    Unknown,
}

impl PackOrigin {
    /// Examines the bytes of a file.
    pub fn of(bytes: &[u8], fingerprint: &str) -> Self {
        let of_level = |is_same: bool| match is_same && !fingerprint.is_empty() {
            true => Self::ThisLevel,
            false => Self::AnotherLevel,
        };
        if let Some([level, sum]) = places(bytes)
            && bytes[sum.clone()] == checksum(bytes, &sum)
        {
            return of_level(bytes[level] == level_hash(fingerprint));
        }
        let Ok(Pack::Rcw(pack)) = Pack::read(bytes) else { return Self::Unknown };
        let [author, editor] = pack.header.people.map(|name| text(&name));
        if author.starts_with(AUTHOR) && author.ends_with(&rcw_checksum(&pack)) {
            of_level(author == rcw_author(&pack, fingerprint))
        } else if author == AUTHOR && editor.is_empty() && pack.has_visibility() {
            Self::Resaved
        } else {
            Self::Unknown
        }
    }
}

/// Of the two halves, unless the text leaves no room.
fn places(bytes: &[u8]) -> Option<[Range<usize>; 2]> {
    let end = way::spare_end(bytes).or_else(|| rcw::spare_end(bytes)).or_else(|| nav::spare_end(bytes))?;
    (end <= bytes.len() && bytes[end - SIZE - 1] == 0)
        .then(|| [end - SIZE..end - SIZE / 2, end - SIZE / 2..end])
}

pub fn apply(pack: Pack, bytes: &mut Vec<u8>, fingerprint: &str) {
    if let Pack::Rcw(mut pack) = pack {
        pack.header.people[0] = field(&rcw_author(&pack, fingerprint));
        *bytes = pack.to_bytes();
    } else if let Some([level, sum]) = places(bytes) {
        bytes[level].copy_from_slice(&level_hash(fingerprint));
        let checksum = checksum(bytes, &sum);
        bytes[sum].copy_from_slice(&checksum);
    }
}

/// The field has room for 31 letters.
fn rcw_author(pack: &RcwFile, fingerprint: &str) -> String {
    let level = xxh3_64_with_seed(fingerprint.as_bytes(), REVISION) >> 24;
    format!("{AUTHOR} {level:010x}{}", rcw_checksum(pack))
}

fn rcw_checksum(pack: &RcwFile) -> String {
    format!("-{:010x}", xxh3_64(&pack.contents()) >> 24)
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
