//! Tries each node and edge of a graph in its map.

mod nav_mesh;
mod results;
mod waypoints;

pub use results::{EdgeObstacle, EdgeResult, Validation};

use super::graph::{Audit, NodeLookup};

pub fn validate(audit: &Audit) -> Validation {
    match &audit.lookup {
        NodeLookup::Waypoints(loaded) => waypoints::validate(audit, loaded),
        NodeLookup::Areas(mesh) => nav_mesh::validate(audit, mesh),
    }
}
