//! The header of an `.smnav` file, and reading and writing the whole.

use binrw::{BinRead, binrw};

use super::area::{SmnavArea, SmnavLadder};
use super::records::{Elevator, HintWaypoint, Prerequisite, Text, Volume};
use crate::bot_game::BotGame;
use crate::error::ReadError;
use crate::formats::binary::{ByteReader, ByteWriter, CountedList, field_text, text_field};
use crate::formats::nav::{Layout, MAX_RECORDS, NavFile};
use crate::formats::nav::{NavLadder, OUTWARDS};
use waysmith_level::Level;

const TAG: &str = "NavBotNavMesh";
const VERSION: u32 = 1;
pub(super) const MAGIC: u32 = 0x2011_0FC0;
/// The offset at which the game's title ends.
const TITLE_END: usize = 348;

#[binrw]
#[derive(Clone, Debug)]
pub(crate) struct SmnavHeader {
    tag: [u8; 16],
    version: u32,
    pub subversion: u32,
    pub magic: u32,
    pub map_name: [u8; 128],
    pub game_folder: [u8; 64],
    game_title: [u8; 128],
    pub map_revision: u32,
    pub analyzed: u8,
    has_author: u8,
    /// A name and a Steam id.
    #[br(if(has_author != 0))]
    #[bw(if(*has_author != 0))]
    author: (Text, u64),
    #[br(if(has_author != 0))]
    #[bw(if(*has_author != 0))]
    editors: CountedList<8, (Text, u64)>,
}

/// A whole `.smnav` file.
#[derive(Clone, Debug)]
pub struct SmnavFile {
    pub(crate) header: SmnavHeader,
    pub waypoints: Vec<HintWaypoint>,
    pub volumes: Vec<Volume>,
    pub elevators: Vec<Elevator>,
    pub prerequisites: Vec<Prerequisite>,
    /// The key and the index of each place.
    pub(super) places: CountedList<8, (Text, u32)>,
    has_unnamed_areas: u8,
    pub areas: Vec<SmnavArea>,
    pub ladders: Vec<SmnavLadder>,
    /// The areas and the ladders as a `.nav` has them. It is not stored.
    mesh: NavFile,
}

pub fn has_magic(bytes: &[u8]) -> bool {
    field_text(&bytes[..bytes.len().min(16)]) == TAG
}

/// The offset at which a stamp ends: the end of the game's title.
pub fn stamp_end(bytes: &[u8]) -> Option<usize> {
    has_magic(bytes).then_some(TITLE_END)
}

/// The subversion that NavBot writes in the game with this folder.
pub(super) fn newest_subversion(game_folder: &str) -> u32 {
    match game_folder {
        "tf" | "tf2classified" | "cstrike" => 1,
        "dod" => 3,
        _ => 0,
    }
}

impl SmnavHeader {
    /// How many words of its own the game adds to each area, and to each waypoint.
    pub(super) fn game_words(&self) -> (usize, usize) {
        match field_text(&self.game_folder).as_str() {
            "tf" | "tf2classified" => (3, 2),
            "cstrike" | "zps" => (1, 0),
            "dod" => (usize::from(self.subversion > 0), if self.subversion >= 3 { 2 } else { 0 }),
            _ => (0, 0),
        }
    }
}

/// Reads a list whose count takes eight bytes.
fn read_list<'a, T: BinRead>(
    reader: &mut ByteReader<'a>,
    what: &str,
    arguments: T::Args<'a>,
) -> Result<Vec<T>, ReadError>
where
    T::Args<'a>: Clone,
{
    let count: u64 = reader.read(&format!("the count for each {what}"))?;
    reader.read_many(what, count.try_into().unwrap_or(u32::MAX), MAX_RECORDS, arguments)
}

