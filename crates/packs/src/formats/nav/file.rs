//! The header and ladders of a `.nav` file, and reading and writing the whole.

use binrw::{NullString, binrw};

use super::area::NavArea;
use super::layout::Layout;
use crate::error::ReadError;
use crate::formats::binary::{ByteReader, ByteWriter, CountedList};
use crate::formats::limits::STAMP_BYTES;

const MAGIC: [u8; 4] = 0xFEED_FACE_u32.to_le_bytes();
const WRITTEN_VERSION: u32 = 16;
/// The offset of the first place's name, in the version that is written.
const FIRST_PLACE_OFFSET: usize = 21;
/// The most areas or ladders that are read: twenty times as many areas as a large mesh has.
pub const MAX_RECORDS: usize = 1 << 17;

/// The names of the places, each with its NUL.
type PlaceNames = CountedList<2, CountedList<2, u8>>;

#[binrw]
#[derive(Clone, Debug)]
pub(crate) struct NavHeader {
    pub magic: [u8; 4],
    pub version: u32,
    #[br(if(version >= 10))]
    #[bw(if(*version >= 10))]
    pub subversion: u32,
    /// The size of the `.bsp` in bytes, by which the game recognises an outdated mesh.
    pub map_size: u32,
    #[br(if(version >= 14))]
    #[bw(if(*version >= 14))]
    pub analyzed: u8,
    #[br(if(version >= 5))]
    #[bw(if(*version >= 5))]
    pub places: PlaceNames,
    #[br(if(version >= 12))]
    #[bw(if(*version >= 12))]
    pub has_unnamed_areas: u8,
}

#[binrw]
#[brw(import(version: u32))]
#[derive(Clone, Debug, Default)]
pub struct NavLadder {
    pub id: u32,
    pub width: f32,
    pub top: [f32; 3],
    pub bottom: [f32; 3],
    pub length: f32,
    /// The direction that it faces, numbered as an area's sides are.
    pub facing: u32,
    #[brw(if(version == 6))]
    pub is_dangling: u8,
    /// The ids of the areas at the top: forward, left, right and behind. 0 is none.
    pub top_areas: [u32; 4],
    pub bottom_area: u32,
}

/// A whole `.nav` file.
#[derive(Clone, Debug)]
pub struct NavFile {
    pub(crate) header: NavHeader,
    pub(crate) layout: Layout,
    /// In the order of the file.
    pub areas: Vec<NavArea>,
    pub ladders: Vec<NavLadder>,
    /// Left 4 Dead 2 stores this before the areas.
    pub(super) population: Option<(NullString, u16)>,
    /// Left 4 Dead 2 stores this after the ladders.
    pub(super) view_distance: Option<f32>,
}

pub fn has_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC)
}

/// The offset at which the stamp of Waysmith 0.1 ends: the end of the first place's name.
pub fn stamp_end(bytes: &[u8]) -> Option<usize> {
    let (magic, [version, ..], _, [_, name_bytes]): ([u8; 4], [u32; 3], u8, [u16; 2]) =
        ByteReader::new(bytes).read("").ok()?;
    let name_bytes = usize::from(name_bytes);
    (magic == MAGIC && version == WRITTEN_VERSION && name_bytes > STAMP_BYTES)
        .then_some(FIRST_PLACE_OFFSET + name_bytes)
}

impl NavFile {
    pub(crate) fn new(
        layout: Layout,
        map_size: u32,
        places: PlaceNames,
        areas: Vec<NavArea>,
        ladders: Vec<NavLadder>,
    ) -> Self {
        let header = NavHeader {
            magic: MAGIC,
            version: WRITTEN_VERSION,
            subversion: layout.subversion(),
            map_size,
            analyzed: 0,
            places,
            has_unnamed_areas: areas.iter().any(|area| area.place == 0).into(),
        };
        Self { header, layout, areas, ladders, population: None, view_distance: None }
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The same mesh for another game, without the data that only its own game understands.
    pub(crate) fn with_layout(&self, layout: Layout) -> Self {
        let mut areas = Vec::from_iter(self.areas.iter().map(NavArea::without_game_data));
        let layout = if layout == Layout::Left4Dead { Layout::Plain } else { layout };
        // A game that does not know the name of a place mixes up the others.
        let places =
            if layout == Layout::CounterStrike { self.header.places.clone() } else { PlaceNames::default() };
        for area in areas.iter_mut().filter(|area| usize::from(area.place) > places.0.len()) {
            area.place = 0;
        }
        Self::new(layout, self.header.map_size, places, areas, self.ladders.clone())
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let mut reader = ByteReader::new(bytes);
        let (_, version): ([u8; 4], u32) = reader.clone().read("the header")?;
        if !(4..=16).contains(&version) {
            return Err(ReadError::Version(".nav", version.to_string()));
        }
        let header: NavHeader = reader.read("the header")?;
        let read_as = |layout| Self::read_body(reader.clone(), header.clone(), layout);
        match header.subversion {
            // Team Fortress 2 had subversion 1 too, with no data of its own.
            1 if version >= 15 => {
                read_as(Layout::CounterStrike).or_else(|error| read_as(Layout::Plain).map_err(|_| error))
            }
            0 | 1 => read_as(Layout::Plain),
            2 => read_as(Layout::TeamFortress),
            12..=14 => read_as(Layout::Left4Dead),
            other => Err(ReadError::Version(".nav", format!("{version}/{other}"))),
        }
    }

    fn read_body(mut reader: ByteReader, header: NavHeader, layout: Layout) -> Result<Self, ReadError> {
        let version = header.version;
        let is_left_4_dead = layout == Layout::Left4Dead;
        let population = if is_left_4_dead { Some(reader.read("the population")?) } else { None };
        let count = reader.read("the count of areas")?;
        let areas = reader.read_many("area", count, MAX_RECORDS, (version, header.subversion, layout))?;
        let count = if version >= 6 { reader.read("the count of ladders")? } else { 0 };
        let ladders = reader.read_many("ladder", count, MAX_RECORDS, (version,))?;
        let view_distance = if is_left_4_dead { Some(reader.read("the last field")?) } else { None };
        reader.expect_end()?;
        Ok(Self { header, layout, areas, ladders, population, view_distance })
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let version = self.header.version;
        let mut writer = ByteWriter::default();
        writer.put(&self.header).put(&self.population).put(&(self.areas.len() as u32));
        writer.put_with(&self.areas, (version, self.header.subversion, self.layout));
        if version >= 6 {
            writer.put(&(self.ladders.len() as u32));
        }
        writer.put_with(&self.ladders, (version,)).put(&self.view_distance);
        writer.into_bytes()
    }
}
