use glam::Vec3;

use super::faces::Faces;
use super::lumps::Lumps;
use super::records::{DISPLACEMENT_HAS_FLAGS, Lump, RawDisplacement, RawDisplacementVertex};
use crate::bytes::vector;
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

        let moved = moves.range(raw.first_vertex.get() as usize, Terrain::side(power).pow(2))?;
        let offsets: Vec<Vec3> =
            moved.iter().map(|vertex| vector(vertex.direction) * vertex.distance.get()).collect();
        let flags = Some(raw.flags.get()).filter(|flags| flags & DISPLACEMENT_HAS_FLAGS != 0).unwrap_or(0);
        let (start, contents) = (vector(raw.start), Contents(raw.contents.get()));
        let surface = Terrain::new(corners, start, power, offsets, contents, flags)
            .ok_or_else(|| damaged("lies outside the world"))?;
        vertices += surface.offsets.len();
        Problem::check_limit("displacement vertices", vertices, MOST_VERTICES)?;
        terrain.push(surface);
    }
    Ok(terrain)
}
