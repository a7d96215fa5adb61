//! The records of an `.rcw` file, and reading and writing them.

use binrw::binrw;

use crate::error::ReadError;
use crate::formats::binary::{ByteReader, ByteWriter, CountedList, field_text, text_field};
use crate::formats::limits::MAX_WAYPOINTS;

const MAGIC: &str = "RCBot2";
/// The loader reads version 5 exactly as it reads 4, and older builds read only 4.
const WRITTEN_VERSION: u32 = 4;
const HEADER_BYTES: usize = 156;
/// The size of the loader's table of waypoints, which it overruns without a check.
pub const RCBOT2_MAX_WAYPOINTS: usize = 2048;

#[binrw]
#[derive(Clone, Debug)]
pub(crate) struct RcwHeader {
    pub magic: [u8; 16],
    pub map_name: [u8; 64],
    pub version: u32,
    pub count: u32,
    /// 1 means that a visibility file was saved too.
    pub flags: u32,
    #[br(if(version >= 4))]
    #[bw(if(*version >= 4))]
    pub author: [u8; 32],
    /// Whoever changed the file last.
    #[br(if(version >= 4))]
    #[bw(if(*version >= 4))]
    pub editor: [u8; 32],
}

/// A waypoint as it is stored.
#[binrw]
#[brw(import(version: u32))]
#[derive(Clone, Debug, Default)]
pub struct RcwWaypoint {
    pub position: [f32; 3],
    pub yaw: i32,
    pub flags: u32,
    /// 0 for a deleted waypoint, which keeps its slot.
    pub used: u8,
    pub links: CountedList<4, u32>,
    /// The objective that the waypoint belongs to.
    #[brw(if(version >= 2))]
    pub area: u32,
    #[brw(if(version >= 3))]
    pub radius: f32,
}

/// A whole `.rcw` file.
#[derive(Clone, Debug)]
pub struct RcwFile {
    pub(crate) header: RcwHeader,
    /// A waypoint's id is its index.
    pub waypoints: Vec<RcwWaypoint>,
}

pub fn has_magic(bytes: &[u8]) -> bool {
    field_text(&bytes[..bytes.len().min(16)]).eq_ignore_ascii_case(MAGIC)
}

/// The offset at which the stamp of Waysmith 0.1 ends: the end of the editor's name.
pub fn stamp_end(bytes: &[u8]) -> Option<usize> {
    has_magic(bytes).then_some(HEADER_BYTES)
}

impl RcwFile {
    pub(super) fn new(map: &str, waypoints: Vec<RcwWaypoint>) -> Self {
        let header = RcwHeader {
            magic: text_field(MAGIC),
            map_name: text_field(map),
            version: WRITTEN_VERSION,
            count: waypoints.len() as u32,
            flags: 0,
            author: text_field("Converted by Waysmith"),
            editor: text_field(""),
        };
        Self { header, waypoints }
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let mut reader = ByteReader::new(bytes);
        let header: RcwHeader = reader.read("the header")?;
        if !(1..=5).contains(&header.version) {
            return Err(ReadError::Version(".rcw", header.version.to_string()));
        }
        let waypoints = reader.read_many("waypoint", header.count, MAX_WAYPOINTS, (header.version,))?;
        reader.expect_end()?;
        Ok(Self { header, waypoints })
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut writer = ByteWriter::default();
        writer.put(&self.header).put_with(&self.waypoints, (self.header.version,));
        writer.into_bytes()
    }

    pub(crate) fn has_visibility(&self) -> bool {
        self.header.flags & 1 != 0
    }

    /// Everything but the author that stays the same when RCBot2 saves the file again by itself.
    pub(crate) fn stable_contents(&self) -> Vec<u8> {
        let map = field_text(&self.header.map_name).to_ascii_lowercase();
        let editor = field_text(&self.header.editor);
        let mut writer = ByteWriter::default();
        writer.put(&format!("{map}\0{editor}\0").into_bytes());
        writer.put_with(&self.waypoints, (WRITTEN_VERSION,));
        writer.into_bytes()
    }

    /// The waypoints that are not deleted, with their ids.
    pub(super) fn used(&self) -> impl Iterator<Item = (&RcwWaypoint, u32)> {
        self.waypoints.iter().zip(0..).filter(|(waypoint, _)| waypoint.used != 0)
    }
}
