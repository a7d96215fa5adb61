//! A Source-engine map as plain data, and the files that it comes from and goes to.
//!
//! [`MapFile::read`] fetches the bytes and [`MapFile::parse`] turns them into a [`Map`]. Props only
//! name their models; [`PropModels::load`] finds those in the map's pakfile or in [`GameFiles`].
//! Lengths are map units, Z is up, and angles are pitch, yaw and roll in degrees.

mod bsp;
mod bytes;
mod contents;
mod entity;
mod error;
mod file;
mod geometry;
mod names;
mod polyhedron;
mod props;
mod terrain;

pub use bsp::{BspLayout, write_bsp};
pub use contents::Contents;
pub use entity::Entity;
pub use error::{MapError, Problem};
pub use file::{MapFile, map_name};
pub use geometry::{Bounds, COORDINATE_LIMIT, Placement, Plane, Solid};
pub use names::Names;
pub use polyhedron::Polyhedron;
pub use props::{GameFiles, METRES_PER_UNIT, Prop, PropModels, PropShape};
pub use terrain::Terrain;

/// Everything in a map that decides where a player can go.
#[derive(Clone, Debug, Default)]
pub struct Map {
    /// Which variant of the file format the map was stored in.
    pub layout: BspLayout,
    /// The brushes of each brush model. Model 0 is the world; the others are relative to the
    /// origin of the entity that names them.
    pub models: Vec<Vec<Solid>>,
    /// Displacement surfaces.
    pub terrain: Vec<Terrain>,
    /// Static props that collide.
    pub props: Vec<Prop>,
    /// The version of the static prop lump, if it is one that could not be read.
    pub unread_prop_version: Option<u16>,
    /// Entities in the order of the file.
    pub entities: Vec<Entity>,
    /// The embedded ZIP archive, or nothing.
    pub pakfile: Vec<u8>,
}

impl Map {
    /// The entities of one class, given in lower case.
    pub fn entities_of<'a>(&'a self, class: &'a str) -> impl Iterator<Item = &'a Entity> {
        self.entities.iter().filter(move |entity| entity.class() == class)
    }

    /// The brushes of a brush entity, where the entity stands.
    pub fn placed_solids(&self, entity: &Entity) -> Vec<Solid> {
        let placement = entity.placement();
        let model = entity.brush_model().and_then(|index| self.models.get(index));
        model.into_iter().flatten().filter_map(|solid| solid.placed(&placement)).collect()
    }
}
