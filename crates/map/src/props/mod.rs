//! Props and their collision models, which are not part of the map's own lumps.
//!
//! A [`prop`] names its model. [`models`] looks for each [`collision`] model in the pakfile, in the game's files and in
//! a [`saved`] file, and [`phy`] decodes it.

mod collision;
mod models;
pub mod phy;
mod prop;
mod saved;

pub use models::PropModels;
pub use phy::METRES_PER_UNIT;
pub use prop::{Prop, PropShape};
pub use saved::{HullsError, SavedHulls};
