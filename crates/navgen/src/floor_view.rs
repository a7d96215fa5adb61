//! The input that areas and the nav mesh share.

use crate::sparsify::Clearance;
use crate::survey::{NodeId, Survey};

/// The lattice under a finished graph.
#[derive(Clone, Copy)]
pub struct FloorView<'a> {
    pub survey: &'a Survey,
    pub clearance: &'a Clearance,
    /// The nodes that proved links lead to, in ascending order.
    pub reached: &'a [NodeId],
    /// For each waypoint, its lattice node.
    pub waypoint_nodes: &'a [NodeId],
}
