//! A reference follower, which goes by a pack as Botrix's bots do.
//!
//! A [`LoadedPack`] is the file as Botrix holds it once the map has started. `steering` takes one link, `trip` plans
//! a route and recovers from getting stuck, `playtest` runs many trips, and `report` sums them up.

mod loaded_pack;
mod playtest;
mod report;
mod steering;
mod trip;

pub use loaded_pack::LoadedPack;
pub use playtest::{Trips, playtest};
pub use report::{ProblemLink, TripsReport, Unfinished};
pub use steering::can_take;
