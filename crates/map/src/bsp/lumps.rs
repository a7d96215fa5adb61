//! The lumps of a map file, decompressed and with `.lmp` files applied. vbsp has no public access to raw lumps.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Read;
use std::marker::PhantomData;

use lzma_rust2::LzmaReader;

use super::header::{self, LUMP_COUNT};
use super::records::{Lump, LumpFileHeader, LzmaHeader, Record};
use crate::{BspLayout, MapProblem};

/// Limits one lump after decompression. Those with collision data stay below 20 MB in real maps.
const MAX_UNPACKED_BYTES: usize = 64 << 20;

struct StoredLump<'a> {
    bytes: &'a [u8],
    version: u32,
    compressed: bool,
    /// The index of the lump file that supplied it, if one did.
    lump_file: Option<usize>,
}

pub struct Lumps<'a> {
    pub layout: BspLayout,
    pub file: &'a [u8],
    stored: Vec<StoredLump<'a>>,
    lump_file_count: usize,
}

impl<'a> Lumps<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self, MapProblem> {
        let (layout, entries) = header::read(file)?;
        let mut stored = Vec::new();
        for (number, entry) in entries.into_iter().enumerate() {
            let bytes = slice_of(file, entry.offset, entry.length, format_args!("lump {number}"))?;
            stored.push(StoredLump {
                bytes,
                version: entry.version,
                compressed: entry.ident != 0,
                lump_file: None,
            });
        }
        Ok(Self { layout, file, stored, lump_file_count: 0 })
    }

    /// Applies the contents of a `.lmp` file.
    pub fn apply_lump_file(&mut self, lump_file: &'a [u8]) -> Result<(), MapProblem> {
        let header = LumpFileHeader::decode(lump_file)
            .filter(|header| (header.lump as usize) < LUMP_COUNT)
            .ok_or_else(|| {
            MapProblem::damaged("the lump file", "it does not begin with a lump header")
        })?;
        self.stored[header.lump as usize] = StoredLump {
            bytes: slice_of(lump_file, header.offset, header.length, "its lump")?,
            version: header.version,
            compressed: false,
            lump_file: Some(self.lump_file_count),
        };
        self.lump_file_count += 1;
        Ok(())
    }

    /// The index of the lump file that supplied the entities, if one did.
    pub fn entity_lump_file(&self) -> Option<usize> {
        self.stored[Lump::Entities as usize].lump_file
    }

    pub fn entity_text(&self) -> Result<Cow<'a, [u8]>, MapProblem> {
        self.bytes(Lump::Entities)
    }

    pub fn has(&self, lump: Lump) -> bool {
        !self.stored[lump as usize].bytes.is_empty()
    }

    pub fn version(&self, lump: Lump) -> u32 {
        self.stored[lump as usize].version
    }

    pub fn bytes(&self, lump: Lump) -> Result<Cow<'a, [u8]>, MapProblem> {
        let stored = &self.stored[lump as usize];
        if stored.compressed && stored.bytes.starts_with(b"LZMA") {
            unpack_lzma(stored.bytes, lump).map(Cow::Owned)
        } else {
            Ok(Cow::Borrowed(stored.bytes))
        }
    }

    pub fn table<T: Record>(&self, lump: Lump) -> Result<RecordTable<'a, T>, MapProblem> {
        self.table_with_stride(lump, T::BYTES)
    }

    /// Reads a lump whose records are `stride` bytes long and begin with a `T`.
    pub fn table_with_stride<T: Record>(
        &self,
        lump: Lump,
        stride: usize,
    ) -> Result<RecordTable<'a, T>, MapProblem> {
        let bytes = self.bytes(lump)?;
        if bytes.len() % stride != 0 {
            return Err(MapProblem::damaged(lump, format!("its length is not a multiple of {stride} bytes")));
        }
        Ok(RecordTable { lump, bytes, stride, record: PhantomData })
    }
}

/// The records of one lump, decoded on access. An index out of range is an error, since it comes from the file.
pub struct RecordTable<'a, T> {
    lump: Lump,
    bytes: Cow<'a, [u8]>,
    stride: usize,
    record: PhantomData<T>,
}

impl<T: Record> RecordTable<'_, T> {
    pub fn len(&self) -> usize {
        self.bytes.len() / self.stride
    }

    pub fn iter(&self) -> impl Iterator<Item = T> {
        self.bytes.chunks_exact(self.stride).filter_map(T::decode)
    }

    pub fn get(&self, index: usize) -> Result<T, MapProblem> {
        let record = self.bytes.get(index.saturating_mul(self.stride)..).and_then(T::decode);
        record.ok_or_else(|| self.too_short(index.saturating_add(1)))
    }

    pub fn range(&self, first: usize, count: usize) -> Result<impl Iterator<Item = T>, MapProblem> {
        let end = first.saturating_add(count);
        if end > self.len() {
            return Err(self.too_short(end));
        }
        Ok(self.bytes[first * self.stride..end * self.stride].chunks_exact(self.stride).filter_map(T::decode))
    }

    fn too_short(&self, needed: usize) -> MapProblem {
        MapProblem::damaged(self.lump, format!("it has {} records, but the map needs {needed}", self.len()))
    }
}

/// Slices a file by an offset and a length from the file itself. `part` names the slice in the error.
pub fn slice_of(file: &[u8], offset: u32, length: u32, part: impl Display) -> Result<&[u8], MapProblem> {
    let (offset, length) = (offset as usize, length as usize);
    if length == 0 {
        return Ok(&[]);
    }
    file.get(offset..offset.saturating_add(length)).ok_or_else(|| MapProblem::CutShort {
        part: part.to_string(),
        needed: offset as u64 + length as u64,
        length: file.len(),
    })
}

pub fn unpack_lzma(packed: &[u8], lump: Lump) -> Result<Vec<u8>, MapProblem> {
    let header = LzmaHeader::decode(packed)
        .ok_or_else(|| MapProblem::damaged(lump, "its LZMA header is cut short"))?;
    let stream = &packed[LzmaHeader::BYTES..];
    let length = header.unpacked_length;
    MapProblem::check_limit("bytes in an unpacked lump", length as usize, MAX_UNPACKED_BYTES)?;
    let dictionary = header.dictionary_size.min(length.max(4096));
    let mut bytes = Vec::new();
    LzmaReader::new_with_props(stream, length.into(), header.properties, dictionary, None)
        .and_then(|mut reader| reader.read_to_end(&mut bytes))
        .map_err(|error| MapProblem::damaged(lump, error))?;
    Ok(bytes)
}
