//! The visible faces, which displacements and lightmaps refer to.

use glam::Vec3;
use zerocopy::little_endian::{I32, U16};

use super::lumps::{Lumps, Table};
use super::records::{Lump, RawFace};
use crate::Problem;
use crate::bytes::{RawVec, vector};

pub struct Faces {
    pub table: Table<RawFace>,
    /// Whether these are the faces of a map that was lit for HDR alone.
    pub are_hdr: bool,
    points: Table<RawVec>,
    edges: Table<[U16; 2]>,
    face_edges: Table<I32>,
}

impl Faces {
    pub fn read(lumps: &Lumps) -> Result<Self, Problem> {
        let are_hdr = !lumps.has(Lump::Faces) || (!lumps.has(Lump::Lighting) && lumps.has(Lump::HdrFaces));
        Ok(Self {
            table: lumps.table(if are_hdr { Lump::HdrFaces } else { Lump::Faces })?,
            are_hdr,
            points: lumps.table(Lump::Vertices)?,
            edges: lumps.table(Lump::Edges)?,
            face_edges: lumps.table(Lump::SurfEdges)?,
        })
    }

    pub fn corners(&self, face: &RawFace) -> Result<Vec<Vec3>, Problem> {
        let corner = |edge: &I32| {
            let ends = self.edges.get(edge.get().unsigned_abs() as usize)?;
            Ok(vector(*self.points.get(ends[usize::from(edge.get() < 0)].get().into())?))
        };
        let edges = self.face_edges.range(face.first_edge.get() as usize, face.edge_count.get() as usize)?;
        edges.iter().map(corner).collect()
    }
}
