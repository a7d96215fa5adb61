//! Writes the collision and entity lumps of a map, and its floors' light. There are no textures or visibility, so
//! tools can read the result but a game cannot.
//!
//! vbsp cannot write, so each record is a tuple in the order of the fields of vbsp's type, with zeros for those that
//! nothing reads.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use binrw::BinWrite;
use glam::Vec3;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use vbsp::data::{
    BrushSide, DisplacementInfo, DisplacementVertex, Face, GameLump, GameLumpType, LeafBrush, Model, Node,
    PropStaticGameLump, SurfaceEdge,
};

use super::entities::write_entities;
use super::header::{HEADER_BYTES, LUMP_COUNT};
use super::records::{DISPLACEMENT_HAS_FLAGS, Lump, LzmaHeader, MODEL_PATH_BYTES, NO_LIGHT_STYLE, Record};
use crate::bytes::append;
use crate::{Bounds, LitFloor, Map, Plane, Prop, Solid, Terrain};

const BRUSHES_PER_LEAF: usize = 8;
const MAX_TREE_DEPTH: u32 = 10;
const STATIC_PROP_VERSION: u16 = 6;
/// Stands for no texture, displacement or water.
const NO_INDEX: i16 = -1;

/// Writes the map as a `.bsp` file in its own layout. Fails if it has more parts than the format can index.
pub fn write_bsp(map: &Map) -> io::Result<Vec<u8>> {
    let mut writer = BspWriter { has_v0_leaves: map.layout.version == 19, ..BspWriter::default() };
    writer.lumps.insert(Lump::Entities, write_entities(&map.entities));
    // Edge 0 cannot be reversed by its sign, so it is never used.
    writer.push(Lump::Edges, &[0u16; 2]);
    for floor in &map.lit_floors {
        writer.lit_floor(floor)?;
    }
    for solids in &map.models {
        writer.model(solids)?;
    }
    for terrain in &map.terrain {
        writer.displacement(terrain)?;
    }
    writer.lumps.insert(Lump::Pakfile, map.pakfile.clone());
    // The game lump is filled in below, once its offset is known.
    writer.lumps.insert(Lump::Game, Vec::new());

    let mut file = vec![0; HEADER_BYTES];
    let mut directory = [[0; 4]; LUMP_COUNT];
    for (lump, plain) in writer.lumps {
        let (stored, unpacked_length) = if lump == Lump::Game {
            (game_lump(map, file.len())?, 0)
        } else if map.layout.compressed && lump != Lump::Pakfile && !plain.is_empty() {
            (pack_lzma(&plain)?, plain.len())
        } else {
            (plain, 0)
        };
        let version = u32::from(lump == Lump::Leaves && !writer.has_v0_leaves);
        directory[lump as usize] =
            map.layout.entry(file.len() as u32, stored.len() as u32, version, unpacked_length as u32);
        file.extend(stored);
        file.resize(file.len().next_multiple_of(4), 0);
    }
    let mut header = b"VBSP".to_vec();
    append(&mut header, &(map.layout.version, directory));
    file[..header.len()].copy_from_slice(&header);
    Ok(file)
}

/// The fields of a face that refer to its lightmap.
#[derive(Default)]
struct FaceLighting {
    plane: u16,
    texture_info: i16,
    styles: [u8; 4],
    offset: i32,
    size: [i32; 2],
}

#[derive(Default)]
struct BspWriter {
    lumps: BTreeMap<Lump, Vec<u8>>,
    plane_indices: HashMap<[u32; 4], usize>,
    has_v0_leaves: bool,
}

impl BspWriter {
    /// Appends a record to a lump, and returns its index.
    fn push<T: for<'a> BinWrite<Args<'a> = ()>>(&mut self, lump: Lump, record: &T) -> usize {
        let bytes = self.lumps.entry(lump).or_default();
        let start = bytes.len();
        append(bytes, record);
        start / (bytes.len() - start)
    }

    fn count<T: Record>(&self, lump: Lump) -> usize {
        self.lumps.get(&lump).map_or(0, |bytes| bytes.len() / T::BYTES)
    }

    fn plane(&mut self, plane: Plane) -> usize {
        let key = plane.normal.extend(plane.distance).to_array().map(f32::to_bits);
        if let Some(index) = self.plane_indices.get(&key) {
            return *index;
        }
        let axis = plane.axis().unwrap_or(3 + plane.normal.abs().max_position()) as i32;
        let index = self.push(Lump::Planes, &(plane.normal.to_array(), plane.distance, axis));
        self.plane_indices.insert(key, index);
        index
    }

