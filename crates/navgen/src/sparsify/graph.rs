//! The sparse graph, and the limits that bots put on it. Its vertices become the level's waypoints; "node"
//! always means a node of the lattice.

use petgraph::stable_graph::{NodeIndex, StableDiGraph};
use waysmith_level::LinkKind;
use waysmith_sim::{Proof, Spot};

use crate::survey::{NodeId, SPACING};

/// Bots touch a waypoint from up to 12.25 units away, so they would skip a shorter link.
pub const SHORTEST_LINK: f32 = 13.0;
/// Bots lose track of a waypoint that is 256 units from their eyes, and their eyes move when they crouch.
pub const LONGEST_LINK: f32 = 248.0;
/// The most links that leave one waypoint, unless nothing else keeps the level connected.
pub const MAX_DEGREE: usize = 8;

pub type VertexId = NodeIndex;
pub type SparseGraph = StableDiGraph<Vertex, Proof>;

#[derive(Clone)]
pub struct Vertex {
    pub spot: Spot,
    /// A lattice node within a stride of the spot.
    pub node: NodeId,
    /// The indices of the anchors that it serves.
    pub anchors: Vec<usize>,
    /// It is kept even if no route needs it.
    pub is_essential: bool,
}

/// The length of a link, plus a penalty for what is slow or harmful.
pub fn link_cost(from: &Spot, to: &Spot, proof: &Proof) -> f32 {
    match proof.kind {
        LinkKind::Teleport if let Some(via) = proof.technique.via => from.position.distance(via) + SPACING,
        LinkKind::Crouch => 1.5 * from.distance(to),
        LinkKind::Walk
        | LinkKind::Jump
        | LinkKind::CrouchJump
        | LinkKind::Drop
        | LinkKind::Ladder
        | LinkKind::Swim
        | LinkKind::Teleport
        | LinkKind::Push
        | LinkKind::Lift
        | LinkKind::Climb => from.distance(to) + 8.0 * proof.damage as f32,
    }
}

/// How much longer than a direct link the existing route may be before the link is added. This is the stretch
/// of a spanner.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub factor: f32,
    pub slack: f32,
}

impl Stretch {
    pub fn limit(self, direct_cost: f32) -> f32 {
        direct_cost * self.factor + self.slack
    }
}
