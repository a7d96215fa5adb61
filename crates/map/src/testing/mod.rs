//! Small maps and models made in code, for the tests of this crate and of those that use it.

mod courtyard;
mod phy;
mod scene;

pub use courtyard::courtyard;
pub use phy::write_phy;
pub use scene::{Scene, cuboid};
