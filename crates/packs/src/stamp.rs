//! The stamp that tells an untouched export from a pack that a person has edited.
//!
//! A stamp is a hash of the level's fingerprint, followed by a checksum of the file, which any edit breaks. A `.way`
//! and an `.smnav` have a text field with room after its NUL, where no loader looks. RCBot2, however, saves a pack again
//! once it has computed visibility, and keeps only the text of such fields. So in an `.rcw` file the stamp is part of the
//! author's name, and its checksum covers only what RCBot2 keeps. A `.nav` need have no text at all. Its stamp dims the
//! light in the corners of its first area, by less than half a percent.

use std::ops::Range;

use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

use crate::formats::STAMP_BYTES;
use crate::formats::binary::{field_text, text_field};
use crate::formats::nav::NavFile;
use crate::formats::rcw::{self, RcwFile};
use crate::formats::{nav, smnav, way};
use crate::pack::Pack;

/// Raise this whenever the same level would give a different pack, so that old packs are exported again.
const REVISION: u64 = 6;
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
    /// Reads the stamp in a file's contents, and compares it with a level's fingerprint.
    pub fn of(bytes: &[u8], fingerprint: &str) -> Self {
        let exported = |is_same: bool| {
            if is_same && !fingerprint.is_empty() { Self::ThisLevel } else { Self::AnotherLevel }
        };
        if let Some(stamp) = StampPosition::find(bytes)
            && bytes[stamp.checksum.clone()] == checksum(bytes, &stamp.checksum)
        {
            return exported(bytes[stamp.level_hash] == level_hash(fingerprint));
        }
        let pack = match Pack::read(bytes) {
            Ok(Pack::Rcw(pack)) => pack,
            Ok(Pack::Nav(mut mesh)) => {
                let Some(light) = mesh.areas.first().map(|area| area.light) else { return Self::Unknown };
                let level = [light[0], light[1]];
                stamp_mesh(&mut mesh, level);
                return if light == mesh.areas[0].light {
                    exported(level == level_light(fingerprint))
                } else {
                    Self::Unknown
                };
            }
            _ => return Self::Unknown,
        };
        let author = field_text(&pack.header.author);
        if author.starts_with(AUTHOR) && author.ends_with(&rcw_checksum(&pack)) {
            exported(author == rcw_author(&pack, fingerprint))
        } else if author == AUTHOR && field_text(&pack.header.editor).is_empty() && pack.has_visibility() {
            Self::Resaved
        } else {
            Self::Unknown
        }
    }
}

/// The byte ranges of a stamp's two halves.
struct StampPosition {
    level_hash: Range<usize>,
    checksum: Range<usize>,
}

impl StampPosition {
    /// Returns `None` if the field's text leaves no room.
    fn find(bytes: &[u8]) -> Option<Self> {
        let end = way::stamp_end(bytes)
            .or_else(|| rcw::stamp_end(bytes))
            .or_else(|| nav::stamp_end(bytes))
            .or_else(|| smnav::stamp_end(bytes))?;
        let (start, middle) = (end - STAMP_BYTES, end - STAMP_BYTES / 2);
        let has_room = end <= bytes.len() && bytes[start - 1] == 0;
        has_room.then_some(Self { level_hash: start..middle, checksum: middle..end })
    }
}

/// Stamps `bytes`, which are those of `pack`.
pub fn apply(pack: Pack, bytes: &mut Vec<u8>, fingerprint: &str) {
    if let Pack::Rcw(mut pack) = pack {
        pack.header.author = text_field(&rcw_author(&pack, fingerprint));
        *bytes = pack.to_bytes();
    } else if let Pack::Nav(mut mesh) = pack {
        stamp_mesh(&mut mesh, level_light(fingerprint));
        *bytes = mesh.to_bytes();
    } else if let Some(stamp) = StampPosition::find(bytes) {
        bytes[stamp.level_hash].copy_from_slice(&level_hash(fingerprint));
        let checksum = checksum(bytes, &stamp.checksum);
        bytes[stamp.checksum].copy_from_slice(&checksum);
    }
}

/// The fingerprint for the stamp of a pack that no simulated bot has tried, so that one with the map at hand replaces it.
pub fn untried(fingerprint: &str) -> String {
    if fingerprint.is_empty() { String::new() } else { format!("{fingerprint} untried") }
}

/// Two corners of the first area's light stand for the level, and the other two for the checksum.
fn light_for(hash: u64) -> [f32; 2] {
    [hash, hash >> 16].map(|bits| f32::from_bits(1.0_f32.to_bits() - 1 - (bits & 0xFFFF) as u32))
}

fn level_light(fingerprint: &str) -> [f32; 2] {
    light_for(xxh3_64_with_seed(fingerprint.as_bytes(), REVISION))
}

fn stamp_mesh(mesh: &mut NavFile, [a, b]: [f32; 2]) {
    mesh.areas[0].light = [a, b, 1.0, 1.0];
    let [c, d] = light_for(xxh3_64(&mesh.to_bytes()));
    mesh.areas[0].light = [a, b, c, d];
}

/// The field has room for 31 characters.
fn rcw_author(pack: &RcwFile, fingerprint: &str) -> String {
    let level = xxh3_64_with_seed(fingerprint.as_bytes(), REVISION) >> 24;
    format!("{AUTHOR} {level:010x}{}", rcw_checksum(pack))
}

fn rcw_checksum(pack: &RcwFile) -> String {
    format!("-{:010x}", xxh3_64(&pack.stable_contents()) >> 24)
}

fn level_hash(fingerprint: &str) -> [u8; 6] {
    truncated(xxh3_64_with_seed(fingerprint.as_bytes(), REVISION))
}

fn checksum(bytes: &[u8], skipped: &Range<usize>) -> [u8; 6] {
    let mut hash = Xxh3::new();
    hash.update(&bytes[..skipped.start]);
    hash.update(&bytes[skipped.end..]);
    truncated(hash.digest())
}

fn truncated(hash: u64) -> [u8; 6] {
    let [low @ .., _, _] = hash.to_le_bytes();
    low
}
