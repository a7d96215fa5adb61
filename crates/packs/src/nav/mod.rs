//! The games' `.nav` meshes, versions 4 to 16, with the data that each game adds.

mod area;
mod faults;
mod mending;
mod routes;

pub use area::{Area, CROUCH, Crossing};
pub(crate) use area::{HidingSpot, JUMP, side_between};
use binrw::{NullString, binrw};

use crate::bytes::{List, Reader, Writer};
use crate::{BotParams, ReadError};

pub(crate) const MAGIC: [u8; 4] = 0xFEED_FACE_u32.to_le_bytes();
/// Twenty times as many as a large mesh has.
const MOST_AREAS: usize = 1 << 17;
/// A bot is on an area that is up to 120 below it.
pub(crate) const HABITS: BotParams =
    BotParams { height: 0.0, touch_radius: 25.0, touch_height: 120.0, range: 50.0, item_range: 64.0 };

/// Whose data a mesh has. The file does not name its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// None, as in the SDK and in what NavBot imports.
    Plain,
    /// Counter-Strike: Source and Global Offensive.
    CounterStrike,
    /// Team Fortress 2.
    TeamFortress,
    /// Left 4 Dead 2. It is read, and not made.
    Left4Dead,
}

#[binrw]
#[derive(Clone, Debug)]
pub(crate) struct Header {
    magic: [u8; 4],
    pub version: u32,
    #[br(if(version >= 10))]
    #[bw(if(*version >= 10))]
    subversion: u32,
    pub map_size: u32,
    #[br(if(version >= 14))]
    #[bw(if(*version >= 14))]
    analyzed: u8,
    /// Each with its NUL.
    #[br(if(version >= 5))]
    #[bw(if(*version >= 5))]
    pub places: List<2, List<2, u8>>,
    #[br(if(version >= 12))]
    #[bw(if(*version >= 12))]
    has_unnamed_areas: u8,
}

/// A ladder between two areas.
#[binrw]
#[brw(import(version: u32))]
#[derive(Clone, Debug, Default)]
pub(crate) struct Ladder {
    pub id: u32,
    pub width: f32,
    pub top: [f32; 3],
    pub bottom: [f32; 3],
    pub length: f32,
    /// The side that it faces.
    pub facing: u32,
    #[brw(if(version == 6))]
    pub is_dangling: u8,
    /// Forward, left, right and behind; 0 is none.
    pub top_areas: [u32; 4],
    pub bottom_area: u32,
}

/// A whole file.
#[derive(Clone, Debug)]
pub struct NavFile {
    pub(crate) header: Header,
    pub(crate) layout: Layout,
    /// In the order of the file.
    pub areas: Vec<Area>,
    pub(crate) ladders: Vec<Ladder>,
    /// What Left 4 Dead 2 has before the areas, and after the ladders.
    population: Option<(NullString, u16)>,
    view_distance: Option<f32>,
}

/// The end of the first place's name, in the version that is written here.
pub(crate) fn spare_end(bytes: &[u8]) -> Option<usize> {
    let (magic, [version, ..], _, [_, length]): ([u8; 4], [u32; 3], u8, [u16; 2]) =
        Reader::new(bytes).one("").ok()?;
    (magic == MAGIC && version == 16 && usize::from(length) > crate::stamp::SIZE)
        .then_some(21 + usize::from(length))
}

impl Layout {
    /// The one that a game loads, by the id of its profile.
    pub fn of_game(game: &str) -> Self {
        match game {
            "css" | "csgo" => Self::CounterStrike,
            "tf2" => Self::TeamFortress,
            _ => Self::Plain,
        }
    }

    fn subversion(self) -> u32 {
        match self {
            Self::Plain | Self::Left4Dead => 0,
            Self::CounterStrike => 1,
            Self::TeamFortress => 2,
        }
    }
}

impl NavFile {
    pub(crate) fn new(
        layout: Layout,
        map_size: u32,
        places: List<2, List<2, u8>>,
        areas: Vec<Area>,
        ladders: Vec<Ladder>,
    ) -> Self {
        let has_unnamed_areas = areas.iter().any(|area| area.place == 0).into();
        let header = Header {
            magic: MAGIC,
            version: 16,
            subversion: layout.subversion(),
            map_size,
            analyzed: 1,
            places,
            has_unnamed_areas,
        };
        Self { header, layout, areas, ladders, population: None, view_distance: None }
    }

    /// The same areas for another game, without what only the first has.
    pub fn with_layout(&self, layout: Layout) -> Self {
        let mut areas = Vec::from_iter(self.areas.iter().map(Area::without_game_data));
        if layout == Layout::TeamFortress && areas.iter().all(|area| area.visible.0.is_empty()) {
            // All see all, which only costs the game time.
            let all = areas.iter().map(|area| (area.id, 1)).collect();
            if let [first, others @ ..] = areas.as_mut_slice() {
                first.visible = all;
                others.iter_mut().for_each(|area| area.sees_as = first.id);
            }
        }
        let layout = if layout == Layout::Left4Dead { Layout::Plain } else { layout };
        Self::new(layout, self.header.map_size, self.header.places.clone(), areas, self.ladders.clone())
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let mut reader = Reader::new(bytes);
        let (_, version): ([u8; 4], u32) = reader.clone().one("the header")?;
        if !(4..=16).contains(&version) {
            return Err(ReadError::Version(".nav", version.to_string()));
        }
        let header: Header = reader.one("the header")?;
        let read = |layout| Self::read_body(reader.clone(), header.clone(), layout);
        match header.subversion {
            // Team Fortress 2 had subversion 1 too, with no data of its own.
            1 if version >= 15 => {
                read(Layout::CounterStrike).or_else(|error| read(Layout::Plain).map_err(|_| error))
            }
            0 | 1 => read(Layout::Plain),
            2 => read(Layout::TeamFortress),
            12..=14 => read(Layout::Left4Dead),
            other => Err(ReadError::Version(".nav", format!("{version}/{other}"))),
        }
    }

    fn read_body(mut reader: Reader, header: Header, layout: Layout) -> Result<Self, ReadError> {
        let (version, has_director) = (header.version, layout == Layout::Left4Dead);
        let population = has_director.then(|| reader.one("the population")).transpose()?;
        let count = reader.one("the count of areas")?;
        let areas = reader.many("area", count, MOST_AREAS, (version, header.subversion, layout))?;
        let count = if version >= 6 { reader.one("the count of ladders")? } else { 0 };
        let ladders = reader.many("ladder", count, MOST_AREAS, (version,))?;
        let view_distance = has_director.then(|| reader.one("the last field")).transpose()?;
        reader.end().map(|()| Self { header, layout, areas, ladders, population, view_distance })
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let (mut writer, version) = (Writer::default(), self.header.version);
        writer.put(&self.header).put(&self.population).put(&(self.areas.len() as u32));
        writer.put_with(&self.areas, (version, self.header.subversion, self.layout));
        writer.put(&(version >= 6).then_some(self.ladders.len() as u32)).put_with(&self.ladders, (version,));
        writer.put(&self.view_distance);
        writer.finish()
    }
}
