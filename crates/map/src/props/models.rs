//! Finding the collision models of a map's props.

use std::collections::{BTreeMap, BTreeSet};

use xxhash_rust::xxh3::Xxh3;

use super::collision::CollisionModel;
use super::prop::{Prop, PropShape};
use super::saved::SavedHulls;
use crate::pakfile::Pakfile;
use crate::{Contents, GameFiles, Polyhedron, Solid};

/// The collision models that a map's props use.
#[derive(Default)]
pub struct PropModels {
    found: BTreeMap<(String, PropShape), CollisionModel>,
    /// The models that need no file outside the map.
    packed: BTreeSet<(String, PropShape)>,
}

impl PropModels {
    /// Looks for each model in the pakfile, then among the game's files, and then among saved hulls.
    pub fn load(props: &[Prop], pakfile: &[u8], game: &GameFiles, saved: &SavedHulls) -> Self {
        let mut models = Self::default();
        if props.is_empty() {
            return models;
        }
        let mut pakfile = Pakfile::open(pakfile);
        for key in props.iter().map(Prop::key).collect::<BTreeSet<_>>() {
            let mut is_packed = true;
            let mut model = CollisionModel::read(&key.0, key.1, |path| {
                if let Some(bytes) = pakfile.as_mut().and_then(|pakfile| pakfile.read(path)) {
                    return Some(bytes);
                }
                let bytes = game.read(path)?;
                is_packed = false;
                Some(bytes)
            });
            // A map may pack a model's `.mdl` and leave its `.phy` to the game.
            if model.as_ref().is_none_or(|model| model.pieces.is_empty())
                && let Some(saved) = saved.models.get(&key)
            {
                model = Some(saved.clone());
                is_packed = false;
            }
            if is_packed {
                models.packed.insert(key.clone());
            }
            if let Some(model) = model {
                models.found.insert(key, model);
            }
        }
        models
    }

    /// A hash that changes when a model's shape or mass does, or when a missing model is found.
    pub fn fingerprint(&self) -> u64 {
        let mut hash = Xxh3::new();
        for ((path, shape), CollisionModel { pieces, mass }) in &self.found {
            hash.update(format!("{path} {shape:?} {mass:?} {}", pieces.len()).as_bytes());
            let corners = pieces.iter().flat_map(|piece| piece.faces.iter().flatten());
            for coordinate in corners.flat_map(|corner| corner.to_array()) {
                hash.update(&coordinate.to_le_bytes());
            }
        }
        hash.digest()
    }

    /// The prop's convex pieces in its own space, unless its model is missing.
    pub fn pieces(&self, prop: &Prop) -> Option<&[Polyhedron]> {
        self.found.get(&prop.key()).map(|model| model.pieces.as_slice())
    }

    /// The model's mass in kilograms, if its `.phy` file gives one.
    pub fn mass(&self, prop: &Prop) -> Option<f32> {
        self.found.get(&prop.key())?.mass
    }

    /// Whether the prop's shape is known.
    pub fn has(&self, prop: &Prop) -> bool {
        self.pieces(prop).is_some()
    }

    /// The prop's convex pieces in the world. There are none if its model is missing.
    pub fn solids(&self, prop: &Prop) -> Vec<Solid> {
        let pieces = self.pieces(prop).unwrap_or_default().iter();
        let solids = pieces.filter_map(|piece| piece.solid(&prop.placement, Contents::SOLID));
        match prop.shape {
            PropShape::Hulls => solids.collect(),
            PropShape::Box => solids.map(|solid| Solid::cuboid(solid.bounds, solid.contents)).collect(),
        }
    }
}

impl SavedHulls {
    /// The models that were found anywhere but in the map's own pakfile.
    pub fn of(models: &PropModels) -> Self {
        let unpacked = models.found.iter().filter(|(key, _)| !models.packed.contains(*key));
        Self { models: unpacked.map(|(key, model)| (key.clone(), model.clone())).collect() }
    }
}
