//! Reads a Hammer `.vmf` into what Valve's compiler would make of it, except for faces and light.
//!
//! [`document`] reads one file's entities, with their [`brush`]es and [`displacement`]s, whose contents follow from
//! their [`materials`]. [`instances`] merges in the [`instance_files`], applying the [`fixup`] of each `func_instance`.
//! [`assemble`] gives the map, and [`leak`] checks that it is sealed.

mod assemble;

mod brush;
mod checksum;
mod displacement;
mod document;
mod fixup;
mod instance_files;
mod instances;
mod leak;
mod materials;

use std::path::Path;

pub use checksum::checksum;
pub use instance_files::{Inclusion, inclusion_of};
use materials::Materials;
pub use materials::{is_ladder_material, textures_of};
use xxhash_rust::xxh3::Xxh3;

use crate::{GameFiles, Map, MapError};

pub fn compile(path: &Path, bytes: &[u8], game: &GameFiles) -> Result<Map, MapError> {
    let mut materials = Materials::new(game);
    let (entities, missing_instances) = instances::expand(path, bytes, game, &mut materials)?;
    let map = assemble::map(entities).map_err(|problem| problem.in_file(path))?;
    Ok(Map { missing_instances, materials: materials.used, ..map })
}

/// Hashes the parsed map and not the text, which changes with line endings and Hammer's camera. Level files store
/// the hash, so the `Debug` text of these types must not change.
pub fn fingerprint(map: &Map) -> u64 {
    let mut hash = Xxh3::new();
    let mut add = |part: &dyn std::fmt::Debug| hash.update(format!("{part:?}").as_bytes());
    for model in &map.models {
        add(model);
    }
    for terrain in &map.terrain {
        add(terrain);
    }
    add(&(&map.props, &map.entities, &map.leak, &map.missing_instances));
    hash.digest()
}
