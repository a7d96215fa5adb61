//! The convex pieces in a `.phy` file.
//!
//! Each solid holds a binary tree whose terminal nodes point at *ledges*, the physics library's
//! word for convex pieces. Inner nodes may carry enclosing hulls, which would close every archway.

use glam::{Vec3, vec3};
use zerocopy::little_endian::{I32, U16};

use crate::bytes::{RawVec, count_at, read_at, vector};
use crate::tokens::text_of;
use crate::{Polyhedron, leading_number};

/// The physics library works in metres.
pub const METRES_PER_UNIT: f32 = 0.0254;

const SOLID_HEADER_BYTES: usize = 28;
const NODE_BYTES: usize = 28;
/// The size of a ledge's header, of a triangle and of a point.
const RECORD_BYTES: usize = 16;
const MOST_TRIANGLES_IN_A_PIECE: usize = 4096;

/// `None` if the file is damaged. Only the first solid is read: others belong to moving bones.
pub fn parse(file: &[u8]) -> Option<Vec<Polyhedron>> {
    let start = count_at(file, 0)?;
    let solid = file.get(start + 4..)?.get(..count_at(file, start)?)?;
    let surface = match solid.starts_with(b"VPHY") {
        true if read_at::<U16>(solid, 6)? != 0 => return None,
        true => solid.get(SOLID_HEADER_BYTES..)?,
        false => solid,
    };
    // An honest file cannot hold more records than fit in it, which ends trees that loop.
    let mut budget = surface.len() / RECORD_BYTES;
    let mut pieces = Vec::new();
    let mut pending = vec![count_at(surface, 32)?];
    while let Some(node) = pending.pop() {
        budget = budget.checked_sub(1)?;
        if read_at::<I32>(surface, node)? == 0 {
            let piece = ledge(surface, follow(surface, node, 4)?)?;
            budget = budget.checked_sub(piece.faces.len())?;
            pieces.push(piece);
        } else {
            pending.extend([follow(surface, node, 0)?, node + NODE_BYTES]);
        }
    }
    Some(pieces)
}

/// The mass of the first solid, from the key-value text that follows the solids.
pub fn mass_in(bytes: &[u8]) -> Option<f32> {
    const KEY: &[u8] = b"\"mass\" \"";
    let value = &bytes[bytes.windows(KEY.len()).position(|window| window == KEY)? + KEY.len()..];
    Some(leading_number(&text_of(&value[..value.len().min(32)]))).filter(|mass| *mass > 0.0)
}

/// Where a field that holds an offset from its own record points.
fn follow(surface: &[u8], record: usize, field: usize) -> Option<usize> {
    record.checked_add_signed(read_at::<I32>(surface, record + field)?.get() as isize)
}

fn ledge(surface: &[u8], at: usize) -> Option<Polyhedron> {
    let points = follow(surface, at, 0)?;
    let count = usize::from(read_at::<U16>(surface, at + 12)?.get());
    let corner = |triangle: usize, edge: usize| -> Option<Vec3> {
        let index = read_at::<U16>(surface, at + RECORD_BYTES * (triangle + 1) + 4 * (edge + 1))?;
        let point = vector(read_at::<RawVec>(surface, points + RECORD_BYTES * usize::from(index.get()))?);
        Some(vec3(point.x, point.z, -point.y) / METRES_PER_UNIT)
    };
    let faces = (0..count).map(|triangle| (0..3).map(|edge| corner(triangle, edge)).collect());
    (count <= MOST_TRIANGLES_IN_A_PIECE).then_some(())?;
    Some(Polyhedron { faces: faces.collect::<Option<_>>()? })
}
