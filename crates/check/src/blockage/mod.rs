//! What stops players on the route to a place, and the remedy. Either the place has no waypoint, and the survey finds
//! the `gap` in the floor, or a link on the `route` has a `need` that players cannot meet.

mod controls;
mod crossing;
mod diagnosis;
mod gap;
mod need;
mod route;
mod tracing;

pub use self::controls::{is_armed, places_of};
pub use diagnosis::Diagnosis;
pub use route::{first_failing, intended_route};
pub use tracing::{Blockage, Opening};
