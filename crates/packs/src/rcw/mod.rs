//! RCBot2's `.rcw` files, versions 1 to 5.

mod sketch;

use binrw::binrw;
use itertools::Itertools;

use crate::bytes::{List, Reader, Writer, field, is_in_world, text};
use crate::pack::Faults;
use crate::pack::Weight::{Damage, Grave, Slight};
use crate::{BotParams, PackFault, ReadError};

const MAGIC: &str = "RCBot2";
/// Its loader reads 5 exactly as 4, and older builds read only 4.
const WRITTEN_VERSION: u32 = 4;
/// A count past this overruns its table.
pub(crate) const MOST_WAYPOINTS: usize = 2048;
pub(crate) const HABITS: BotParams =
    BotParams { height: 32.0, touch_radius: 48.0, touch_height: 72.0, range: 400.0, item_range: 400.0 };

#[binrw]
#[derive(Clone, Debug)]
pub(crate) struct Header {
    kind: [u8; 16],
    pub map: [u8; 64],
    version: u32,
    count: u32,
    /// 1 says that a visibility file was saved too.
    flags: u32,
    /// Its author, and whoever changed it last.
    #[br(if(version >= 4))]
    #[bw(if(*version >= 4))]
    pub people: [[u8; 32]; 2],
}

#[binrw]
#[brw(import(version: u32))]
#[derive(Clone, Debug, Default)]
struct Point {
    position: [f32; 3],
    yaw: i32,
    flags: u32,
    /// 0 for one that was deleted, and keeps its slot.
    used: u8,
    links: List<4, u32>,
    #[brw(if(version >= 2))]
    area: u32,
    #[brw(if(version >= 3))]
    radius: f32,
}

/// A whole file.
#[derive(Clone, Debug)]
pub struct RcwFile {
    pub(crate) header: Header,
    points: Vec<Point>,
}

pub(crate) fn has_magic(bytes: &[u8]) -> bool {
    text(&bytes[..bytes.len().min(16)]).eq_ignore_ascii_case(MAGIC)
}

pub(crate) fn spare_end(bytes: &[u8]) -> Option<usize> {
    has_magic(bytes).then_some(156)
}

impl RcwFile {
    fn new(map: &str, points: Vec<Point>) -> Self {
        let (kind, people) = (field(MAGIC), [field("Converted by Waysmith"), field("")]);
        Self {
            header: Header {
                kind,
                map: field(map),
                version: WRITTEN_VERSION,
                count: points.len() as u32,
                flags: 0,
                people,
            },
            points,
        }
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let mut reader = Reader::new(bytes);
        let header: Header = reader.one("the header")?;
        if !(1..=5).contains(&header.version) {
            return Err(ReadError::Version(".rcw", header.version.to_string()));
        }
        let points = reader.many("waypoint", header.count, crate::MOST_WAYPOINTS, (header.version,))?;
        reader.end().map(|()| Self { header, points })
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.put(&self.header).put_with(&self.points, (self.header.version,));
        writer.finish()
    }

    pub(crate) fn has_visibility(&self) -> bool {
        self.header.flags & 1 != 0
    }

    /// What stays the same when RCBot2 saves the file again by itself, but for the author.
    pub(crate) fn contents(&self) -> Vec<u8> {
        let [map, editor] = [&self.header.map[..], &self.header.people[1]].map(text);
        let mut writer = Writer::default();
        writer.put(&format!("{}\0{editor}\0", map.to_ascii_lowercase()).into_bytes());
        writer.put_with(&self.points, (WRITTEN_VERSION,));
        writer.finish()
    }

    fn used(&self) -> impl Iterator<Item = (&Point, u32)> + Clone {
        self.points.iter().zip(0..).filter(|(point, _)| point.used != 0)
    }

    pub(crate) fn faults(&self) -> Vec<PackFault> {
        let (mut faults, count) = (Faults::default(), self.points.len());
        let those = |has: &dyn Fn(&Point, u32) -> bool| {
            self.used().filter(|(it, id)| has(it, *id)).map(|(_, id)| id).collect_vec().into_iter()
        };
        let is_missing = |to: &u32| self.points.get(*to as usize).is_none_or(|point| point.used == 0);
        faults.of_file(
            count > MOST_WAYPOINTS,
            Grave,
            format!("it has {count} waypoints, which overrun RCBot2's table of {MOST_WAYPOINTS}"),
        );
        faults.of_each(
            those(&|it, _| !is_in_world(it.position)),
            Damage,
            "a position is no number, or lies outside any map",
        );
        faults.of_each(
            those(&|it, _| it.links.0.iter().any(is_missing)),
            Slight,
            "a link leads to no waypoint, and RCBot2 drops it",
        );
        faults.of_each(
            those(&|it, id| it.links.0.contains(&id) || !it.links.0.iter().all_unique()),
            Slight,
            "a link leads to its own start or is there twice, and RCBot2 drops it",
        );
        faults.0
    }
}
