//! A Source-engine map as plain data, and the files that it comes from and goes to.
//!
//! [`MapFile::read`] fetches the bytes and [`MapFile::parse`] turns them into a [`Map`], whether
//! they are a compiled map or a Hammer source. Props only
//! name their models; [`PropModels::load`] finds those in the map's pakfile or in [`GameFiles`].
//! Lengths are map units, Z is up, and angles are pitch, yaw and roll in degrees.

mod assets;
mod bsp;
mod bytes;
mod contents;
mod edit;
mod entity;
mod error;
mod excerpt;
mod face;
mod file;
mod game_files;
mod geometry;
mod lighting;
mod names;
mod polyhedron;
mod props;
mod rename;
mod sanity;
mod terrain;
pub mod testing;
mod tokens;
mod vmf;
mod written;

use std::collections::BTreeMap;

pub use assets::{Asset, AssetKind, Inventory};
pub use bsp::{BspLayout, write_bsp};
pub use contents::Contents;
pub use edit::{EntityEdit, NewOutput};
pub use entity::{Entity, Site, leading_number, output_separator};
pub use error::{MapError, Problem};
pub use excerpt::{Excerpt, Mark};
pub use face::Face;
pub use file::{MapFile, is_source, map_name};
pub use game_files::{GameFiles, GameWarning};
pub use geometry::{Bounds, COORDINATE_LIMIT, Placement, Plane, Solid};
use glam::Vec3;
pub use lighting::LitFloor;
pub use names::{Names, spellings_of};
pub use polyhedron::Polyhedron;
pub use props::{HullsError, METRES_PER_UNIT, Prop, PropModels, PropShape, SavedHulls};
pub use terrain::Terrain;
pub use vmf::{BoxBrush, Leak, NODRAW, VmfBuilder};

/// Everything in a map that decides where a player can go.
#[derive(Clone, Debug, Default)]
pub struct Map {
    /// Which variant of the file format the map was stored in.
    pub layout: BspLayout,
    /// The brushes of each brush model. Model 0 is the world; the others are relative to the
    /// origin of the entity that names them.
    pub models: Vec<Vec<Solid>>,
    /// What the compiler found brush models to weigh, in kilograms, by their index.
    pub masses: BTreeMap<usize, f32>,
    /// The world's floors, if the map has been lit.
    pub lit_floors: Vec<LitFloor>,
    /// Displacement surfaces.
    pub terrain: Vec<Terrain>,
    /// Static props that collide.
    pub props: Vec<Prop>,
    /// The version of the static prop lump, if it is one that could not be read.
    pub unread_prop_version: Option<u16>,
    /// Entities in the order of the file.
    pub entities: Vec<Entity>,
    /// The materials of its faces, as the map names them, each with a place that has it if that is known.
    pub materials: BTreeMap<String, Option<Vec3>>,
    /// The models of its static props, solid or not, each with the place of one.
    pub static_models: BTreeMap<String, Vec3>,
    /// The bytes of the compiled file, unpacked.
    pub file_size: Option<u32>,
    /// The embedded ZIP archive, or nothing.
    pub pakfile: Vec<u8>,
    /// It was read from a Hammer source, so its layout says nothing about its game.
    pub is_from_source: bool,
    /// In a source, a way from an entity to the void.
    pub leak: Option<Leak>,
    /// In a source, each `func_instance` whose file was not found.
    pub missing_instances: Vec<Entity>,
}

impl Map {
    /// The entities of one class, given in lower case.
    pub fn entities_of<'a>(&'a self, class: &'a str) -> impl Iterator<Item = &'a Entity> {
        self.entities.iter().filter(move |entity| entity.class() == class)
    }

    /// The brushes of a brush entity, in its own space.
    pub fn brushes_of(&self, entity: &Entity) -> &[Solid] {
        entity.brush_model().and_then(|index| self.models.get(index)).map_or(&[], Vec::as_slice)
    }
}
