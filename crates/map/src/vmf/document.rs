//! One file's entities. The compiler reads only `world` and `entity` blocks, so it misses what
//! Hammer has put in `hidden` ones, and knows a cordon only by the brushes that Hammer saves for it.

use std::sync::Arc;

use glam::Vec3;

use super::blocks::Block;
use super::brush::{self, Shape};
use super::materials::{Materials, ORIGIN};
use crate::bsp::LFS_MAGIC;
use crate::tokens::text_of;
use crate::{Entity, Problem, Site, Solid, Terrain};

/// Classes whose brushes become part of the world.
const WORLDLY: [&str; 5] =
    ["worldspawn", "func_detail", "func_ladder", "func_areaportal", "func_areaportalwindow"];

/// An entity with all that belongs to it.
#[derive(Clone)]
pub struct Object {
    pub entity: Entity,
    /// Its outputs, in order.
    pub connections: Vec<(String, String)>,
    /// In the world's space if it is worldly, and otherwise relative to its origin.
    pub solids: Vec<Solid>,
    pub terrain: Vec<Terrain>,
}

impl Object {
    pub fn is_worldly(&self) -> bool {
        WORLDLY.contains(&self.entity.class())
    }
}

pub fn read(file: &str, bytes: &[u8], materials: &mut Materials) -> Result<Vec<Object>, Problem> {
    let fault = |what, remedy| Block { line: 1, ..Block::default() }.fault(what, remedy);
    if bytes.starts_with(LFS_MAGIC) {
        return Err(Problem::LfsPointer);
    } else if bytes.starts_with(b"VBSP") {
        return Err(fault("this is a compiled map", "give it the ending .bsp"));
    } else if bytes.iter().take(16).any(|byte| *byte == 0) {
        return Err(fault("the file is UTF-16, or no text at all", "save it as UTF-8 or ANSI"));
    }
    let text = text_of(bytes);
    let (root, file) = (Block::parse(&text)?, Arc::from(file));
    let Some(world) = root.all("world").next() else {
        return Err(Problem::NotSource("a text with no `world` block".into()));
    };
    [world].into_iter().chain(root.all("entity")).map(|block| object(block, &file, materials)).collect()
}

fn object(block: &Block, file: &Arc<str>, materials: &mut Materials) -> Result<Object, Problem> {
    let mut entity = if block.is("world") { Entity::new("worldspawn") } else { Entity::default() };
    for (key, value) in &block.pairs {
        entity = entity.with(if key.eq_ignore_ascii_case("id") { "hammerid" } else { key }, value);
    }
    entity.site = Some(Site { file: Arc::clone(file), line: block.line });
    let outputs = block.all("connections").flat_map(|connections| &connections.pairs);
    let connections = outputs.map(|(output, value)| (output.to_string(), value.to_string())).collect();
    let mut object = Object { entity, connections, solids: Vec::new(), terrain: Vec::new() };
    for solid in block.all("solid") {
        match brush::read(solid, materials)? {
            Shape::Solid(marker) if marker.contents.intersects(ORIGIN) => {
                object.entity = object.entity.with_vector("origin", marker.bounds.centre().trunc());
            }
            Shape::Solid(solid) => object.solids.push(solid),
            Shape::Terrain(terrain) if block.is("world") => object.terrain.extend(terrain),
            Shape::Terrain(_) => {
                return Err(
                    solid.fault("the compiler refuses a displacement in an entity", "move it to the world")
                );
            }
            Shape::Nothing => {}
        }
    }
    if !object.is_worldly() && object.entity.origin() != Vec3::ZERO {
        let back = crate::Placement { origin: -object.entity.origin(), ..crate::Placement::IDENTITY };
        object.solids = object.solids.iter().filter_map(|solid| solid.placed(&back)).collect();
    }
    Ok(object)
}