    fn model(&mut self, solids: &[Solid]) -> io::Result<()> {
        let mut brushes = Vec::new();
        for solid in solids {
            let first_side = self.count::<BrushSide>(Lump::BrushSides) as u32;
            for side in solid.sides() {
                let plane = short_index(self.plane(side), "planes")?;
                self.push(Lump::BrushSides, &(plane, NO_INDEX, [0i16; 2]));
            }
            let brush =
                self.push(Lump::Brushes, &(first_side, solid.sides().count() as u32, solid.contents.0));
            brushes.push((short_index(brush, "brushes")?, solid.bounds));
        }
        let bounds = solids.iter().map(|solid| solid.bounds).reduce(Bounds::union);
        let bounds = bounds.unwrap_or(Bounds::around([Vec3::ZERO]));
        let head_node = self.tree(&brushes, bounds, 0)?;
        let is_world = self.count::<Model>(Lump::Models) == 0;
        let face_count = if is_world { self.count::<Face>(Lump::Faces) as i32 } else { 0 };
        let [min, max, origin] = [bounds.min, bounds.max, Vec3::ZERO].map(|point| point.to_array());
        self.push(Lump::Models, &(min, max, origin, head_node, [0, face_count]));
        Ok(())
    }

    /// Builds a k-d tree by halving `space` until few brushes are left. Returns the root as a node's `children` would
    /// refer to it.
    fn tree(&mut self, brushes: &[(u16, Bounds)], space: Bounds, depth: u32) -> io::Result<i32> {
        let bounds =
            [space.min.floor(), space.max.ceil()].map(|corner| corner.to_array().map(|it| it as i16));
        if depth > 0 && (brushes.len() <= BRUSHES_PER_LEAF || depth == MAX_TREE_DEPTH) {
            return Ok(!(self.leaf(brushes, bounds)? as i32));
        }
        let axis = (space.max - space.min).max_position();
        let middle = space.centre()[axis];
        let (mut front, mut back) = (space, space);
        front.min[axis] = middle;
        back.max[axis] = middle;
        let plane = self.plane(Plane { normal: Vec3::AXES[axis], distance: middle }) as i32;
        // A node comes before its children, because readers expect the world's root at index 0.
        let node = self.push(Lump::Nodes, &(plane, [0i32; 2], bounds, [0u16; 4]));
        for (half, child_offset) in [(front, 4), (back, 8)] {
            let inside: Vec<_> =
                brushes.iter().copied().filter(|(_, bounds)| bounds.touches(&half)).collect();
            let child = self.tree(&inside, half, depth + 1)?;
            let nodes = self.lumps.entry(Lump::Nodes).or_default();
            nodes[node * Node::BYTES + child_offset..][..4].copy_from_slice(&child.to_le_bytes());
        }
        Ok(node as i32)
    }

    fn leaf(&mut self, brushes: &[(u16, Bounds)], bounds: [[i16; 3]; 2]) -> io::Result<usize> {
        let first_brush = short_index(self.count::<LeafBrush>(Lump::LeafBrushes), "brushes in leaves")?;
        let brush_count = short_index(brushes.len(), "brushes in a leaf")?;
        for (brush, _) in brushes {
            self.push(Lump::LeafBrushes, brush);
        }
        let leaf = ([0u8; 8], bounds, [0u16; 2], first_brush, brush_count, NO_INDEX, 0u16);
        Ok(if self.has_v0_leaves {
            self.push(Lump::Leaves, &(leaf, [0u8; 24]))
        } else {
            self.push(Lump::Leaves, &leaf)
        })
    }

    fn face(&mut self, corners: &[Vec3], displacement: i16, lighting: FaceLighting) -> io::Result<usize> {
        let first_edge = self.count::<SurfaceEdge>(Lump::SurfEdges) as i32;
        let mut vertices = Vec::new();
        for corner in corners {
            vertices.push(short_index(self.push(Lump::Vertices, &corner.to_array()), "vertices")?);
        }
        for (start, end) in vertices.iter().zip(vertices.iter().cycle().skip(1)) {
            let edge = self.push(Lump::Edges, &[*start, *end]);
            self.push(Lump::SurfEdges, &(edge as i32));
        }
        let FaceLighting { plane, texture_info, styles, offset, size } = lighting;
        let geometry = (plane, [0u8; 2], first_edge, corners.len() as i16, texture_info, displacement, 0i16);
        Ok(self.push(Lump::Faces, &(geometry, styles, offset, [0u8; 12], size, [0u8; 12])))
    }

