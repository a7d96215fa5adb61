//! The sparse graph with a waypoint id for each vertex, which is the input of all the other assembly steps.

use glam::IVec3;
use petgraph::visit::NodeIndexable;
use waysmith_level::WaypointId;
use waysmith_sim::{MapWorld, Spot};

use crate::anchors::{Anchor, Anchors};
use crate::sparsify::{SparseGraph, Vertex, VertexId};
use crate::survey::Survey;

pub struct NumberedGraph<'a> {
    pub map_world: &'a MapWorld<'a>,
    pub survey: &'a Survey,
    pub graph: &'a SparseGraph,
    pub anchors: &'a Anchors,
    /// For each waypoint, its vertex.
    pub vertices: Vec<VertexId>,
    /// For each vertex index, its waypoint.
    ids: Vec<WaypointId>,
    /// For each anchor, its waypoint, unless that turned out to be unreachable.
    pub anchor_waypoints: Vec<Option<WaypointId>>,
}

impl<'a> NumberedGraph<'a> {
    pub fn new(
        map_world: &'a MapWorld,
        survey: &'a Survey,
        graph: &'a SparseGraph,
        anchors: &'a Anchors,
    ) -> Self {
        let mut vertices: Vec<_> = graph.node_indices().collect();
        vertices.sort_by_key(|id| spatial_order(&graph[*id]));
        let mut ids = vec![WaypointId(0); graph.node_bound()];
        let mut anchor_waypoints = vec![None; anchors.placed.len()];
        for (vertex, id) in vertices.iter().zip((0..).map(WaypointId)) {
            ids[vertex.index()] = id;
            for anchor in &graph[*vertex].anchors {
                anchor_waypoints[*anchor] = Some(id);
            }
        }
        Self { map_world, survey, graph, anchors, vertices, ids, anchor_waypoints }
    }

    pub fn id(&self, vertex: VertexId) -> WaypointId {
        self.ids[vertex.index()]
    }

    pub fn vertex(&self, id: WaypointId) -> &Vertex {
        &self.graph[self.vertices[id.index()]]
    }

    pub fn spot(&self, id: WaypointId) -> &Spot {
        &self.vertex(id).spot
    }

    pub fn anchors_with_waypoints(&self) -> impl Iterator<Item = (&Anchor, Option<WaypointId>)> {
        self.anchors.placed.iter().zip(self.anchor_waypoints.iter().copied())
    }
}

/// Orders vertices block by block, so that waypoints that are near each other have ids that are too.
fn spatial_order(vertex: &Vertex) -> [i32; 6] {
    let at = vertex.spot.position.as_ivec3();
    let block = at.div_euclid(IVec3::new(512, 512, 192));
    [block.y, block.x, block.z, at.y, at.x, at.z]
}
