//! Writes the collision and entity lumps of a map, and its floors' light. There are no textures or
//! visibility, so tools can read the result but a game cannot.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use glam::Vec3;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use zerocopy::little_endian::{I16, I32, U16, U32};
use zerocopy::{FromZeros, Immutable, IntoBytes};

use super::header::{HEADER_BYTES, LUMP_COUNT};
use super::records::*;
use crate::bytes::raw_vector;
use crate::entity::write_entities;
use crate::terrain::{PASSES_BOXES, PASSES_RAYS};
use crate::{Bounds, LitFloor, Map, Plane, Prop, Solid, Terrain};

const BRUSHES_IN_A_LEAF: usize = 8;
const DEEPEST_TREE: u32 = 10;
/// The static prop version written, and the size of its records.
const PROP_VERSION: u16 = 6;
const PROP_BYTES: usize = 64;

/// The map as a `.bsp` file in its own layout. Fails if it has more parts than the format can index.
pub fn write_bsp(map: &Map) -> io::Result<Vec<u8>> {
    let mut writer = Writer { lit_leaves: map.layout.version == 19, ..Writer::default() };
    writer.push(Lump::Entities, write_entities(&map.entities).as_slice());
    // Edge 0 cannot be reversed by its sign, so it is never used.
    writer.push(Lump::Edges, &[U16::ZERO; 2]);
    map.lit_floors.iter().try_for_each(|floor| writer.lit_floor(floor))?;
    map.models.iter().try_for_each(|solids| writer.model(solids))?;
    map.terrain.iter().try_for_each(|terrain| writer.displacement(terrain))?;
    writer.push(Lump::Pakfile, map.pakfile.as_slice());

    let mut file = vec![0; HEADER_BYTES];
    let mut directory = [[U32::ZERO; 4]; LUMP_COUNT];
    writer.lumps.entry(Lump::Game as usize).or_default();
    for (number, plain) in writer.lumps {
        let (stored, unpacked) = if number == Lump::Game as usize {
            (game_lump(map, file.len())?, 0)
        } else if map.layout.compressed && number != Lump::Pakfile as usize && !plain.is_empty() {
            (pack_lzma(&plain)?, plain.len())
        } else {
            (plain, 0)
        };
        let version = u32::from(number == Lump::Leaves as usize && !writer.lit_leaves);
        let entry = map.layout.entry(file.len() as u32, stored.len() as u32, version, unpacked as u32);
        directory[number] = entry.map(U32::new);
        file.extend(stored);
        file.resize(file.len().next_multiple_of(4), 0);
    }
    let header = [b"VBSP", &map.layout.version.to_le_bytes(), directory.as_bytes()].concat();
    file[..header.len()].copy_from_slice(&header);
    Ok(file)
}

#[derive(Default)]
struct Writer {
    lumps: BTreeMap<usize, Vec<u8>>,
    plane_numbers: HashMap<[u32; 4], usize>,
    lit_leaves: bool,
}

impl Writer {
    /// Appends to a lump, and returns the index of the new record among others of its size.
    fn push<T: IntoBytes + Immutable + ?Sized>(&mut self, lump: Lump, record: &T) -> usize {
        let bytes = self.lumps.entry(lump as usize).or_default();
        let index = bytes.len() / size_of_val(record).max(1);
        bytes.extend(record.as_bytes());
        index
    }

    fn count<T>(&self, lump: Lump) -> usize {
        self.lumps.get(&(lump as usize)).map_or(0, |bytes| bytes.len() / size_of::<T>())
    }

    fn plane(&mut self, plane: Plane) -> usize {
        let key = plane.normal.extend(plane.distance).to_array().map(f32::to_bits);
        if let Some(number) = self.plane_numbers.get(&key) {
            return *number;
        }
        let axis = plane.axis().unwrap_or(3 + plane.normal.abs().max_position()) as i32;
        let raw =
            RawPlane { normal: raw_vector(plane.normal), distance: plane.distance.into(), axis: axis.into() };
        let number = self.push(Lump::Planes, &raw);
        self.plane_numbers.insert(key, number);
        number
    }