    fn lit_floor(&mut self, floor: &LitFloor) -> io::Result<()> {
        let lightmap_axes = floor.to_lightmap.map(|axis| axis.to_array());
        let texture_info = self.push(Lump::TextureInfo, &([0f32; 8], lightmap_axes, [0u32; 2]));
        let median = self.push(Lump::Lighting, &floor.samples[floor.samples.len() / 2]);
        for sample in &floor.samples {
            self.push(Lump::Lighting, sample);
        }
        let plane = self.plane(Plane { normal: Vec3::Z, distance: floor.bounds.max.z });
        let lighting = FaceLighting {
            plane: short_index(plane, "planes")?,
            texture_info: texture_info as i16,
            styles: [0, NO_LIGHT_STYLE, NO_LIGHT_STYLE, NO_LIGHT_STYLE],
            offset: 4 * (median as i32 + 1),
            size: [floor.columns, floor.samples.len() / floor.columns].map(|samples| samples as i32 - 1),
        };
        self.face(&floor.outline, NO_INDEX, lighting)?;
        Ok(())
    }

    fn displacement(&mut self, terrain: &Terrain) -> io::Result<()> {
        let index = self.count::<DisplacementInfo>(Lump::Displacements) as i16;
        let unlit = FaceLighting { offset: -1, ..FaceLighting::default() };
        let face = short_index(self.face(&terrain.corners, index, unlit)?, "faces")?;
        let start = terrain.corners[0].to_array();
        let first_vertex = self.count::<DisplacementVertex>(Lump::DisplacementVertices) as u32;
        let flags = DISPLACEMENT_HAS_FLAGS | terrain.collision_flags();
        let info =
            (start, first_vertex, 0u32, terrain.power, flags, 0f32, terrain.contents.0, face, [0u8; 138]);
        self.push(Lump::Displacements, &info);
        for offset in &terrain.offsets {
            let (direction, distance) = offset.normalize_and_length();
            self.push(Lump::DisplacementVertices, &(direction.to_array(), distance, 0f32));
        }
        Ok(())
    }
}

fn short_index(index: usize, what: &str) -> io::Result<u16> {
    u16::try_from(index)
        .map_err(|_| io::Error::other(format!("the map has more {what} than a .bsp file can hold")))
}

/// Takes the lump's own `offset` in the file, because the offsets within it count from the file's start.
fn game_lump(map: &Map, offset: usize) -> io::Result<Vec<u8>> {
    let plain = static_props(&map.props)?;
    let flags = u16::from(map.layout.compressed);
    let version = map.unread_prop_version.unwrap_or(STATIC_PROP_VERSION);
    let props_offset = (offset + 4 + GameLump::BYTES) as u32;
    let mut bytes = 1u32.to_le_bytes().to_vec();
    append(&mut bytes, &(PropStaticGameLump::ID, flags, version, props_offset, plain.len() as u32));
    bytes.extend(if map.layout.compressed { pack_lzma(&plain)? } else { plain });
    Ok(bytes)
}

fn static_props(props: &[Prop]) -> io::Result<Vec<u8>> {
    let mut models: Vec<&str> = props.iter().map(|prop| prop.model.as_str()).collect();
    models.sort_unstable();
    models.dedup();
    let mut bytes = (models.len() as u32).to_le_bytes().to_vec();
    for model in &models {
        let name = model.bytes().take(MODEL_PATH_BYTES - 1);
        bytes.extend(name.chain(std::iter::repeat(0)).take(MODEL_PATH_BYTES));
    }
    let leaf_count = 0u32;
    append(&mut bytes, &(leaf_count, props.len() as u32));
    for prop in props {
        let [origin, angles] = [prop.placement.origin, prop.placement.angles].map(|it| it.to_array());
        let model = short_index(models.partition_point(|model| *model < prop.model.as_str()), "prop models")?;
        append(&mut bytes, &(origin, angles, model, [0u16; 2], prop.shape as u8, [0u8; 33]));
    }
    Ok(bytes)
}

fn pack_lzma(plain: &[u8]) -> io::Result<Vec<u8>> {
    let options = LzmaOptions::with_preset(1);
    let mut encoder = LzmaWriter::new_no_header(Vec::new(), &options, false)?;
    let properties = encoder.props();
    encoder.write_all(plain)?;
    let stream = encoder.finish()?;
    let header = LzmaHeader {
        magic: *b"LZMA",
        unpacked_length: plain.len() as u32,
        packed_length: stream.len() as u32,
        properties,
        dictionary_size: options.dict_size,
    };
    let mut bytes = Vec::new();
    append(&mut bytes, &header);
    bytes.extend(stream);
    Ok(bytes)
}
