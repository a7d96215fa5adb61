//! The distance field. In: the lattice. Out: each node's distance to the nearest *tight* node, at which a
//! player is against a wall, an edge or something to avoid. It is a brushfire transform that carries each
//! source along, so distances are close to Euclidean.

use std::collections::VecDeque;

use glam::{IVec2, Vec3};
use rayon::prelude::*;
use waysmith_physics::LadderLine;
use waysmith_physics::StateAssignment;
use waysmith_sim::{GroundProbe, Medium, Spot};

use crate::survey::{AXES, Lattice, LatticeNode, NodeId, SPACING, Zones, most_clearance_first};

/// Distances are capped at this, since more makes no difference to anything.
pub const MAX_CLEARANCE: f32 = 96.0;

/// Each list but `best_first` is indexed by node.
pub struct Clearance {
    distances: Vec<f32>,
    is_firm: Vec<bool>,
    is_obstructed: Vec<bool>,
    /// All nodes, by descending [`score`](Self::score).
    pub best_first: Vec<NodeId>,
}

/// What a straight line through the lattice passes over.
#[derive(Clone, Copy, Default)]
pub struct LineCounts {
    /// Nodes with no clearance, other than the two ends.
    pub tight_nodes: usize,
    /// Nodes with no room to stand.
    pub low_nodes: usize,
}

impl Clearance {
    pub fn new(probe: &GroundProbe, lattice: &Lattice, zones: &Zones) -> Self {
        let classify = |(index, node): (usize, &LatticeNode)| {
            let is_obstructed = is_obstructed(probe, &node.spot, zones.needs(NodeId::new(index)));
            (is_obstructed || is_tight(probe, lattice, node), is_obstructed)
        };
        let (is_tight, is_obstructed): (Vec<bool>, _) =
            lattice.nodes.par_iter().enumerate().with_min_len(2048).map(classify).unzip();
        let distances = distance_transform(lattice, &is_tight);
        let has_firm_floor = |(node, distance): (&LatticeNode, &f32)| {
            *distance > 2.0 * SPACING
                || probe.with_support(&node.spot, |probe| probe.has_floor_under_centre(&node.spot))
        };
        let is_firm =
            lattice.nodes.par_iter().zip(&distances).with_min_len(2048).map(has_firm_floor).collect();
        let clearance = Self { distances, is_firm, is_obstructed, best_first: Vec::new() };
        let mut best_first: Vec<NodeId> = lattice.ids().collect();
        best_first.par_sort_by_cached_key(|id| most_clearance_first(clearance.score(*id), lattice[*id].cell));
        Self { best_first, ..clearance }
    }

    /// In map units.
    pub fn at(&self, node: NodeId) -> f32 {
        self.distances[node.index()]
    }

    pub fn is_tight(&self, node: NodeId) -> bool {
        self.at(node) == 0.0
    }

    /// Whether the node is in a door's path, or does not exist in the usual world.
    pub fn is_obstructed(&self, node: NodeId) -> bool {
        self.is_obstructed[node.index()]
    }

    /// Whether there is floor under the middle of a player at the node, and not only under the hull's rim.
    pub fn is_firm(&self, node: NodeId) -> bool {
        self.is_firm[node.index()]
    }

    /// How good a place for a waypoint the node is. Any firm floor beats an obstructed node, and that beats
    /// floor that is not firm.
    pub fn score(&self, node: NodeId) -> f32 {
        self.at(node) + if self.is_firm(node) { 0.0 } else { -2.0 * MAX_CLEARANCE }
            - MAX_CLEARANCE * f32::from(self.is_obstructed(node))
    }

    /// Walks the four-connected grid line from one node to another. Returns `None` if it leaves the floor.
    pub fn line(&self, lattice: &Lattice, from: NodeId, to: NodeId) -> Option<LineCounts> {
        let delta = lattice[to].cell - lattice[from].cell;
        let size = delta.abs();
        let sides = [if delta.x > 0 { 0 } else { 2 }, if delta.y > 0 { 1 } else { 3 }];
        let mut at = from;
        let mut done = IVec2::ZERO;
        let mut counts = LineCounts::default();
        while done != size {
            let axis = usize::from((2 * done.x + 1) * size.y > (2 * done.y + 1) * size.x || done.x == size.x);
            at = lattice[at].adjacent[sides[axis]]?;
            done += AXES[axis];
            counts.tight_nodes += usize::from(self.is_tight(at) && at != to);
            counts.low_nodes += usize::from(lattice[at].spot.is_low);
        }
        (at == to).then_some(counts)
    }
}

fn distance_transform(lattice: &Lattice, is_tight: &[bool]) -> Vec<f32> {
    let mut distances: Vec<f32> =
        is_tight.iter().map(|tight| if *tight { 0.0 } else { MAX_CLEARANCE }).collect();
    let mut open: VecDeque<(NodeId, IVec2)> =
        lattice.ids().filter(|id| is_tight[id.index()]).map(|id| (id, lattice[id].cell)).collect();
    while let Some((id, source)) = open.pop_front() {
        for next in lattice[id].adjacent.into_iter().flatten() {
            let distance = (lattice[next].cell - source).as_vec2().length() * SPACING;
            if distance < distances[next.index()] {
                distances[next.index()] = distance;
                open.push_back((next, source));
            }
        }
    }
    distances
}

fn is_obstructed(probe: &GroundProbe, spot: &Spot, needs: &StateAssignment) -> bool {
    let world = probe.world;
    needs.entries().iter().any(|&(dynamic, allowed)| {
        let is_in_its_path =
            || world.meets_dynamic(dynamic, !allowed, probe.hull(spot), spot.position, Vec3::ZERO);
        world.states(dynamic) & !allowed != 0 || (world.dynamic(dynamic).only_obstructs && is_in_its_path())
    })
}

/// Whether a node borders on a wall, a drop, a low ceiling or water, or is near a ladder or in a hazard.
fn is_tight(probe: &GroundProbe, lattice: &Lattice, node: &LatticeNode) -> bool {
    let spot = &node.spot;
    let is_as_good = |other: NodeId| {
        let other = &lattice[other].spot;
        (spot.is_low || !other.is_low) && (spot.medium != Medium::Ground || other.medium == Medium::Ground)
    };
    !node.adjacent.iter().all(|side| side.is_some_and(is_as_good))
        || probe.world.ladder_line_near(spot.position, LadderLine::MOUNT_REACH).is_some()
        || probe.hurts(spot)
}