impl SmnavFile {
    /// A file with the areas, connections and ladders of a `.nav`.
    pub(crate) fn for_level(mesh: &NavFile, level: &Level) -> Self {
        let game_folder = BotGame::folder(level);
        let header = SmnavHeader {
            tag: text_field(TAG),
            version: VERSION,
            subversion: newest_subversion(game_folder),
            magic: MAGIC,
            map_name: text_field(&level.map),
            game_folder: text_field(game_folder),
            game_title: text_field(game_folder),
            map_revision: level.map_revision.unwrap_or(0),
            // NavBot's own analysis adds only hiding spots, arrival times and light.
            analyzed: 1,
            has_author: 0,
            author: Default::default(),
            editors: CountedList::default(),
        };
        let (area_words, _) = header.game_words();
        let areas = Vec::from_iter(mesh.areas.iter().map(|area| SmnavArea::from_nav(area, area_words)));
        let ladder = |plain: &NavLadder| {
            let mut ladder = SmnavLadder::from_nav(plain);
            if BotGame::of(&level.player) == BotGame::HalfLife {
                ladder
                    .make_entity(OUTWARDS[plain.facing as usize % 4].extend(0.0) * level.player.width / 2.0);
            }
            ladder
        };
        let ladders = Vec::from_iter(mesh.ladders.iter().map(ladder));
        Self {
            header,
            waypoints: Vec::new(),
            volumes: Vec::new(),
            elevators: Vec::new(),
            prerequisites: Vec::new(),
            places: CountedList::default(),
            has_unnamed_areas: 1,
            mesh: mesh_of(&areas, &ladders),
            areas,
            ladders,
        }
    }

    /// The areas, connections and ladders as a `.nav` has them, in the same order.
    pub fn mesh(&self) -> &NavFile {
        &self.mesh
    }

    /// Must follow any change to the areas or the ladders.
    pub(crate) fn update_mesh(&mut self) {
        self.mesh = mesh_of(&self.areas, &self.ladders);
    }

    /// `None` for a mod that is not known here.
    pub(crate) fn game(&self) -> Option<BotGame> {
        match self.game_folder().as_str() {
            "tf" | "tf2classified" => Some(BotGame::TeamFortress),
            "cstrike" => Some(BotGame::CounterStrike),
            "dod" => Some(BotGame::DayOfDefeat),
            "hl2mp" | "hl1mp" => Some(BotGame::HalfLife),
            _ => None,
        }
    }

    /// The name of the folder of the game that the file is for.
    pub fn game_folder(&self) -> String {
        field_text(&self.header.game_folder)
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let mut reader = ByteReader::new(bytes);
        let header: SmnavHeader = reader.read("the header")?;
        if header.version != VERSION {
            return Err(ReadError::Version(".smnav", header.version.to_string()));
        }
        let (area_words, waypoint_words) = header.game_words();
        let waypoints = read_list(&mut reader, "waypoint", (waypoint_words,))?;
        let volumes = read_list(&mut reader, "volume", ())?;
        let elevators = read_list(&mut reader, "elevator", ())?;
        let prerequisites = read_list(&mut reader, "prerequisite", ())?;
        let (places, has_unnamed_areas) = reader.read("the list of places")?;
        let count = reader.read("the count of areas")?;
        let areas = reader.read_many("area", count, MAX_RECORDS, (area_words,))?;
        let count = reader.read("the count of ladders")?;
        let ladders = reader.read_many("ladder", count, MAX_RECORDS, ())?;
        reader.expect_end()?;
        let mesh = mesh_of(&areas, &ladders);
        Ok(Self {
            header,
            waypoints,
            volumes,
            elevators,
            prerequisites,
            places,
            has_unnamed_areas,
            areas,
            ladders,
            mesh,
        })
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let (area_words, waypoint_words) = self.header.game_words();
        let mut writer = ByteWriter::default();
        writer
            .put(&self.header)
            .put(&(self.waypoints.len() as u64))
            .put_with(&self.waypoints, (waypoint_words,));
        writer.put(&(self.volumes.len() as u64)).put(&self.volumes);
        writer.put(&(self.elevators.len() as u64)).put(&self.elevators);
        writer.put(&(self.prerequisites.len() as u64)).put(&self.prerequisites);
        writer.put(&self.places).put(&self.has_unnamed_areas);
        writer.put(&(self.areas.len() as u32)).put_with(&self.areas, (area_words,));
        writer.put(&(self.ladders.len() as u32)).put(&self.ladders);
        writer.into_bytes()
    }
}

fn mesh_of(areas: &[SmnavArea], ladders: &[SmnavLadder]) -> NavFile {
    let (areas, ladders) = (areas.iter().map(SmnavArea::to_nav), ladders.iter().map(SmnavLadder::to_nav));
    NavFile::new(Layout::Plain, 0, CountedList::default(), areas.collect(), ladders.collect())
}
