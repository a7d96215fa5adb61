//! Displacements. [`Terrain`] triangulates them, because vbsp splits every quad the same way and the engine does not.

use glam::Vec3;
use vbsp::data::{DisplacementInfo, DisplacementVertex};

use super::faces::FaceLumps;
use super::lumps::Lumps;
use super::records::{DISPLACEMENT_HAS_FLAGS, Lump, to_vec3};
use crate::{Contents, MapProblem, Terrain};

/// The compiler allows 2,048 displacements of at most 289 vertices each.
const MAX_VERTICES: usize = 2_000_000;

pub fn read(lumps: &Lumps, faces: &FaceLumps) -> Result<Vec<Terrain>, MapProblem> {
    let displacements = lumps.table::<DisplacementInfo>(Lump::Displacements)?;
    let vertices = lumps.table::<DisplacementVertex>(Lump::DisplacementVertices)?;

    let mut vertex_count = 0;
    let mut terrain = Vec::new();
    for (index, info) in displacements.iter().enumerate() {
        let damaged =
            |detail| MapProblem::damaged(Lump::Displacements, format!("displacement {index} {detail}"));
        let face = faces.table.get(info.map_face.into())?;
        let power = info.power.cast_unsigned();
        if face.num_edges != 4 || !(2..=4).contains(&power) {
            return Err(damaged("is not a quad of power 2 to 4"));
        }
        let mut corners = [Vec3::ZERO; 4];
        corners.copy_from_slice(&faces.corners(&face)?);

        let first_vertex = info.displacement_vertex_start.cast_unsigned() as usize;
        let mut offsets = Vec::with_capacity(Terrain::vertices_per_side(power).pow(2));
        for vertex in vertices.range(first_vertex, Terrain::vertices_per_side(power).pow(2))? {
            offsets.push(to_vec3(vertex.vector) * vertex.distance);
        }
        let flags = info.minimum_tesselation.cast_unsigned();
        let flags = if flags & DISPLACEMENT_HAS_FLAGS == 0 { 0 } else { flags };
        let contents = Contents(info.contents.cast_unsigned());
        let surface = Terrain::new(corners, to_vec3(info.start_position), power, offsets, contents, flags)
            .ok_or_else(|| damaged("lies outside the world"))?;
        vertex_count += surface.offsets.len();
        MapProblem::check_limit("displacement vertices", vertex_count, MAX_VERTICES)?;
        terrain.push(surface);
    }
    Ok(terrain)
}
