//! Maps made in code, from boxes, ramps, terrain and entities. A [`Scene`] becomes a real `.bsp`
//! file with collision and entities, which tools can read but a game cannot.

pub mod fixtures;
mod phy;
mod scene;

pub use phy::write_phy;
pub use scene::{Scene, cuboid};
