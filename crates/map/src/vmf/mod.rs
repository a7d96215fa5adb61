//! Hammer sources, made into what Valve's compiler would make of them, but for faces and light.
//!
//! [`blocks`] reads the text, and [`document`] one file's entities, with their [`brush`]es and
//! [`displacement`]s as their [`materials`] make them. [`instances`] merges in the files that others
//! name, through [`fix_up`]. [`assemble`] gives the map, and [`leak`] checks that it is sealed.

mod assemble;
mod blocks;
mod brush;
mod checksum;
mod displacement;
mod document;
mod fix_up;
mod instances;
mod leak;
mod materials;
mod write;

use std::path::Path;

pub(crate) use checksum::checksum;
pub(crate) use instances::instances_of;
pub use leak::Leak;
use materials::Materials;
pub(crate) use materials::textures_of;
pub use write::{BoxBrush, NODRAW, VmfBuilder};
use xxhash_rust::xxh3::Xxh3;

use crate::file::read_up_to;
use crate::{GameFiles, Map, MapError};

/// Well above what the compiler's limits on brushes and displacements allow.
const MOST_BYTES: usize = 160 << 20;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, MapError> {
    read_up_to(path, MOST_BYTES)
}

pub(crate) fn compile(path: &Path, bytes: &[u8], game: &GameFiles) -> Result<Map, MapError> {
    let mut materials = Materials::new(game);
    let (objects, missing_instances) = instances::expand(path, bytes, game, &mut materials)?;
    let map = assemble::map(objects).map_err(|problem| problem.in_file(path))?;
    Ok(Map { missing_instances, materials: materials.used, ..map })
}

/// Of the result and not of the text, which changes with line endings and Hammer's camera.
pub(crate) fn fingerprint(map: &Map) -> u64 {
    let mut hash = Xxh3::new();
    let mut add = |part: &dyn std::fmt::Debug| hash.update(format!("{part:?}").as_bytes());
    map.models.iter().for_each(|model| add(model));
    map.terrain.iter().for_each(|terrain| add(terrain));
    add(&(&map.props, &map.entities, &map.leak, &map.missing_instances));
    hash.digest()
}
