//! A `dispinfo` block: the displacement on one side of a brush.

use glam::{DVec3, Vec3};

use crate::geometry::winding::area_vector;
use crate::text::KeyValues;
use crate::{Contents, MapProblem, Terrain};

const REMEDY: &str = "make the displacement again in Hammer";

/// `face` is the polygon of `side`, in either direction.
pub fn read(
    side: &KeyValues,
    info: &KeyValues,
    face: &[Vec3],
    normal: Vec3,
    contents: Contents,
) -> Result<Terrain, MapProblem> {
    let integer = |key| info.get(key).and_then(|text| text.trim().parse::<u32>().ok());
    let mut face = face.to_vec();
    // Sides that meet nearly in one point leave corners that are nearly the same.
    face.dedup_by(|a, b| a.distance(*b) < 0.1);
    if face.len() > 4 && face[0].distance(face[face.len() - 1]) < 0.1 {
        face.pop();
    }
    let (Ok(mut corners), Some(power @ 2..=4)) = (<[Vec3; 4]>::try_from(face), integer("power")) else {
        return Err(side.error("this displacement is not a quad of power 2 to 4", REMEDY));
    };
    if area_vector(&corners).dot(normal.as_dvec3()) > 0.0 {
        corners.reverse();
    }
    let start = info.numbers("startposition").and_then(|all| <[f64; 3]>::try_from(all).ok());
    let start = start.ok_or_else(|| side.error("this displacement has no `startposition`", REMEDY))?;

    let width = Terrain::vertices_per_side(power);
    let directions = table(info, "normals", width, 3 * width)?;
    let distances = table(info, "distances", width, width)?;
    let offsets = table(info, "offsets", width, 3 * width)?;
    let moved = |vertex: usize| {
        let [direction, offset] = [&directions, &offsets].map(|all| DVec3::from_slice(&all[3 * vertex..]));
        (direction * distances[vertex] + offset).as_vec3()
    };
    let offsets: Vec<Vec3> = (0..width * width).map(moved).collect();
    let contents = if contents == Contents::EMPTY { Contents::SOLID } else { contents };
    Terrain::new(
        corners,
        DVec3::from(start).as_vec3(),
        power,
        offsets,
        contents,
        integer("flags").unwrap_or(0),
    )
    .ok_or_else(|| side.error("this displacement lies outside the world", REMEDY))
}

/// Reads a block of `row0`, `row1` and so on. A missing block or row is all zeros.
fn table(info: &KeyValues, name: &str, rows: usize, columns: usize) -> Result<Vec<f64>, MapProblem> {
    let mut table = vec![0.0; rows * columns];
    let Some(block) = info.child(name) else { return Ok(table) };
    for (index, row) in table.chunks_mut(columns).enumerate() {
        let key = format!("row{index}");
        if block.get(&key).is_none() {
            continue;
        }
        let written = block.numbers(&key).filter(|written| written.len() == columns);
        let wrong = || block.error(format!("`row{index}` of these {name} is not {columns} numbers"), REMEDY);
        row.copy_from_slice(&written.ok_or_else(wrong)?);
    }
    Ok(table)
}
