//! The map as plain data.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::{Entity, LitFloor, Prop, Site, Solid, Terrain};

/// Everything in a map that decides where a player can go.
#[derive(Clone, Debug, Default)]
pub struct Map {
    pub layout: BspLayout,
    /// The brushes of each brush model. Model 0 is the world; the others are relative to the
    /// origin of the entity that names them.
    pub models: Vec<Vec<Solid>>,
    /// Where each brush of model 0 is in the sources. Only a `.vmf` has them.
    pub world_brush_sites: Vec<BrushSite>,
    /// The masses that the compiler worked out for brush models, in kilograms, by model index.
    pub masses: BTreeMap<usize, f32>,
    /// The world's floors, if the map has been lit.
    pub lit_floors: Vec<LitFloor>,
    pub terrain: Vec<Terrain>,
    /// Static props that collide.
    pub props: Vec<Prop>,
    /// The version of the static prop lump, if it is one that could not be read.
    pub unread_prop_version: Option<u16>,
    /// In the order of the file. Other crates refer to an entity by its index here.
    pub entities: Vec<Entity>,
    /// The materials of its faces, as the map spells them, each with a point on such a face if one is known.
    pub materials: BTreeMap<String, Option<Vec3>>,
    /// The models of its static props, solid or not, each with the origin of one such prop.
    pub static_models: BTreeMap<String, Vec3>,
    /// The size in bytes of the `.bsp` file, after any bzip2 is unpacked. A `.vmf` has none.
    pub file_size: Option<u32>,
    /// The embedded ZIP archive; empty if there is none.
    pub pakfile: Vec<u8>,
    /// Whether it was read from a `.vmf`, in which case `layout` says nothing about its game.
    pub is_from_vmf: bool,
    /// Only a `.vmf` is checked for leaks.
    pub leak: Option<Leak>,
    /// Each `func_instance` of a `.vmf` whose file was not found.
    pub missing_instances: Vec<Entity>,
    /// What the game declares of its classes. It is empty unless whoever opened the map has filled it in.
    pub fgd: std::sync::Arc<crate::Fgd>,
}

/// Where the mapper finds a brush.
#[derive(Clone, Debug)]
pub struct BrushSite {
    pub site: Site,
    pub hammer_id: Option<u32>,
}

impl Map {
    /// How often a compiled map's source had been saved. A source has no revision that a game would see.
    pub fn revision(&self) -> Option<u32> {
        self.file_size.and(self.entities.first()).map(|world| world.number("mapversion") as u32)
    }

    /// The entities of one class, given in lower case.
    pub fn entities_of<'a>(&'a self, class: &'a str) -> impl Iterator<Item = &'a Entity> {
        self.entities.iter().filter(move |entity| entity.class() == class)
    }

    /// The brushes of a brush entity, in its own space.
    pub fn brushes_of(&self, entity: &Entity) -> &[Solid] {
        entity.brush_model().and_then(|index| self.models.get(index)).map_or(&[], Vec::as_slice)
    }
}

/// The sentence for a map that has an [`unread_prop_version`](Map::unread_prop_version).
pub fn unread_props_message(version: u16) -> String {
    format!("static props were not read, because their lump has the unknown version {version}")
}

/// A variant of the BSP format. All variants hold the same things.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BspLayout {
    /// 19, 20 or 21.
    pub version: u32,
    /// Whether directory entries have Left 4 Dead 2's order of fields.
    pub left_4_dead_2: bool,
    /// Whether lumps are packed with LZMA.
    pub compressed: bool,
}

impl Default for BspLayout {
    fn default() -> Self {
        Self { version: 20, left_4_dead_2: false, compressed: false }
    }
}

/// A path from an entity to the void outside the map, like the compiler's pointfile.
#[derive(Clone, Debug, PartialEq)]
pub struct Leak {
    /// The nearest spawn that leaks, or else the nearest entity that does.
    pub entity: Entity,
    /// The path's corners, from the entity outwards. It bends where it passes the gap.
    pub way: Vec<Vec3>,
}
