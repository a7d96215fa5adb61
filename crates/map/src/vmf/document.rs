//! The entities of one `.vmf` file. The compiler reads only `world` and `entity` blocks, so it misses what Hammer has
//! put in `hidden` ones, and knows a cordon only by the brushes that Hammer saves for it.

use std::sync::Arc;

use glam::Vec3;

use super::brush::{self, BrushShape};
use super::materials::{Materials, ORIGIN};
use crate::Contents;
use crate::compiler::{self, WORLDSPAWN};
use crate::disk::LFS_MAGIC;
use crate::text::{KeyValues, text_of};
use crate::{BrushSite, Entity, MapProblem, Placement, Site, Solid, Terrain};

/// An entity with its outputs and geometry.
#[derive(Clone)]
pub struct VmfEntity {
    pub entity: Entity,
    /// Its outputs, in order.
    pub connections: Vec<(String, String)>,
    /// Relative to the entity's origin, unless [`compiler::has_brushes_in_world_space`].
    pub solids: Vec<(Solid, BrushSite)>,
    pub terrain: Vec<Terrain>,
}

/// Reads the world and then the other entities. `file` is the path from the map's folder, for their [`Site`]s.
pub fn read(file: &str, bytes: &[u8], materials: &mut Materials) -> Result<Vec<VmfEntity>, MapProblem> {
    let error =
        |what, remedy| MapProblem::InVmf { line: 1, hammer_id: None, what: String::from(what), remedy };
    if bytes.starts_with(LFS_MAGIC) {
        return Err(MapProblem::LfsPointer);
    } else if bytes.starts_with(b"VBSP") {
        return Err(error("this is a compiled map", "give it the ending .bsp"));
    } else if bytes.iter().take(16).any(|byte| *byte == 0) {
        return Err(error("the file is UTF-16, or no text at all", "save it as UTF-8 or ANSI"));
    }
    let text = text_of(bytes);
    let root = KeyValues::parse_strict(&text)?;
    let file = Arc::from(file);
    let Some(world) = root.child("world") else {
        return Err(MapProblem::NotASourceMap("a text with no `world` block".into()));
    };
    [world]
        .into_iter()
        .chain(root.children("entity"))
        .map(|block| read_entity(block, &file, materials))
        .collect()
}

pub fn placed(solids: &[(Solid, BrushSite)], placement: &Placement) -> Vec<(Solid, BrushSite)> {
    solids.iter().filter_map(|(solid, site)| Some((solid.placed(placement)?, site.clone()))).collect()
}

fn read_entity(
    block: &KeyValues,
    file: &Arc<str>,
    materials: &mut Materials,
) -> Result<VmfEntity, MapProblem> {
    let mut entity = if block.is("world") { Entity::new(WORLDSPAWN) } else { Entity::default() };
    for (key, value) in &block.pairs {
        entity = entity.with(if key.eq_ignore_ascii_case("id") { "hammerid" } else { key }, value);
    }
    entity.site = Some(Site { file: Arc::clone(file), line: block.line });
    let outputs = block.children("connections").flat_map(|connections| &connections.pairs);
    let connections = outputs.map(|(output, value)| (output.to_string(), value.to_string())).collect();
    let mut solids = Vec::new();
    let mut terrain = Vec::new();
    for solid in block.children("solid") {
        match brush::read(solid, materials)? {
            BrushShape::Solid(origin_brush, _) if origin_brush.contents.intersects(ORIGIN) => {
                entity = entity.with_vector("origin", origin_brush.bounds.centre().trunc());
            }
            BrushShape::Solid(mut shape, ladders) => {
                if entity.class() == "func_ladder" && has_lost_its_material(solid) {
                    shape.contents |= Contents::LADDER;
                }
                let site = Site { file: Arc::clone(file), line: solid.line };
                let site = BrushSite { site, hammer_id: solid.get("id").and_then(|id| id.parse().ok()) };
                solids.extend(std::iter::once(shape).chain(ladders).map(|shape| (shape, site.clone())));
            }
            BrushShape::Terrain(surfaces) if block.is("world") => terrain.extend(surfaces),
            BrushShape::Terrain(_) => {
                return Err(
                    solid.error("the compiler refuses a displacement in an entity", "move it to the world")
                );
            }
            BrushShape::Nothing => {}
        }
    }
    if !compiler::has_brushes_in_world_space(entity.class()) && entity.origin() != Vec3::ZERO {
        let to_local = Placement { origin: -entity.origin(), ..Placement::IDENTITY };
        solids = placed(&solids, &to_local);
    }
    Ok(VmfEntity { entity, connections, solids, terrain })
}

/// A decompiler finds no face on an invisible ladder, and so gives it the clip material all round.
fn has_lost_its_material(brush: &KeyValues) -> bool {
    brush
        .children("side")
        .all(|side| side.get("material").is_some_and(|it| it.eq_ignore_ascii_case("tools/toolsclip")))
}
