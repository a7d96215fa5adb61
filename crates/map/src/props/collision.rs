//! The collision model of one prop model, from its `.phy` or `.mdl` file.

use glam::Vec3;

use super::phy;
use super::prop::PropShape;
use crate::bytes::read_at;
use crate::geometry::is_in_world;
use crate::{Bounds, Contents, Polyhedron, Solid};

/// Where a `.mdl` file keeps its bounding box.
const MDL_HULL_OFFSET: usize = 104;

#[derive(Clone, PartialEq)]
pub struct CollisionModel {
    pub pieces: Vec<Polyhedron>,
    /// In kilograms.
    pub mass: Option<f32>,
}

impl CollisionModel {
    /// `fetch` gives the bytes of a file by its path. `None` if the model is missing or damaged.
    pub fn read(
        path: &str,
        shape: PropShape,
        mut fetch: impl FnMut(&str) -> Option<Vec<u8>>,
    ) -> Option<Self> {
        match shape {
            PropShape::Box => Some(Self { pieces: vec![hull_box(&fetch(path)?)?], mass: None }),
            PropShape::Hulls => match fetch(&format!("{}.phy", path.trim_end_matches(".mdl"))) {
                Some(bytes) => Some(Self { pieces: phy::parse(&bytes)?, mass: phy::mass_in(&bytes) }),
                // The game lets players through a model that has no physics hulls.
                None => fetch(path).map(|_| Self { pieces: Vec::new(), mass: None }),
            },
        }
    }
}

fn hull_box(mdl: &[u8]) -> Option<Polyhedron> {
    let [min, max] = read_at::<[[f32; 3]; 2]>(mdl, MDL_HULL_OFFSET)?.map(Vec3::from);
    if !mdl.starts_with(b"IDST") || !is_in_world(min) || !is_in_world(max) {
        return None;
    }
    Some(Solid::cuboid(Bounds { min, max }, Contents::SOLID).polyhedron())
}
