//! Botrix's `.way` files, in all their variants.

mod faults;
pub mod flags;
mod mending;
mod sketch;

use binrw::binrw;
pub(crate) use sketch::flag_of;
use waysmith_level::PlayerSize;

use crate::bytes::{List, Reader, Writer, field};
use crate::{BotParams, MOST_WAYPOINTS, ReadError};

pub(crate) const MAGIC: &[u8] = b"BtxW";
const VERSION: u32 = 1;
const HAS_VISIBILITY: u32 = 1;
const HAS_AREAS: u32 = 2;
/// With fewer waypoints than this, bots stand still.
pub const FEWEST_WAYPOINTS: usize = 65;
/// A bot looks its waypoint up again when it is further from it than this.
pub const RANGE: f32 = 256.0;
/// The loader writes outside its grid for other coordinates.
pub(crate) const GRID: std::ops::Range<f32> = -16_384.0..16_352.0;

/// A waypoint.
#[binrw]
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// Where the eyes are.
    pub position: [f32; 3],
    /// See [`flags::point`].
    pub flags: u16,
    /// 0 is none.
    pub area: u8,
    /// An aim in its low half, and in its high half the numbers of a button and a door.
    pub argument: u32,
}

/// A link.
#[binrw]
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// An index into the points.
    pub target: u32,
    /// See [`flags::path`].
    pub flags: u16,
    /// A delay and a duration in tenths of a second, or the numbers of a door and a button.
    pub argument: [u8; 2],
}

/// A whole file.
#[derive(Clone, Debug)]
pub struct WayFile {
    pub(crate) name: [u8; 64],
    flags: u32,
    /// A point's id is its index.
    pub points: Vec<Point>,
    /// For each point, those that leave it.
    pub paths: Vec<Vec<Path>>,
    /// As stored, which is not the number of names in every variant.
    area_count: Option<u32>,
    /// Of areas 1, 2 and so on.
    pub area_names: Vec<Vec<u8>>,
    /// A row of bits for each point, or nothing.
    visibility: Vec<u8>,
    /// Entities' numbers, and their flags.
    marks: Option<List<4, [u32; 2]>>,
    trailing: Vec<u8>,
}

/// Botrix has one set of figures for Team Fortress 2, and one for all else. They are told apart by size and not by
/// name, so that a user's own profile for the game counts too.
pub(crate) fn is_fortress(player: &PlayerSize) -> bool {
    player.width >= 48.0
}

/// A bot takes a deeper fall for harmful.
pub(crate) fn safe_fall(player: &PlayerSize) -> f32 {
    if is_fortress(player) { 269.0 } else { 185.0 }
}

/// The figures of Botrix's configuration.
pub fn habits(player: &PlayerSize) -> BotParams {
    let (height, touch_radius, touch_height) =
        if is_fortress(player) { (68.0, 12.25, 70.0) } else { (64.0, 9.0, 56.0) };
    BotParams { height, touch_radius, touch_height, range: RANGE, item_range: 100.0 }
}

/// The classes over which Botrix counts doors, and buttons.
pub fn numbered_classes(player: &PlayerSize) -> [&'static [&'static str]; 2] {
    if is_fortress(player) {
        [&[], &[]]
    } else {
        [&["prop_door_rotating", "func_door", "func_tracktrain"], &["func_button"]]
    }
}

pub(crate) fn spare_end(bytes: &[u8]) -> Option<usize> {
    bytes.starts_with(MAGIC).then_some(MAGIC.len() + 64)
}

impl WayFile {
    /// With no areas, which is the one layout that every version of the loader reads alike.
    pub(crate) fn new(map: &str, points: Vec<Point>, paths: Vec<Vec<Path>>) -> Self {
        let (area_names, visibility, marks, trailing) = Default::default();
        Self {
            name: field(&map.to_ascii_lowercase()),
            flags: HAS_AREAS,
            points,
            paths,
            area_count: Some(0),
            area_names,
            visibility,
            marks,
            trailing,
        }
    }

