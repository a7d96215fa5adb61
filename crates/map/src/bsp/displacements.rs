use glam::Vec3;

use super::faces::Faces;
use super::lumps::Lumps;
use super::records::{
    DISPLACEMENT_HAS_FLAGS, DISPLACEMENT_PASSES_BOXES, DISPLACEMENT_PASSES_RAYS, Lump, RawDisplacement,
    RawDisplacementVertex,
};
use crate::bytes::vector;
use crate::geometry::is_in_world;
use crate::{Contents, Problem, Terrain};

/// The compiler allows 2,048 displacements of at most 289 vertices each.
const MOST_VERTICES: usize = 2_000_000;

pub fn read(lumps: &Lumps, faces: &Faces) -> Result<Vec<Terrain>, Problem> {
    let displacements = lumps.table::<RawDisplacement>(Lump::Displacements)?.records;
    let moves = lumps.table::<RawDisplacementVertex>(Lump::DisplacementVertices)?;

    let mut vertices = 0;
    let mut terrain = Vec::new();
    for (number, raw) in displacements.iter().enumerate() {
        let damaged =
            |detail| Problem::damaged(Lump::Displacements, format!("displacement {number} {detail}"));
        let (face, power) = (faces.table.get(raw.face.get().into())?, raw.power.get());
        if face.edge_count != 4 || !(2..=4).contains(&power) {
            return Err(damaged("is not a quad of power 2 to 4"));
        }
        let mut corners = [Vec3::ZERO; 4];
        corners.copy_from_slice(&faces.corners(face)?);
        let from_start = |corner: usize| corners[corner].distance_squared(vector(raw.start));
        let first = (0..4).min_by(|a, b| from_start(*a).total_cmp(&from_start(*b))).unwrap_or(0);
        corners.rotate_left(first);

        let moved = moves.range(raw.first_vertex.get() as usize, Terrain::side(power).pow(2))?;
        let offsets: Vec<Vec3> =
            moved.iter().map(|vertex| vector(vertex.direction) * vertex.distance.get()).collect();
        if !corners.iter().chain(&offsets).copied().all(is_in_world) {
            return Err(damaged("lies outside the world"));
        }
        vertices += offsets.len();
        Problem::check_limit("displacement vertices", vertices, MOST_VERTICES)?;

        let flags = Some(raw.flags.get()).filter(|flags| flags & DISPLACEMENT_HAS_FLAGS != 0).unwrap_or(0);
        terrain.push(Terrain {
            corners,
            power,
            offsets,
            contents: Contents(raw.contents.get()),
            blocks_boxes: flags & DISPLACEMENT_PASSES_BOXES == 0,
            blocks_rays: flags & DISPLACEMENT_PASSES_RAYS == 0,
        });
    }
    Ok(terrain)
}
