//! What the validation of a graph's nodes and edges has found.

use waysmith_level::{EdgeMove, GraphEdge};
use waysmith_packs::PackTarget;
use waysmith_packs::nav::Layout;
use waysmith_sim::{JumpReach, NodeFit};

use crate::audit::graph::Audit;

/// A ledge that is at most this much too high may yet be reached by a better jump.
const NEAR_MISS: f32 = 4.0;
/// The highest ledge that `nav_generate` connects, outside Counter-Strike.
const HIGHEST_MESH_LEDGE: f32 = 200.0;

/// Whether a bot can follow an edge.
#[derive(Clone, PartialEq)]
pub enum EdgeResult {
    /// It can, or that cannot be told.
    Open,
    /// It could, if the edge had these flags.
    Needs(EdgeMove),
    Impossible(EdgeObstacle),
}

#[derive(Clone, Copy, PartialEq)]
pub enum EdgeObstacle {
    Wall,
    /// With its height.
    Ledge(f32),
    Other,
}

impl EdgeObstacle {
    /// A prop may be a step or a bridge, but it opens no wall.
    pub fn doubt(self, audit: &Audit, edge: &GraphEdge) -> Option<String> {
        match (self, audit.pack.target()) {
            (Self::Wall, _) => None,
            (Self::Ledge(rise), _) if rise <= JumpReach::of(audit.input.profile).height + NEAR_MISS => {
                Some("it misses by so little that a better take-off may make it".into())
            }
            (Self::Ledge(rise), PackTarget::Nav(layout))
                if layout != Layout::CounterStrike && rise <= HIGHEST_MESH_LEDGE =>
            {
                Some(
                    "the game links ledges this high by itself, and leaves it to each bot to refuse them"
                        .into(),
                )
            }
            _ => audit.prop_near(audit.middle(edge)),
        }
    }
}

pub struct Validation {
    /// For each node, how it is out of place, if it is.
    pub misplaced: Vec<Option<NodeFit>>,
    /// For each edge.
    pub edges: Vec<EdgeResult>,
}
