//! Convex geometry. A [`Solid`] is given by planes, which is what traces need, and a [`Polyhedron`] by polygons, which
//! is what can be rotated. [`winding`] clips polygons, to get from the one to the other.

mod bounds;
mod face;
mod placement;
mod polyhedron;
mod solid;
pub mod winding;

pub use bounds::{Bounds, COORDINATE_LIMIT, Plane, is_in_world};
pub use face::Face;
pub use placement::Placement;
pub use polyhedron::Polyhedron;
pub use solid::Solid;
