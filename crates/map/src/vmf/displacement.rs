//! A `dispinfo` block.

use glam::{DVec3, Vec3};

use super::blocks::{Block, numbers};
use crate::polyhedron::area_of;
use crate::{Contents, Problem, Terrain};

const REMAKE: &str = "make the displacement again in Hammer";

/// `face` is the polygon of `side`, in either direction.
pub fn read(
    side: &Block,
    info: &Block,
    face: &[Vec3],
    normal: Vec3,
    contents: Contents,
) -> Result<Terrain, Problem> {
    let whole = |key| info.get(key).and_then(|text| text.trim().parse::<u32>().ok());
    let mut face = face.to_vec();
    // Sides that meet nearly in one point leave corners that are nearly the same.
    face.dedup_by(|a, b| a.distance(*b) < 0.1);
    face.truncate(face.len() - usize::from(face.len() > 4 && face[0].distance(face[face.len() - 1]) < 0.1));
    let (Ok(mut corners), Some(power @ 2..=4)) = (<[Vec3; 4]>::try_from(face), whole("power")) else {
        return Err(side.fault("this displacement is not a quad of power 2 to 4", REMAKE));
    };
    if area_of(&corners).dot(normal.as_dvec3()) > 0.0 {
        corners.reverse();
    }
    let start = info.get("startposition").and_then(numbers).and_then(|all| <[f64; 3]>::try_from(all).ok());
    let start = start.ok_or_else(|| side.fault("this displacement has no `startposition`", REMAKE))?;

    let width = Terrain::side(power);
    let [directions, distances, offsets] = [("normals", 3), ("distances", 1), ("offsets", 3)]
        .map(|(name, each)| table(info, name, width, width * each));
    let (directions, distances, offsets) = (directions?, distances?, offsets?);
    let moved = |vertex: usize| {
        let [direction, offset] = [&directions, &offsets].map(|all| DVec3::from_slice(&all[3 * vertex..]));
        (direction * distances[vertex] + offset).as_vec3()
    };
    let offsets: Vec<Vec3> = (0..width * width).map(moved).collect();
    let contents = if contents == Contents::EMPTY { Contents::SOLID } else { contents };
    Terrain::new(corners, DVec3::from(start).as_vec3(), power, offsets, contents, whole("flags").unwrap_or(0))
        .ok_or_else(|| side.fault("this displacement lies outside the world", REMAKE))
}

/// Row by row. What is left out is 0.
fn table(info: &Block, name: &str, rows: usize, columns: usize) -> Result<Vec<f64>, Problem> {
    let mut table = vec![0.0; rows * columns];
    let Some(block) = info.all(name).next() else { return Ok(table) };
    for (index, row) in table.chunks_mut(columns).enumerate() {
        let Some(text) = block.get(&format!("row{index}")) else { continue };
        let written = numbers(text).filter(|written| written.len() == columns);
        let wrong = || block.fault(format!("`row{index}` of these {name} is not {columns} numbers"), REMAKE);
        row.copy_from_slice(&written.ok_or_else(wrong)?);
    }
    Ok(table)
}
