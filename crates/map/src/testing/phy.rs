//! Writes the collision part of a `.phy` file.

use glam::{Vec3, vec3};

use crate::Polyhedron;
use crate::props::phy::{METRES_PER_UNIT, NODE_BYTES, RECORD_BYTES, ROOT_FIELD, SOLID_HEADER_BYTES};

const SURFACE_HEADER_BYTES: usize = 48;

/// The bytes of a `.phy` file with one solid made of these convex pieces. Without any, the file counts as damaged.
pub fn write_phy(pieces: &[Polyhedron]) -> Vec<u8> {
    let mut surface = vec![0; SURFACE_HEADER_BYTES];
    surface[44..48].copy_from_slice(b"IVPS");
    let starts: Vec<usize> = pieces.iter().map(|piece| append_piece(&mut surface, piece)).collect();

    // Each inner node has one piece as its left child, and all the later ones as its right.
    let root = surface.len() as i32;
    surface[ROOT_FIELD..][..4].copy_from_slice(&root.to_le_bytes());
    for (index, start) in starts.iter().enumerate() {
        if index + 1 < starts.len() {
            append_record(&mut surface, &[2 * NODE_BYTES as i32, 0], NODE_BYTES);
        }
        let to_piece = *start as i32 - surface.len() as i32;
        append_record(&mut surface, &[0, to_piece], NODE_BYTES);
    }

    let mut file = Vec::new();
    append_record(&mut file, &[16, 0, 1, 0], 16);
    append_record(&mut file, &[(SOLID_HEADER_BYTES + surface.len()) as i32], 4);
    append_record(
        &mut file,
        &[i32::from_le_bytes(*b"VPHY"), 0x100, surface.len() as i32],
        SOLID_HEADER_BYTES,
    );
    [file, surface].concat()
}

/// Appends a piece with its points, and returns where it begins.
fn append_piece(surface: &mut Vec<u8>, piece: &Polyhedron) -> usize {
    let start = surface.len();
    let fans =
        piece.faces.iter().flat_map(|face| face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]]));
    let triangles: Vec<[Vec3; 3]> = fans.collect();
    let to_points = (RECORD_BYTES * (triangles.len() + 1)) as i32;
    append_record(surface, &[to_points, 0, 0, triangles.len() as i32], RECORD_BYTES);
    for index in 0..triangles.len() as i32 {
        append_record(surface, &[index, 3 * index, 3 * index + 1, 3 * index + 2], RECORD_BYTES);
    }
    for corner in triangles.as_flattened() {
        let metres = vec3(corner.x, -corner.z, corner.y) * METRES_PER_UNIT;
        append_record(
            surface,
            &metres.to_array().map(|coordinate| coordinate.to_bits() as i32),
            RECORD_BYTES,
        );
    }
    start
}

fn append_record(bytes: &mut Vec<u8>, words: &[i32], size: usize) {
    let end = bytes.len() + size;
    bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    bytes.resize(end, 0);
}
