//! Props and the collision shapes of their models, which are not part of the map's own lumps.

mod game_files;
mod phy;

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use xxhash_rust::xxh3::Xxh3;
use zip::ZipArchive;

pub use game_files::GameFiles;
pub(crate) use game_files::find_ignoring_case;
pub use phy::METRES_PER_UNIT;

use crate::bytes::{RawVec, read_at, vector};
use crate::geometry::is_in_world;
use crate::{Bounds, Contents, Entity, Placement, Polyhedron, Solid};

/// The largest model file that is read.
const MOST_MODEL_BYTES: u64 = 64 << 20;
/// Where a `.mdl` file keeps the box that stands in for its shape.
const MDL_HULL_OFFSET: usize = 104;

/// What a prop collides with. The numbers are the engine's solid types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

    /// The prop that an entity's `model`, `solid` and `modelscale` keys describe, if it collides.
    pub fn of_entity(entity: &Entity) -> Option<Self> {
        let shape = PropShape::from_solid_type(entity.number("solid") as u8)?;
        let scale = Some(entity.number("modelscale")).filter(|scale| *scale > 0.0).unwrap_or(1.0);
        Some(Self::new(entity.get("model")?, Placement { scale, ..entity.placement() }, shape))
    }
}

fn normalised(path: &str) -> String {
    let lower = path.to_ascii_lowercase();
    lower.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect::<Vec<_>>().join("/")
}

/// The shapes of the models that a map's props use.
#[derive(Default)]
pub struct PropModels {
    /// `None` where the files are missing or unreadable.
    shapes: BTreeMap<(String, PropShape), Option<Vec<Polyhedron>>>,
    fingerprint: u64,
}

impl PropModels {
    /// Looks for each model in the pakfile and then among the game's files.
    pub fn load(props: &[Prop], pakfile: &[u8], game: &GameFiles) -> Self {
        let mut shapes = BTreeMap::new();
        if props.is_empty() {
            return Self::default();
        }
        let mut pakfile = Pakfile::open(pakfile);
        let mut hash = Xxh3::new();
        let mut fetch = |path: &str| {
            let bytes =
                pakfile.as_mut().and_then(|pakfile| pakfile.read(path)).or_else(|| game.read(path))?;
            hash.update(&bytes);
            Some(bytes)
        };
        for prop in props {
            shapes.entry((prop.model.clone(), prop.shape)).or_insert_with(|| match prop.shape {
                PropShape::Box => Some(vec![hull_box(&fetch(&prop.model)?)?]),
                PropShape::Hulls => match fetch(&format!("{}.phy", prop.model.trim_end_matches(".mdl"))) {
                    Some(bytes) => phy::parse(&bytes),
                    // The game lets players through a model that has no physics hulls.
                    None => fetch(&prop.model).map(|_| Vec::new()),
                },
            });
        }
        Self { shapes, fingerprint: hash.digest() }
    }

    /// A hash that changes when a model file does, or is found at last.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    fn pieces(&self, prop: &Prop) -> Option<&[Polyhedron]> {
        self.shapes.get(&(prop.model.clone(), prop.shape))?.as_deref()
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
    let [min, max] = read_at::<[RawVec; 2]>(mdl, MDL_HULL_OFFSET)?.map(vector);
    (mdl.starts_with(b"IDST") && is_in_world(min) && is_in_world(max))
        .then(|| Solid::cuboid(Bounds { min, max }, Contents::SOLID).polyhedron())
}

struct Pakfile<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    indices: BTreeMap<String, usize>,
}

impl<'a> Pakfile<'a> {
    fn open(bytes: &'a [u8]) -> Option<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
        let names = archive.file_names().enumerate();
        let indices = names.filter_map(|(index, name)| Some((normalised(&name.ok()?), index))).collect();
        Some(Self { archive, indices })
    }

    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        let entry = self.archive.by_index(*self.indices.get(path)?).ok()?;
        let mut bytes = Vec::new();
        entry.take(MOST_MODEL_BYTES).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}
