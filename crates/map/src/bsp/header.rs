//! The header: what kind of file this is, and where its lumps are.

use vbsp::data::LumpEntry;

use crate::bytes::read_at;
use crate::disk::LFS_MAGIC;
use crate::{BspLayout, MapProblem};

pub const HEADER_BYTES: usize = 1036;
pub const LUMP_COUNT: usize = 64;

/// Reads the directory of lumps. An entry's `ident` is its unpacked length if it is compressed, and otherwise 0.
pub fn read(file: &[u8]) -> Result<(BspLayout, [LumpEntry; LUMP_COUNT]), MapProblem> {
    if !file.starts_with(b"VBSP") {
        return Err(identify(file));
    }
    let cut_short = || MapProblem::CutShort {
        part: "the header".into(),
        needed: HEADER_BYTES as u64,
        length: file.len(),
    };
    // vbsp's `Header` fails on another version without saying which.
    let version: u32 = read_at(file, 4).ok_or_else(cut_short)?;
    if !(19..=21).contains(&version) {
        return Err(MapProblem::Version(version));
    }
    // vbsp's `Directories` can only be indexed by a type that it does not export.
    let mut entries: [LumpEntry; LUMP_COUNT] = read_at(file, 8).ok_or_else(cut_short)?;
    // Left 4 Dead 2 puts the version first. A version is tiny, whereas a lump's offset lies past the header.
    let left_4_dead_2 = version == 21 && entries.iter().all(|entry| (entry.offset as usize) < HEADER_BYTES);
    if left_4_dead_2 {
        for entry in &mut entries {
            entry.fixup_l4d2();
        }
    }
    let compressed = entries.iter().any(|entry| entry.ident != 0);
    Ok((BspLayout { version, left_4_dead_2, compressed }, entries))
}

/// Where the last lump ends, going by the header alone.
pub fn declared_length(header: &[u8]) -> Result<usize, MapProblem> {
    let (_, entries) = read(header)?;
    let ends = entries
        .iter()
        .filter(|entry| entry.length > 0)
        .map(|entry| (entry.offset as usize).saturating_add(entry.length as usize));
    Ok(ends.max().unwrap_or(0))
}

/// Says what a file is, given that it is not a Source map.
fn identify(file: &[u8]) -> MapProblem {
    if file.starts_with(LFS_MAGIC) {
        return MapProblem::LfsPointer;
    }
    MapProblem::NotASourceMap(match file {
        [] => "an empty file".into(),
        [30, 0, 0, 0, ..] => "a GoldSrc map (BSP version 30, for Half-Life 1 or Counter-Strike 1.6)".into(),
        [29, 0, 0, 0, ..] | [b'B', b'S', b'P', b'2', ..] => "a Quake map".into(),
        [b'I', b'B', b'S', b'P', ..] => match read_at::<u32>(file, 4).unwrap_or(0) {
            38 => "a Quake II map (IBSP version 38)".into(),
            version @ (46 | 47) => format!("a Quake III map (IBSP version {version})"),
            version => format!("a map for a Quake-family engine (IBSP version {version})"),
        },
        [b'r', b'B', b'S', b'P', ..] => "a Titanfall or Apex Legends map".into(),
        [b'P', b'S', b'B', b'V', ..] => "a big-endian map for a console".into(),
        [b'B', b'Z', b'h', ..] => "a bzip2 archive whose name lacks the ending .bz2".into(),
        [b'P', b'K', 3, 4, ..] => "a ZIP archive".into(),
        [b'B', b't', b'x', b'W', ..] => "a Botrix waypoint pack".into(),
        [b'{', ..] => "JSON text, perhaps a level file (whose name must end in .json)".into(),
        _ if file.starts_with(b"versioninfo") => "a Hammer source file (.vmf)".into(),
        _ if file.trim_ascii_start().starts_with(b"<") => "a web page, perhaps from a failed download".into(),
        _ => "a file of an unknown kind".into(),
    })
}

impl BspLayout {
    /// The fields of a lump's entry in the directory, in their order.
    pub(super) fn entry(self, offset: u32, length: u32, version: u32, unpacked: u32) -> [u32; 4] {
        if self.left_4_dead_2 {
            [version, offset, length, unpacked]
        } else {
            [offset, length, version, unpacked]
        }
    }
}
