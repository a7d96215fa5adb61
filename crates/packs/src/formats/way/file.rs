//! The records of a `.way` file, and reading and writing them.

use binrw::binrw;

use crate::error::ReadError;
use crate::formats::binary::{ByteReader, ByteWriter, CountedList, text_field};
use crate::formats::limits::MAX_WAYPOINTS;

const MAGIC: [u8; 4] = *b"BtxW";
const VERSION: u32 = 1;
const MAP_NAME_BYTES: usize = 64;
pub(super) const HAS_VISIBILITY: u32 = 1;
pub(super) const HAS_AREAS: u32 = 2;

/// A waypoint as it is stored.
#[binrw]
#[derive(Clone, Copy, Debug)]
pub struct BotrixWaypoint {
    /// The position of a bot's eyes.
    pub position: [f32; 3],
    /// See [`flags::point`](super::flags::point).
    pub flags: u16,
    /// The id of its area, or 0 for none.
    pub area: u8,
    /// An aim in the low half. The high half has a second aim, or the numbers of a button and a door.
    pub argument: u32,
}

/// A link as it is stored.
#[binrw]
#[derive(Clone, Copy, Debug)]
pub struct BotrixPath {
    /// The index of the waypoint that it leads to.
    pub target: u32,
    /// See [`flags::path`](super::flags::path).
    pub flags: u16,
    /// A delay and a duration in tenths of a second, or the numbers of a door and a button.
    pub argument: [u8; 2],
}

/// A whole `.way` file.
#[derive(Clone, Debug)]
pub struct WayFile {
    pub(crate) map_name: [u8; MAP_NAME_BYTES],
    pub(super) flags: u32,
    /// A waypoint's id is its index.
    pub points: Vec<BotrixWaypoint>,
    /// For each waypoint, the links that leave it.
    pub paths: Vec<Vec<BotrixPath>>,
    /// The count as stored. Whether it includes area 0 depends on the variant.
    pub(super) area_count: Option<u32>,
    /// The names of areas 1, 2 and so on.
    pub area_names: Vec<Vec<u8>>,
    /// A row of bits for each waypoint, or empty.
    pub(super) visibility: Vec<u8>,
    /// The number and the flags of each marked item.
    pub(super) item_marks: Option<CountedList<4, [u32; 2]>>,
    pub(super) trailing: Vec<u8>,
}

pub fn has_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC)
}

/// The offset at which a stamp ends: the end of the map's name.
pub fn stamp_end(bytes: &[u8]) -> Option<usize> {
    has_magic(bytes).then_some(MAGIC.len() + MAP_NAME_BYTES)
}

impl WayFile {
    /// A file with no areas, which is the one layout that every version of the loader reads alike.
    pub(crate) fn new(map: &str, points: Vec<BotrixWaypoint>, paths: Vec<Vec<BotrixPath>>) -> Self {
        Self {
            map_name: text_field(&map.to_ascii_lowercase()),
            flags: HAS_AREAS,
            points,
            paths,
            area_count: Some(0),
            area_names: Vec::new(),
            visibility: Vec::new(),
            item_marks: None,
            trailing: Vec::new(),
        }
    }

    /// Changes to the layout of 2013, whose loader wants the map's name in its exact case and does not count area 0.
    pub(crate) fn into_2013(self, map: &str, area_names: Vec<Vec<u8>>) -> Self {
        Self { map_name: text_field(map), area_count: Some(area_names.len() as u32), area_names, ..self }
    }

    /// Whether the file has the layout of 2013, in which one link flag also had another meaning.
    pub fn is_2013(&self) -> bool {
        self.flags == HAS_AREAS
            && self.area_count == Some(self.area_names.len() as u32)
            && !self.area_names.is_empty()
    }

    /// Fills the visibility table from the pairs of waypoints that see each other. Each also sees itself.
    pub(crate) fn set_visibility(&mut self, pairs: impl IntoIterator<Item = [usize; 2]>) {
        let count = self.points.len();
        let row = count.div_ceil(8);
        self.flags |= HAS_VISIBILITY;
        self.visibility = vec![0; row * count];
        for [a, b] in pairs.into_iter().chain((0..count).map(|itself| [itself; 2])) {
            self.visibility[a * row + b / 8] |= 1 << (b % 8);
            self.visibility[b * row + a / 8] |= 1 << (a % 8);
        }
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let mut reader = ByteReader::new(bytes);
        let (_, map_name, [version, count, flags]): ([u8; 4], [u8; MAP_NAME_BYTES], [u32; 3]) =
            reader.read("the header")?;
        if version != VERSION {
            return Err(ReadError::Version(".way", version.to_string()));
        }
        let points = reader.read_many("waypoint", count, MAX_WAYPOINTS, ())?;
        let paths: Vec<CountedList<4, BotrixPath>> =
            reader.read_many("list of links", count, MAX_WAYPOINTS, ())?;
        let paths = paths.into_iter().map(|list| list.0).collect();
        let table_bytes =
            if flags & HAS_VISIBILITY == 0 { 0 } else { count as usize * (count as usize).div_ceil(8) };
        // Some writers stored a count of 0 without the flag. No table begins so, since waypoint 0 sees itself.
        let has_area_count = flags & HAS_AREAS != 0
            || (reader.remaining().len() == table_bytes + 4 && reader.remaining().starts_with(&[0; 4]));
        let area_count = if has_area_count { Some(reader.read("the count of areas")?) } else { None };
        let area_names = read_area_names(&mut reader, area_count.unwrap_or(0), table_bytes)?;
        let visibility = reader.read_bytes("the visibility table", table_bytes)?.to_vec();
        let has_marks = reader.remaining().len() >= 4;
        let item_marks = if has_marks { Some(reader.read("the list of marked items")?) } else { None };
        let trailing = reader.remaining().to_vec();
        Ok(Self { map_name, flags, points, paths, area_count, area_names, visibility, item_marks, trailing })
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut writer = ByteWriter::default();
        writer.put(&MAGIC).put(&self.map_name).put(&[VERSION, self.points.len() as u32, self.flags]);
        writer.put(&self.points);
        for paths in &self.paths {
            writer.put(&(paths.len() as u32)).put(paths);
        }
        writer.put(&self.area_count);
        for name in &self.area_names {
            writer.put(&(name.len() as u32)).put(name).put(&0u8);
        }
        writer.put(&self.visibility).put(&self.item_marks).put(&self.trailing);
        writer.into_bytes()
    }

    /// Every link, with the index of the waypoint that it leaves.
    pub fn links(&self) -> impl Iterator<Item = (u32, &BotrixPath)> + Clone {
        self.paths.iter().zip(0..).flat_map(|(paths, from)| paths.iter().map(move |path| (from, path)))
    }
}

/// Since September 2014 the count includes area 0, which has no stored name. Before that it did not, so that one
/// more name follows. Only the number of bytes that are left tells the two apart.
fn read_area_names(
    reader: &mut ByteReader,
    count: u32,
    table_bytes: usize,
) -> Result<Vec<Vec<u8>>, ReadError> {
    let mut names = Vec::new();
    for left in (0..count).rev() {
        let length = reader.clone().read::<u32>("").map_or(0, |length| length as usize);
        if left > 0 || (length > 0 && reader.remaining().len() == 5 + length + table_bytes) {
            let CountedList::<4, u8>(name) = reader.read("an area's name")?;
            if reader.read::<u8>("an area's name")? != 0 {
                return Err(reader.error("an area's name", "has no end"));
            }
            names.push(name);
        }
    }
    Ok(names)
}
