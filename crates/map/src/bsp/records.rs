//! The lumps' numbers and records. The record types are those of the vbsp crate, except where a comment says why not.

use std::fmt;

use binrw::{BinRead, binrw};
use glam::{Vec3, vec3};
use vbsp::data::{
    Angles, Brush, BrushSide, DisplacementInfo, DisplacementVertex, Edge, Face, GameLump, LeafBrush, LeafV1,
    Model, Node, Plane, SurfaceEdge, TextureData, TextureInfo, Vector, Vertex,
};

use crate::bytes::read_at;

/// The lumps that are read. vbsp does not export its own list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lump {
    Entities = 0,
    Planes = 1,
    TextureData = 2,
    Vertices = 3,
    Nodes = 5,
    TextureInfo = 6,
    Faces = 7,
    Lighting = 8,
    Leaves = 10,
    Edges = 12,
    SurfEdges = 13,
    Models = 14,
    LeafBrushes = 17,
    Brushes = 18,
    BrushSides = 19,
    Displacements = 26,
    Physics = 29,
    DisplacementVertices = 33,
    Game = 35,
    Pakfile = 40,
    MaterialNames = 43,
    MaterialNameOffsets = 44,
    HdrLighting = 53,
    HdrFaces = 58,
}

impl fmt::Display for Lump {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "lump {} ({self:?})", *self as u8)
    }
}

/// A record of fixed size, for which any bytes are a valid value.
pub trait Record: for<'a> BinRead<Args<'a> = ()> {
    /// The size in the file.
    const BYTES: usize;

    /// `None` if there are fewer than [`Self::BYTES`].
    fn decode(bytes: &[u8]) -> Option<Self> {
        read_at(bytes.get(..Self::BYTES)?, 0)
    }
}

macro_rules! records {
    ($($record:ty: $bytes:literal),* $(,)?) => {
        $(impl Record for $record {
            const BYTES: usize = $bytes;
        })*

        #[test]
        fn any_bytes_decode_as_each_record() {
            for byte in [0, 0x77, 0xff] {
                $(assert!(<$record>::decode(&[byte; $bytes]).is_some(), stringify!($record));)*
                assert!(DisplacementInfo::decode(&[byte; DisplacementInfo::BYTES]).is_some());
            }
        }
    };
}

records! {
    Brush: 12,
    BrushSide: 8,
    DisplacementVertex: 20,
    Edge: 4,
    Face: 56,
    GameLump: 16,
    LeafBrush: 2,
    LeafV1: 32,
    LumpFileHeader: 20,
    LzmaHeader: 17,
    Model: 48,
    Node: 32,
    Plane: 20,
    StaticPropHead: 32,
    SurfaceEdge: 4,
    TextureData: 32,
    TextureInfo: 72,
    Vertex: 12,
    u32: 4,
}

impl Record for DisplacementInfo {
    const BYTES: usize = 176;

    /// vbsp refuses odd values in the table of edge neighbours. Collision does not need it, so it is read as empty.
    fn decode(bytes: &[u8]) -> Option<Self> {
        const EDGE_NEIGHBOURS: std::ops::Range<usize> = 48..96;
        let mut record: [u8; Self::BYTES] = *bytes.first_chunk()?;
        record[EDGE_NEIGHBOURS].fill(0xff);
        read_at(&record, 0)
    }
}

/// The fields that a static prop begins with in every version. vbsp's `StaticPropLump` refuses versions 8 and 11, and
/// assumes one size for each version, on which games disagree.
#[derive(BinRead)]
pub struct StaticPropHead {
    pub origin: Vector,
    pub angles: Angles,
    pub model: u16,
    #[br(pad_before = 4, pad_after = 1)]
    pub solid_type: u8,
}

/// The start of a compressed lump. vbsp keeps its decompression private.
#[binrw]
pub struct LzmaHeader {
    pub magic: [u8; 4],
    pub unpacked_length: u32,
    pub packed_length: u32,
    pub properties: u8,
    pub dictionary_size: u32,
}

/// The start of a `.lmp` file, which vbsp does not read.
#[binrw]
pub struct LumpFileHeader {
    pub offset: u32,
    pub lump: u32,
    pub version: u32,
    pub length: u32,
    pub map_revision: u32,
}

/// A leaf of lump version 0 is a [`LeafV1`] with 24 more bytes, of ambient light, after the last field.
pub const LEAF_V0_BYTES: usize = LeafV1::BYTES + 24;

/// Set when a displacement's `minimum_tesselation` holds collision flags.
pub const DISPLACEMENT_HAS_FLAGS: u32 = 0x8000_0000;

/// Ends a face's list of light styles.
pub const NO_LIGHT_STYLE: u8 = 255;

/// The size of an entry in the static props' list of models.
pub const MODEL_PATH_BYTES: usize = 128;

pub fn to_vec3(Vector { x, y, z }: Vector) -> Vec3 {
    vec3(x, y, z)
}
