//! The materials, models and sounds that a map needs, and which of them are nowhere to be found.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::pakfile::Pakfile;
use crate::paths::normalised;
use crate::vmf::textures_of;
use crate::{Entity, EntityKey, GameFiles, Map, compiler};

/// The characters that may stand before a sound's path to say how it is played.
const SOUND_PREFIXES: [char; 10] = ['*', '#', '@', '>', '<', '^', ')', '(', '}', '$'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AssetKind {
    /// A `.vmt`, or a `.vtf` that a packed one names.
    Material,
    /// A `.mdl`.
    Model,
    /// A `.wav` or `.mp3`.
    Sound,
}

/// A file that a map needs, and one use of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Asset {
    pub kind: AssetKind,
    /// From the game's folder, in lower case with forward slashes.
    pub path: String,
    /// The key that names it, if an entity does.
    pub entity_key: Option<EntityKey>,
    /// The position of a face or a static prop that uses it.
    pub position: Option<Vec3>,
}

/// The result of looking for a map's files in its pakfile and in the game.
#[derive(Clone, Debug, Default)]
pub struct AssetInventory {
    /// The number of files that the map needs.
    pub needed: usize,
    /// The files that were not found, sorted by path.
    pub missing: Vec<Asset>,
}

impl AssetInventory {
    pub fn of(map: &Map, game: &GameFiles) -> Self {
        let mut needed = needed_by(map);
        let mut pakfile = Pakfile::open(&map.pakfile);
        for material in Vec::from_iter(needed.values().filter(|it| it.kind == AssetKind::Material).cloned()) {
            let text = pakfile.as_mut().and_then(|pakfile| pakfile.read(&material.path));
            for path in textures_of(&text.unwrap_or_default()) {
                needed.entry(path.clone()).or_insert(Asset { path, ..material.clone() });
            }
        }
        let is_missing = |asset: &Asset| {
            !pakfile.as_ref().is_some_and(|pakfile| pakfile.has(&asset.path)) && !game.has(&asset.path)
        };
        Self { needed: needed.len(), missing: needed.into_values().filter(is_missing).collect() }
    }
}

fn needed_by(map: &Map) -> BTreeMap<String, Asset> {
    let of_faces = map.materials.iter().map(|(name, at)| (material(name), None, *at));
    let of_props =
        map.static_models.iter().map(|(path, at)| ((AssetKind::Model, normalised(path)), None, Some(*at)));
    let of_entities = map.entities.iter().enumerate().flat_map(|(index, entity)| {
        entity.pairs().filter_map(move |(key, value)| {
            let entity_key = EntityKey { entity: index, key: key.into(), value: Some(value.into()) };
            Some((asset_in(entity, key, value)?, Some(entity_key), None))
        })
    });
    let mut needed = BTreeMap::new();
    for ((kind, path), entity_key, position) in of_entities.chain(of_props).chain(of_faces) {
        // Only the editor and the compiler read these.
        if !path.starts_with("materials/tools/") && !path.contains("/editor/") {
            needed.entry(path.clone()).or_insert(Asset { kind, path, entity_key, position });
        }
    }
    needed
}

fn material(name: &str) -> (AssetKind, String) {
    let name = normalised(name);
    let name = name.trim_start_matches("materials/").trim_end_matches(".vmt").trim_end_matches(".spr");
    (AssetKind::Material, format!("materials/{name}.vmt"))
}

fn asset_in(entity: &Entity, key: &str, value: &str) -> Option<(AssetKind, String)> {
    let path = normalised(value.trim().trim_start_matches(SOUND_PREFIXES));
    let is_output = path.contains([',', '\x1b']);
    if path.is_empty() || is_output || key == "targetname" {
        return None;
    }
    match path.rsplit_once('.').unwrap_or_default().1 {
        "mdl" => Some((AssetKind::Model, path)),
        "wav" | "mp3" => Some((AssetKind::Sound, format!("sound/{path}"))),
        "vmt" | "spr" => Some(material(&path)),
        _ if compiler::is_material_key(entity.class(), key) => Some(material(&path)),
        _ if key == "skyname" => Some(material(&format!("skybox/{path}up"))),
        _ => None,
    }
}