    fn model(&mut self, solids: &[Solid]) -> io::Result<()> {
        let mut brushes = Vec::new();
        for solid in solids {
            let first_side = self.count::<RawBrushSide>(Lump::BrushSides) as u32;
            for side in solid.sides() {
                let plane = short_index(self.plane(side), "planes")?;
                self.push(
                    Lump::BrushSides,
                    &RawBrushSide { plane, texture: I16::new(-1), ..FromZeros::new_zeroed() },
                );
            }
            let brush = RawBrush {
                first_side: first_side.into(),
                side_count: (solid.sides().count() as u32).into(),
                contents: solid.contents.0.into(),
            };
            brushes.push((short_index(self.push(Lump::Brushes, &brush), "brushes")?, solid.bounds));
        }
        let bounds = solids.iter().map(|solid| solid.bounds).reduce(Bounds::union);
        let bounds = bounds.unwrap_or(Bounds::around([Vec3::ZERO]));
        let head_node = self.tree(&brushes, bounds, 0)?.into();
        let (min, max) = (raw_vector(bounds.min), raw_vector(bounds.max));
        let is_world = self.count::<RawModel>(Lump::Models) == 0;
        let faces = [0, if is_world { self.count::<RawFace>(Lump::Faces) as i32 } else { 0 }].map(I32::new);
        self.push(Lump::Models, &RawModel { min, max, head_node, faces, ..FromZeros::new_zeroed() });
        Ok(())
    }

    /// Halves the box until few brushes are left, and returns the child number of the result.
    fn tree(&mut self, brushes: &[(U16, Bounds)], space: Bounds, depth: u32) -> io::Result<i32> {
        let corners = [space.min.floor().to_array(), space.max.ceil().to_array()];
        let bounds: [I16; 6] = std::array::from_fn(|index| I16::new(corners[index / 3][index % 3] as i16));
        if depth > 0 && (brushes.len() <= BRUSHES_IN_A_LEAF || depth == DEEPEST_TREE) {
            let leaf = RawLeaf {
                bounds,
                first_brush: short_index(self.count::<U16>(Lump::LeafBrushes), "brushes in leaves")?,
                brush_count: short_index(brushes.len(), "brushes in a leaf")?,
                water: I16::new(-1),
                ..FromZeros::new_zeroed()
            };
            brushes.iter().for_each(|(number, _)| _ = self.push(Lump::LeafBrushes, number));
            return Ok(!(match self.lit_leaves {
                true => self.push(Lump::Leaves, &RawLitLeaf { leaf, lighting: [0; 24] }),
                false => self.push(Lump::Leaves, &leaf),
            } as i32));
        }
        let axis = (space.max - space.min).max_position();
        let middle = space.centre()[axis];
        let (mut front, mut back) = (space, space);
        (front.min[axis], back.max[axis]) = (middle, middle);
        let plane = (self.plane(Plane { normal: Vec3::AXES[axis], distance: middle }) as i32).into();
        // A node comes before its children: readers expect the world's root at index 0.
        let mut node = RawNode { plane, bounds, ..FromZeros::new_zeroed() };
        let number = self.push(Lump::Nodes, &node);
        for (child, half) in node.children.iter_mut().zip([front, back]) {
            let inside: Vec<_> =
                brushes.iter().copied().filter(|(_, bounds)| bounds.touches(&half)).collect();
            *child = self.tree(&inside, half, depth + 1)?.into();
        }
        let nodes = self.lumps.entry(Lump::Nodes as usize).or_default();
        nodes[number * size_of::<RawNode>()..][..size_of::<RawNode>()].copy_from_slice(node.as_bytes());
        Ok(number as i32)
    }

    fn face(&mut self, corners: &[Vec3]) -> io::Result<RawFace> {
        let first_edge = (self.count::<I32>(Lump::SurfEdges) as u32).into();
        let points: Vec<usize> =
            corners.iter().map(|at| self.push(Lump::Vertices, &raw_vector(*at))).collect();
        for (start, end) in points.iter().zip(points.iter().cycle().skip(1)) {
            let edge =
                self.push(Lump::Edges, &[short_index(*start, "vertices")?, short_index(*end, "vertices")?]);
            self.push(Lump::SurfEdges, &I32::new(edge as i32));
        }
        let (edge_count, displacement) = (I16::new(corners.len() as i16), I16::new(-1));
        Ok(RawFace {
            first_edge,
            edge_count,
            displacement,
            light_offset: I32::new(-1),
            ..FromZeros::new_zeroed()
        })
    }

