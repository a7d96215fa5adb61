//! The convex pieces in a `.phy` file.
//!
//! Each solid holds a binary tree whose terminal nodes point at convex pieces, which the physics library calls ledges.
//! Inner nodes may carry enclosing hulls. Those are skipped, since they would close every archway.

use glam::{Vec3, vec3};

use crate::bytes::{count_at, read_at};
use crate::text::text_of;
use crate::{Polyhedron, leading_number};

/// The physics library works in metres.
pub const METRES_PER_UNIT: f32 = 0.0254;

pub const SOLID_HEADER_BYTES: usize = 28;
/// Where a surface's header keeps the offset of the tree's root.
pub const ROOT_FIELD: usize = 32;
pub const NODE_BYTES: usize = 28;
/// The size of a piece's header, of a triangle and of a point.
pub const RECORD_BYTES: usize = 16;
pub const MAX_PIECE_TRIANGLES: usize = 4096;

/// `None` if the file is damaged. Only the first solid is read, because the others belong to moving bones.
pub fn parse(file: &[u8]) -> Option<Vec<Polyhedron>> {
    let start = count_at(file, 0)?;
    let mut surface = file.get(start + 4..)?.get(..count_at(file, start)?)?;
    // Old files have no header before the surface.
    if surface.starts_with(b"VPHY") {
        let model_type: u16 = read_at(surface, 6)?;
        if model_type != 0 {
            return None;
        }
        surface = surface.get(SOLID_HEADER_BYTES..)?;
    }
    // A valid file cannot hold more records than fit in it. Counting them ends the walk of a tree that loops.
    let mut records_left = surface.len() / RECORD_BYTES;
    let mut pieces = Vec::new();
    let mut pending = vec![count_at(surface, ROOT_FIELD)?];
    while let Some(node) = pending.pop() {
        records_left = records_left.checked_sub(1)?;
        let is_terminal = read_at::<i32>(surface, node)? == 0;
        if is_terminal {
            let piece = piece(surface, follow_offset(surface, node, 4)?)?;
            records_left = records_left.checked_sub(piece.faces.len())?;
            pieces.push(piece);
        } else {
            pending.extend([follow_offset(surface, node, 0)?, node + NODE_BYTES]);
        }
    }
    Some(pieces)
}

/// The mass of the first solid in kilograms, from the KeyValues text that follows the solids.
pub fn mass_in(bytes: &[u8]) -> Option<f32> {
    const KEY: &[u8] = b"\"mass\" \"";
    let value = &bytes[bytes.windows(KEY.len()).position(|window| window == KEY)? + KEY.len()..];
    let mass = leading_number(&text_of(&value[..value.len().min(32)]));
    (mass > 0.0).then_some(mass)
}

/// Resolves a field that holds an offset from the start of its own record.
fn follow_offset(surface: &[u8], record: usize, field: usize) -> Option<usize> {
    record.checked_add_signed(read_at::<i32>(surface, record + field)? as isize)
}

fn piece(surface: &[u8], start: usize) -> Option<Polyhedron> {
    let points = follow_offset(surface, start, 0)?;
    let triangles = usize::from(read_at::<u16>(surface, start + 12)?);
    if triangles > MAX_PIECE_TRIANGLES {
        return None;
    }
    let corner = |triangle: usize, edge: usize| -> Option<Vec3> {
        let index: u16 = read_at(surface, start + RECORD_BYTES * (triangle + 1) + 4 * (edge + 1))?;
        let (x, y, z): (f32, f32, f32) = read_at(surface, points + RECORD_BYTES * usize::from(index))?;
        Some(vec3(x, z, -y) / METRES_PER_UNIT)
    };
    let faces = (0..triangles).map(|triangle| (0..3).map(|edge| corner(triangle, edge)).collect());
    Some(Polyhedron { faces: faces.collect::<Option<_>>()? })
}
