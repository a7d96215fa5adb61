//! The parts of a map file, unpacked and with overrides applied.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Read;

use lzma_rust2::LzmaReader;
use zerocopy::FromBytes;

use super::BspLayout;
use super::header::{self, LUMP_COUNT};
use super::records::{Lump, RawLzmaHeader, RawOverrideHeader};
use crate::Problem;
use crate::bytes::read_at;

/// The largest lump that is unpacked. Those with collision data stay below 20 MB in real maps.
const MOST_UNPACKED_BYTES: usize = 64 << 20;

struct Stored<'a> {
    bytes: &'a [u8],
    version: u32,
    compressed: bool,
    /// Which override supplied it.
    replacement: Option<usize>,
}

pub struct Lumps<'a> {
    pub layout: BspLayout,
    pub file: &'a [u8],
    stored: Vec<Stored<'a>>,
    replacements: usize,
}

impl<'a> Lumps<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self, Problem> {
        let (layout, entries) = header::read(file)?;
        let mut stored = Vec::new();
        for (number, entry) in entries.into_iter().enumerate() {
            let bytes = part_of(file, entry.offset, entry.length, format_args!("lump {number}"))?;
            stored.push(Stored {
                bytes,
                version: entry.version,
                compressed: entry.compressed,
                replacement: None,
            });
        }
        Ok(Self { layout, file, stored, replacements: 0 })
    }

    /// Applies the contents of a `.lmp` file.
    pub fn replace(&mut self, side_file: &'a [u8]) -> Result<(), Problem> {
        let header = read_at::<RawOverrideHeader>(side_file, 0)
            .filter(|header| (header.lump.get() as usize) < LUMP_COUNT)
            .ok_or_else(|| Problem::damaged("the lump file", "it does not begin with a lump header"))?;
        let bytes =
            part_of(side_file, header.offset.get() as usize, header.length.get() as usize, "its lump")?;
        self.stored[header.lump.get() as usize] = Stored {
            bytes,
            version: header.version.get(),
            compressed: false,
            replacement: Some(self.replacements),
        };
        self.replacements += 1;
        Ok(())
    }

    /// Which of the overrides, counting from 0, supplied the entities.
    pub fn entity_override(&self) -> Option<usize> {
        self.stored[Lump::Entities as usize].replacement
    }

    pub fn entity_text(&self) -> Result<Cow<'a, [u8]>, Problem> {
        self.bytes(Lump::Entities)
    }

    pub fn has(&self, lump: Lump) -> bool {
        !self.stored[lump as usize].bytes.is_empty()
    }

    pub fn version(&self, lump: Lump) -> u32 {
        self.stored[lump as usize].version
    }

    pub fn bytes(&self, lump: Lump) -> Result<Cow<'a, [u8]>, Problem> {
        let stored = &self.stored[lump as usize];
        if stored.compressed && stored.bytes.starts_with(b"LZMA") {
            unpack_lzma(stored.bytes, lump).map(Cow::Owned)
        } else {
            Ok(Cow::Borrowed(stored.bytes))
        }
    }

    pub fn table<T: FromBytes>(&self, lump: Lump) -> Result<Table<T>, Problem> {
        let bytes = self.bytes(lump)?;
        let size = size_of::<T>();
        if bytes.len() % size != 0 {
            return Err(Problem::damaged(lump, format!("its length is not a multiple of {size} bytes")));
        }
        Ok(Table {
            lump,
            records: bytes.chunks_exact(size).filter_map(|record| read_at(record, 0)).collect(),
        })
    }
}

/// The records of one lump. Look-ups with an index from the file fail with an error.
pub struct Table<T> {
    lump: Lump,
    pub records: Vec<T>,
}

impl<T> Table<T> {
    pub fn range(&self, first: usize, count: usize) -> Result<&[T], Problem> {
        let end = first.saturating_add(count);
        self.records.get(first..end).ok_or_else(|| {
            let have = self.records.len();
            Problem::damaged(self.lump, format!("it has {have} records, but the map needs {end}"))
        })
    }

    pub fn get(&self, index: usize) -> Result<&T, Problem> {
        self.range(index, 1).map(|records| &records[0])
    }

    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Table<U> {
        Table { lump: self.lump, records: self.records.into_iter().map(convert).collect() }
    }
}

pub fn part_of(file: &[u8], offset: usize, length: usize, part: impl Display) -> Result<&[u8], Problem> {
    if length == 0 {
        return Ok(&[]);
    }
    file.get(offset..offset.saturating_add(length)).ok_or_else(|| Problem::CutShort {
        part: part.to_string(),
        needed: offset as u64 + length as u64,
        length: file.len(),
    })
}

pub fn unpack_lzma(packed: &[u8], lump: Lump) -> Result<Vec<u8>, Problem> {
    let (header, stream) = RawLzmaHeader::read_from_prefix(packed)
        .map_err(|_| Problem::damaged(lump, "its LZMA header is cut short"))?;
    let length = header.unpacked.get();
    Problem::check_limit("bytes in an unpacked lump", length as usize, MOST_UNPACKED_BYTES)?;
    let dictionary = header.dictionary.get().min(length.max(4096));
    let mut bytes = Vec::new();
    LzmaReader::new_with_props(stream, length.into(), header.properties, dictionary, None)
        .and_then(|mut reader| reader.read_to_end(&mut bytes))
        .map_err(|error| Problem::damaged(lump, error))?;
    Ok(bytes)
}