    fn lit_floor(&mut self, floor: &LitFloor) -> io::Result<()> {
        let lightmap_axes = floor.to_lightmap.map(|axis| axis.to_array().map(Into::into));
        let texture =
            self.push(Lump::TextureInfo, &RawTextureInfo { lightmap_axes, ..FromZeros::new_zeroed() });
        let median = self.push(Lump::Lighting, &floor.samples[floor.samples.len() / 2]);
        self.push(Lump::Lighting, floor.samples.as_slice());
        let size = [floor.columns, floor.samples.len() / floor.columns];
        let face = RawFace {
            plane: short_index(
                self.plane(Plane { normal: Vec3::Z, distance: floor.bounds.max.z }),
                "planes",
            )?,
            texture: I16::new(texture as i16),
            styles: [0, NO_LIGHT_STYLE, NO_LIGHT_STYLE, NO_LIGHT_STYLE],
            light_offset: I32::new(4 * (median as i32 + 1)),
            lightmap_size: size.map(|samples| I32::new(samples as i32 - 1)),
            ..self.face(&floor.outline)?
        };
        self.push(Lump::Faces, &face);
        Ok(())
    }

    fn displacement(&mut self, terrain: &Terrain) -> io::Result<()> {
        let displacement = I16::new(self.count::<RawDisplacement>(Lump::Displacements) as i16);
        let face = RawFace { displacement, ..self.face(&terrain.corners)? };
        let flag = |blocks: bool, passes: u32| if blocks { 0 } else { passes };
        let flags = DISPLACEMENT_HAS_FLAGS
            | flag(terrain.blocks_boxes, PASSES_BOXES)
            | flag(terrain.blocks_rays, PASSES_RAYS);
        let displacement = RawDisplacement {
            start: raw_vector(terrain.corners[0]),
            first_vertex: (self.count::<RawDisplacementVertex>(Lump::DisplacementVertices) as u32).into(),
            power: terrain.power.into(),
            flags: flags.into(),
            contents: terrain.contents.0.into(),
            face: short_index(self.push(Lump::Faces, &face), "faces")?,
            ..FromZeros::new_zeroed()
        };
        self.push(Lump::Displacements, &displacement);
        for offset in &terrain.offsets {
            let (direction, distance) = offset.normalize_and_length();
            let vertex = RawDisplacementVertex {
                direction: raw_vector(direction),
                distance: distance.into(),
                alpha: 0.0.into(),
            };
            self.push(Lump::DisplacementVertices, &vertex);
        }
        Ok(())
    }
}

fn short_index(index: usize, what: &str) -> io::Result<U16> {
    let too_many = |_| io::Error::other(format!("the map has more {what} than a .bsp file can hold"));
    u16::try_from(index).map(U16::new).map_err(too_many)
}

/// The game lump for a given place in the file, since its offsets count from the file's start.
fn game_lump(map: &Map, at: usize) -> io::Result<Vec<u8>> {
    let plain = static_props(&map.props)?;
    let entry = RawGameLump {
        id: STATIC_PROP_ID,
        flags: u16::from(map.layout.compressed).into(),
        version: map.unread_prop_version.unwrap_or(PROP_VERSION).into(),
        offset: ((at + 4 + size_of::<RawGameLump>()) as u32).into(),
        length: (plain.len() as u32).into(),
    };
    let stored = if map.layout.compressed { pack_lzma(&plain)? } else { plain };
    Ok([&1u32.to_le_bytes(), entry.as_bytes(), &stored].concat())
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
    bytes.extend([0, props.len() as u32].map(U32::new).as_bytes());
    for prop in props {
        let raw = RawStaticProp {
            origin: raw_vector(prop.placement.origin),
            angles: raw_vector(prop.placement.angles),
            model: short_index(models.partition_point(|model| *model < prop.model.as_str()), "prop models")?,
            solid: prop.shape as u8,
            ..FromZeros::new_zeroed()
        };
        bytes.extend(raw.as_bytes());
        bytes.extend([0; PROP_BYTES - size_of::<RawStaticProp>()]);
    }
    Ok(bytes)
}

fn pack_lzma(plain: &[u8]) -> io::Result<Vec<u8>> {
    let options = LzmaOptions::with_preset(1);
    let mut encoder = LzmaWriter::new_no_header(Vec::new(), &options, false)?;
    let properties = encoder.props();
    encoder.write_all(plain)?;
    let stream = encoder.finish()?;
    let header = RawLzmaHeader {
        magic: *b"LZMA",
        unpacked: (plain.len() as u32).into(),
        packed: (stream.len() as u32).into(),
        properties,
        dictionary: options.dict_size.into(),
    };
    Ok([header.as_bytes(), &stream].concat())
}
