//! The visible faces, which displacements and lightmaps refer to.

use glam::Vec3;
use vbsp::data::{Edge, EdgeDirection, Face, SurfaceEdge, Vertex};

use super::lumps::{Lumps, RecordTable};
use super::records::{Lump, to_vec3};
use crate::MapProblem;

pub struct FaceLumps<'a> {
    pub table: RecordTable<'a, Face>,
    /// The HDR faces stand in for the ordinary ones in a map that was lit for HDR alone.
    pub is_hdr: bool,
    vertices: RecordTable<'a, Vertex>,
    edges: RecordTable<'a, Edge>,
    surface_edges: RecordTable<'a, SurfaceEdge>,
}

impl<'a> FaceLumps<'a> {
    pub fn read(lumps: &Lumps<'a>) -> Result<Self, MapProblem> {
        let is_hdr = !lumps.has(Lump::Faces) || (!lumps.has(Lump::Lighting) && lumps.has(Lump::HdrFaces));
        Ok(Self {
            table: lumps.table(if is_hdr { Lump::HdrFaces } else { Lump::Faces })?,
            is_hdr,
            vertices: lumps.table(Lump::Vertices)?,
            edges: lumps.table(Lump::Edges)?,
            surface_edges: lumps.table(Lump::SurfEdges)?,
        })
    }

    pub fn corners(&self, face: &Face) -> Result<Vec<Vec3>, MapProblem> {
        let first_corner = |surface_edge: SurfaceEdge| {
            let edge = self.edges.get(surface_edge.edge_index() as usize)?;
            let vertex = match surface_edge.direction() {
                EdgeDirection::FirstToLast => edge.start_index,
                EdgeDirection::LastToFirst => edge.end_index,
            };
            Ok(to_vec3(self.vertices.get(vertex.into())?.position))
        };
        let first_edge = face.first_edge.cast_unsigned() as usize;
        self.surface_edges.range(first_edge, face.num_edges as usize)?.map(first_corner).collect()
    }
}
