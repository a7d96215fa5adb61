//! A Source-engine map as plain data, and the files that it comes from and goes to.
//!
//! [`MapFile::read`] fetches the bytes of a compiled `.bsp` or a Hammer `.vmf`, and [`MapFile::parse`] turns them into
//! a [`Map`]. Props only name their models; [`PropModels::load`] finds those in the map's pakfile or in [`GameFiles`].
//! [`VmfBuilder`] and [`write_bsp`] write maps, and [`EntityEdit`] changes the entities of an existing one.
//!
//! Lengths are map units, Z is up, and angles are pitch, yaw and roll in degrees.

mod assets;
mod bsp;
mod bytes;
mod compiler;
mod contents;
mod disk;
mod edit;
mod entity;
mod error;
mod fgd;
mod file;
mod game_files;
mod geometry;
mod lighting;
mod map;
mod names;
mod pakfile;
mod paths;
mod props;
mod terrain;
pub mod testing;
mod text;
mod validate;
mod vmf;
mod vmf_builder;

pub use assets::{Asset, AssetInventory, AssetKind};
pub use bsp::write_bsp;
pub use contents::Contents;
pub use edit::{EntityEdit, EntityKey, Excerpt, NewOutput};
pub use entity::{Entity, Site, leading_number, output_separator};
pub use error::{MapError, MapProblem};
pub use fgd::Fgd;
pub use file::{MapFile, is_vmf, map_name};
pub use game_files::{GameFiles, GameWarning};
pub use geometry::{Bounds, COORDINATE_LIMIT, Face, Placement, Plane, Polyhedron, Solid};
pub use lighting::LitFloor;
pub use map::{BrushSite, BspLayout, Leak, Map, unread_props_message};
pub use names::{NameIndex, name_encodings};
pub use props::{HullsError, METRES_PER_UNIT, Prop, PropModels, PropShape, SavedHulls};
pub use terrain::Terrain;
pub use vmf::Inclusion;
pub use vmf_builder::{BoxBrush, NODRAW, VmfBuilder};