    /// That loader wants the map's exact name, and counts only the names that are stored.
    pub(crate) fn for_2013(self, map: &str, area_names: Vec<Vec<u8>>) -> Self {
        Self { name: field(map), area_count: Some(area_names.len() as u32), area_names, ..self }
    }

    /// Whether it has the layout of 2013, in which one flag of links had another meaning too.
    pub fn is_of_2013(&self) -> bool {
        self.flags == HAS_AREAS
            && self.area_count == Some(self.area_names.len() as u32)
            && !self.area_names.is_empty()
    }

    pub(crate) fn set_sight(&mut self, pairs: impl IntoIterator<Item = [usize; 2]>) {
        let (count, row) = (self.points.len(), self.points.len().div_ceil(8));
        (self.flags, self.visibility) = (self.flags | HAS_VISIBILITY, vec![0; row * count]);
        for [a, b] in pairs.into_iter().chain((0..count).map(|itself| [itself; 2])) {
            self.visibility[a * row + b / 8] |= 1 << (b % 8);
            self.visibility[b * row + a / 8] |= 1 << (a % 8);
        }
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let mut reader = Reader::new(bytes);
        let (_, name, [version, count, flags]): ([u8; 4], [u8; 64], [u32; 3]) = reader.one("the header")?;
        if version != VERSION {
            return Err(ReadError::Version(".way", version.to_string()));
        }
        let points = reader.many("waypoint", count, MOST_WAYPOINTS, ())?;
        let paths: Vec<List<4, Path>> = reader.many("list of links", count, MOST_WAYPOINTS, ())?;
        let table =
            if flags & HAS_VISIBILITY == 0 { 0 } else { count as usize * (count as usize).div_ceil(8) };
        // Some writers stored a count of 0 without the flag. No table begins so, since waypoint 0 sees itself.
        let has_count = flags & HAS_AREAS != 0
            || (reader.rest().len() == table + 4 && reader.rest().starts_with(&[0; 4]));
        let area_count: Option<u32> = has_count.then(|| reader.one("the count of areas")).transpose()?;
        let mut area_names = Vec::new();
        for left in (0..area_count.unwrap_or(0)).rev() {
            // Before September 2014 the count left out area 0, so that one more name follows.
            let length = reader.clone().one::<u32>("").map_or(0, |length| length as usize);
            if left > 0 || (length > 0 && reader.rest().len() == 5 + length + table) {
                let List::<4, u8>(name) = reader.one("an area's name")?;
                (reader.one::<u8>("an area's name")? == 0)
                    .then_some(())
                    .ok_or_else(|| reader.damaged("an area's name", "has no end"))?;
                area_names.push(name);
            }
        }
        let visibility = reader.bytes("the visibility table", table)?.to_vec();
        let marks = (reader.rest().len() >= 4).then(|| reader.one("the list of marked items")).transpose()?;
        let (paths, trailing) = (paths.into_iter().map(|list| list.0).collect(), reader.rest().to_vec());
        Ok(Self { name, flags, points, paths, area_count, area_names, visibility, marks, trailing })
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        writer
            .put(&MAGIC.to_vec())
            .put(&self.name)
            .put(&[VERSION, self.points.len() as u32, self.flags])
            .put(&self.points);
        self.paths.iter().for_each(|paths| _ = writer.put(&(paths.len() as u32)).put(paths));
        writer.put(&self.area_count);
        self.area_names.iter().for_each(|name| _ = writer.put(&(name.len() as u32)).put(name).put(&0u8));
        writer.put(&self.visibility).put(&self.marks).put(&self.trailing);
        writer.finish()
    }

    /// Each with the index of its start.
    pub fn links(&self) -> impl Iterator<Item = (u32, &Path)> + Clone {
        self.paths.iter().zip(0..).flat_map(|(paths, from)| paths.iter().map(move |path| (from, path)))
    }
}
