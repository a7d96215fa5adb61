//! Props and the collision shapes of their models, which are not part of the map's own lumps.

mod phy;
mod saved;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read};

pub use phy::METRES_PER_UNIT;
pub(crate) use phy::mass_in;
pub use saved::{HullsError, SavedHulls};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;
use zip::ZipArchive;

use crate::bytes::read_at;
use crate::geometry::is_in_world;
use crate::{Bounds, Contents, Entity, GameFiles, Placement, Polyhedron, Solid};

/// The largest model file that is read.
const MOST_MODEL_BYTES: u64 = 64 << 20;
/// Where a `.mdl` file keeps the box that stands in for its shape.
const MDL_HULL_OFFSET: usize = 104;

/// What a prop collides with. The numbers are the engine's solid types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PropShape {
    /// The upright box round the model.
    Box = 2,
    /// The convex pieces in the model's `.phy` file.
    Hulls = 6,
}

impl PropShape {
    pub(crate) fn from_solid_type(solid: u8) -> Option<Self> {
        [Self::Box, Self::Hulls].into_iter().find(|shape| *shape as u8 == solid)
    }
}

/// A model that stands in the way.
#[derive(Clone, Debug, PartialEq)]
pub struct Prop {
    /// The path of the `.mdl` file, in lower case with forward slashes.
    pub model: String,
    /// Where it stands.
    pub placement: Placement,
    /// What it collides with.
    pub shape: PropShape,
}

impl Prop {
    /// A prop whose model path is written in any case, with either kind of slash.
    pub fn new(model: &str, placement: Placement, shape: PropShape) -> Self {
        Self { model: normalised(model), placement, shape }
    }

    /// The prop that an entity's `model` and `modelscale` keys describe. Without a `shape`, its
    /// `solid` key says whether it collides, and with what.
    pub fn of_entity(entity: &Entity, shape: Option<PropShape>) -> Option<Self> {
        let shape = shape.or(PropShape::from_solid_type(entity.number("solid") as u8))?;
        let scale = Some(entity.number("modelscale")).filter(|scale| *scale > 0.0).unwrap_or(1.0);
        let model = entity.get("model").filter(|_| entity.brush_model().is_none())?;
        Some(Self::new(model, Placement { scale, ..entity.placement() }, shape))
    }

    fn key(&self) -> (String, PropShape) {
        (self.model.clone(), self.shape)
    }
}

pub(crate) fn normalised(path: &str) -> String {
    let lower = path.to_ascii_lowercase();
    lower.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect::<Vec<_>>().join("/")
}

#[derive(Clone, PartialEq)]
struct Model {
    pieces: Vec<Polyhedron>,
    mass: Option<f32>,
}

impl Model {
    fn read(path: &str, shape: PropShape, fetch: &mut dyn FnMut(&str) -> Option<Vec<u8>>) -> Option<Self> {
        match shape {
            PropShape::Box => Some(Self { pieces: vec![hull_box(&fetch(path)?)?], mass: None }),
            PropShape::Hulls => match fetch(&format!("{}.phy", path.trim_end_matches(".mdl"))) {
                Some(bytes) => Some(Self { pieces: phy::parse(&bytes)?, mass: mass_in(&bytes) }),
                // The game lets players through a model that has no physics hulls.
                None => fetch(path).map(|_| Self { pieces: Vec::new(), mass: None }),
            },
        }
    }
}

/// The shapes of the models that a map's props use.
#[derive(Default)]
pub struct PropModels {
    found: BTreeMap<(String, PropShape), Model>,
    /// Those of them that need no file outside the map.
    packed: BTreeSet<(String, PropShape)>,
}

impl PropModels {
    /// Looks for each model in the pakfile, then among the game's files, and then among saved hulls.
    pub fn load(props: &[Prop], pakfile: &[u8], game: &GameFiles, saved: &SavedHulls) -> Self {
        let mut models = Self::default();
        let mut pakfile = (!props.is_empty()).then(|| Pakfile::open(pakfile)).flatten();
        for key in props.iter().map(Prop::key).collect::<BTreeSet<_>>() {
            let mut is_packed = true;
            let read = Model::read(&key.0, key.1, &mut |path| {
                let packed = pakfile.as_mut().and_then(|pakfile| pakfile.read(path));
                packed.or_else(|| game.read(path).inspect(|_| is_packed = false))
            });
            // A map may pack a model's looks and leave its hulls to the game.
            let kept =
                saved.models.get(&key).filter(|_| read.as_ref().is_none_or(|read| read.pieces.is_empty()));
            models.packed.extend((is_packed && kept.is_none()).then(|| key.clone()));
            models.found.extend(kept.cloned().or(read).map(|model| (key, model)));
        }
        models
    }

    /// A hash that changes when a model's shape does, or is found at last.
    pub fn fingerprint(&self) -> u64 {
        let mut hash = Xxh3::new();
        for ((path, shape), Model { pieces, mass }) in &self.found {
            hash.update(format!("{path} {shape:?} {mass:?} {}", pieces.len()).as_bytes());
            let corners = pieces.iter().flat_map(|piece| piece.faces.iter().flatten());
            corners.flat_map(|corner| corner.to_array()).for_each(|part| hash.update(&part.to_le_bytes()));
        }
        hash.digest()
    }

    /// The prop's convex pieces in its own space, unless its model is missing.
    pub fn pieces(&self, prop: &Prop) -> Option<&[Polyhedron]> {
        self.found.get(&prop.key()).map(|model| model.pieces.as_slice())
    }

    /// What the model says that it weighs, in kilograms.
    pub fn mass(&self, prop: &Prop) -> Option<f32> {
        self.found.get(&prop.key())?.mass
    }

    /// Whether the prop's shape is known.
    pub fn has(&self, prop: &Prop) -> bool {
        self.pieces(prop).is_some()
    }

    /// The prop's convex pieces in the world. None if its model is missing.
    pub fn solids(&self, prop: &Prop) -> Vec<Solid> {
        let pieces = self.pieces(prop).into_iter().flatten();
        let solids = pieces.filter_map(|piece| piece.solid(&prop.placement, Contents::SOLID));
        match prop.shape {
            PropShape::Hulls => solids.collect(),
            PropShape::Box => solids.map(|solid| Solid::cuboid(solid.bounds, solid.contents)).collect(),
        }
    }
}

fn hull_box(mdl: &[u8]) -> Option<Polyhedron> {
    let [min, max] = read_at::<[[f32; 3]; 2]>(mdl, MDL_HULL_OFFSET)?.map(glam::Vec3::from);
    (mdl.starts_with(b"IDST") && is_in_world(min) && is_in_world(max))
        .then(|| Solid::cuboid(Bounds { min, max }, Contents::SOLID).polyhedron())
}

pub(crate) struct Pakfile<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    indices: BTreeMap<String, usize>,
}

impl<'a> Pakfile<'a> {
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
        let names = archive.file_names().enumerate();
        let indices = names.filter_map(|(index, name)| Some((normalised(&name.ok()?), index))).collect();
        Some(Self { archive, indices })
    }

    pub fn has(&self, path: &str) -> bool {
        self.indices.contains_key(path)
    }

    pub fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        let entry = self.archive.by_index(*self.indices.get(path)?).ok()?;
        let mut bytes = Vec::new();
        entry.take(MOST_MODEL_BYTES).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}
