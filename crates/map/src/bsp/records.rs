//! The file's records as they lie on disk. Fields that nothing here reads are plain bytes.

use std::fmt;

use zerocopy::little_endian::{F32, I16, I32, U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use crate::bytes::RawVec;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lump {
    Entities = 0,
    Planes = 1,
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
    HdrLighting = 53,
    HdrFaces = 58,
}

impl fmt::Display for Lump {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "lump {} ({self:?})", *self as u8)
    }
}

macro_rules! records {
    ($($name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
        #[repr(C)]
        pub struct $name { $(pub $field: $kind),* }
    )*};
}

records! {
    RawPlane { normal: RawVec, distance: F32, axis: I32 }
    RawNode { plane: I32, children: [I32; 2], bounds: [I16; 6], rest: [u8; 8] }
    RawLeaf { contents: U32, cluster: I16, area: U16, bounds: [I16; 6], faces: [U16; 2], first_brush: U16, brush_count: U16, water: I16, padding: U16 }
    RawLitLeaf { leaf: RawLeaf, lighting: [u8; 24] }
    RawModel { min: RawVec, max: RawVec, origin: RawVec, head_node: I32, faces: [I32; 2] }
    RawBrush { first_side: U32, side_count: U32, contents: U32 }
    RawBrushSide { plane: U16, texture: I16, displacement: I16, bevel: u8, thin: u8 }
    RawFace { plane: U16, side: [u8; 2], first_edge: U32, edge_count: I16, texture: I16, displacement: I16, fog: I16, styles: [u8; 4], light_offset: I32, area: F32, lightmap_min: [I32; 2], lightmap_size: [I32; 2], rest: [u8; 12] }
    RawTextureInfo { texture_axes: [[F32; 4]; 2], lightmap_axes: [[F32; 4]; 2], rest: [u8; 8] }
    RawDisplacement { start: RawVec, first_vertex: U32, first_triangle: U32, power: U32, flags: U32, smoothing: F32, contents: U32, face: U16, rest: [u8; 138] }
    RawDisplacementVertex { direction: RawVec, distance: F32, alpha: F32 }
    RawGameLump { id: [u8; 4], flags: U16, version: U16, offset: U32, length: U32 }
    RawStaticProp { origin: RawVec, angles: RawVec, model: U16, leaves: [U16; 2], solid: u8, flags: u8 }
    RawLzmaHeader { magic: [u8; 4], unpacked: U32, packed: U32, properties: u8, dictionary: U32 }
    RawOverrideHeader { offset: U32, lump: U32, version: U32, length: U32, revision: U32 }
}

/// Set when a displacement's flags word holds flags rather than a tessellation number.
pub const DISPLACEMENT_HAS_FLAGS: u32 = 0x8000_0000;

/// Ends a face's list of light styles.
pub const NO_LIGHT_STYLE: u8 = 255;

pub const STATIC_PROP_ID: [u8; 4] = *b"prps";
pub const MODEL_PATH_BYTES: usize = 128;
