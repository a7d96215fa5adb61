//! The compiled map format. [`header`] recognises a file and [`lumps`] hands out its lumps, which [`brushes`],
//! [`entities`], [`displacements`], [`static_props`], [`lightmaps`] and [`masses`] turn into a [`Map`].
//! [`mod@write`] goes the other way, and [`patch`] replaces the entities of a file.
//!
//! The [`records`] are decoded with the vbsp crate's types. Its `Bsp::read` is not used, because it refuses some real
//! maps, reorders the leaves and lower-cases the entity text.

mod brushes;
mod displacements;
mod entities;
mod faces;
mod header;
mod ladder_materials;
mod lightmaps;
mod lumps;
mod masses;
mod patch;
mod records;
mod static_props;
mod write;

use entities::parse_entities;
pub use header::{HEADER_BYTES, declared_length};
pub use lumps::Lumps;
use records::Lump;
pub use write::write_bsp;

use crate::bytes::c_string;
use crate::{Map, MapProblem};

pub fn read_map(lumps: &Lumps) -> Result<Map, MapProblem> {
    let (surfaces, (models, entities)) = rayon::join(
        || read_surfaces(lumps),
        || rayon::join(|| brushes::read(lumps), || parse_entities(&lumps.entity_text()?)),
    );
    let surfaces = surfaces?;
    Ok(Map { layout: lumps.layout, models: models?, entities: entities?, ..surfaces })
}

/// Reads everything but the brushes and the entities.
fn read_surfaces(lumps: &Lumps) -> Result<Map, MapProblem> {
    let static_props = static_props::read(lumps)?;
    let names = lumps.bytes(Lump::MaterialNames)?;
    let materials = names.split(|byte| *byte == 0).filter(|name| !name.is_empty());
    let faces = faces::FaceLumps::read(lumps)?;
    let terrain = displacements::read(lumps, &faces)?;
    Ok(Map {
        masses: masses::read(lumps),
        lit_floors: lightmaps::read(lumps, &faces, &terrain).unwrap_or_default(),
        terrain,
        materials: materials.map(|name| (c_string(name), None)).collect(),
        pakfile: lumps.bytes(Lump::Pakfile)?.into_owned(),
        props: static_props.solid,
        static_models: static_props.models,
        unread_prop_version: static_props.unknown_version,
        ..Map::default()
    })
}
