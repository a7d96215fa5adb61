//! Telling what a file is, and reading the directory of lumps.

use zerocopy::little_endian::U32;

use super::BspLayout;
use crate::Problem;
use crate::bytes::read_at;

pub const HEADER_BYTES: usize = 1036;
pub const LUMP_COUNT: usize = 64;
pub const LFS_MAGIC: &[u8] = b"version https://git-lfs";

#[derive(Clone, Copy)]
pub struct Entry {
    pub offset: usize,
    pub length: usize,
    pub version: u32,
    pub compressed: bool,
}

pub fn read(file: &[u8]) -> Result<(BspLayout, [Entry; LUMP_COUNT]), Problem> {
    if !file.starts_with(b"VBSP") {
        return Err(identify(file));
    }
    let cut_short =
        || Problem::CutShort { part: "the header".into(), needed: HEADER_BYTES as u64, length: file.len() };
    let version = read_at::<U32>(file, 4).ok_or_else(cut_short)?.get();
    if !(19..=21).contains(&version) {
        return Err(Problem::Version(version));
    }
    let directory: [[U32; 4]; LUMP_COUNT] = read_at(file, 8).ok_or_else(cut_short)?;
    let directory = directory.map(|entry| entry.map(U32::get));
    // A lump's version is tiny and its offset is past the header, so the first words tell the order.
    let left_4_dead_2 = version == 21 && directory.iter().all(|entry| (entry[0] as usize) < HEADER_BYTES);
    let entries = directory.map(|[a, b, c, unpacked]| {
        let (offset, length, version) = if left_4_dead_2 { (b, c, a) } else { (a, b, c) };
        Entry { offset: offset as usize, length: length as usize, version, compressed: unpacked != 0 }
    });
    let compressed = entries.iter().any(|entry| entry.compressed);
    Ok((BspLayout { version, left_4_dead_2, compressed }, entries))
}

/// Where the last lump ends, going by the header alone.
pub fn declared_length(header: &[u8]) -> Result<usize, Problem> {
    let (_, entries) = read(header)?;
    let ends = entries
        .iter()
        .filter(|entry| entry.length > 0)
        .map(|entry| entry.offset.saturating_add(entry.length));
    Ok(ends.max().unwrap_or(0))
}

fn identify(file: &[u8]) -> Problem {
    let word = |offset| read_at::<U32>(file, offset).map_or(0, U32::get);
    Problem::NotSource(match file {
        _ if file.starts_with(LFS_MAGIC) => return Problem::LfsPointer,
        [] => "an empty file".into(),
        [30, 0, 0, 0, ..] => "a GoldSrc map (BSP version 30, for Half-Life 1 or Counter-Strike 1.6)".into(),
        [29, 0, 0, 0, ..] | [b'B', b'S', b'P', b'2', ..] => "a Quake map".into(),
        [b'I', b'B', b'S', b'P', ..] => match word(4) {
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
