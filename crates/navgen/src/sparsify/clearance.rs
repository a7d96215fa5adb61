//! How much room there is round each node, and along a straight line between two.

use std::collections::VecDeque;

use glam::{IVec2, Vec3};
use rayon::prelude::*;
use waysmith_physics::StateAssignment;
use waysmith_sim::{GroundProbe, Medium, Spot};

use crate::survey::{AXES, Lattice, Node, NodeId, SPACING, Zones, roomiest_first};

/// More room than this makes no difference to anything.
pub const AMPLE: f32 = 96.0;

pub struct Clearance {
    /// To the nearest node at which the player is against a wall, an edge or a nuisance.
    distances: Vec<f32>,
    is_firm: Vec<bool>,
    is_obstructed: Vec<bool>,
    /// All nodes, the most comfortable first.
    pub order: Vec<NodeId>,
}

/// What a straight line passes over.
#[derive(Clone, Copy, Default)]
pub struct Line {
    /// Nodes with no clearance, other than the two ends.
    pub tight_nodes: usize,
    /// Nodes with no room to stand.
    pub low_nodes: usize,
}

impl Clearance {
    pub fn new(ground_probe: &GroundProbe, lattice: &Lattice, zones: &Zones) -> Self {
        let judge = |(index, node): (usize, &Node)| {
            let is_obstructed = is_obstructed(ground_probe, &node.spot, zones.needs(NodeId::new(index)));
            (is_obstructed || is_tight(ground_probe, lattice, node), is_obstructed)
        };
        let (is_tight, is_obstructed): (Vec<bool>, _) =
            lattice.nodes.par_iter().enumerate().with_min_len(2048).map(judge).unzip();
        let mut distances: Vec<f32> = is_tight.iter().map(|tight| if *tight { 0.0 } else { AMPLE }).collect();
        let mut queue: VecDeque<(NodeId, IVec2)> =
            lattice.ids().filter(|id| is_tight[id.index()]).map(|id| (id, lattice[id].cell)).collect();
        while let Some((id, source)) = queue.pop_front() {
            for next in lattice[id].beside.into_iter().flatten() {
                let distance = (lattice[next].cell - source).as_vec2().length() * SPACING;
                if distance < distances[next.index()] {
                    distances[next.index()] = distance;
                    queue.push_back((next, source));
                }
            }
        }
        let firm = |(node, distance): (&Node, &f32)| {
            *distance > 2.0 * SPACING
                || ground_probe
                    .with_support(&node.spot, |ground_probe| ground_probe.has_floor_under_centre(&node.spot))
        };
        let is_firm = lattice.nodes.par_iter().zip(&distances).with_min_len(2048).map(firm).collect();
        let clearance = Self { distances, is_firm, is_obstructed, order: Vec::new() };
        let mut order: Vec<NodeId> = lattice.ids().collect();
        order.par_sort_by_cached_key(|id| roomiest_first(clearance.comfort(*id), lattice[*id].cell));
        Self { order, ..clearance }
    }

    pub fn at(&self, node: NodeId) -> f32 {
        self.distances[node.index()]
    }

    pub fn is_tight(&self, node: NodeId) -> bool {
        self.at(node) == 0.0
    }

    /// Whether the node is in a doorway, or is not there at all in the usual world.
    pub fn is_obstructed(&self, node: NodeId) -> bool {
        self.is_obstructed[node.index()]
    }

    /// Whether there is floor under the middle of a player at this node.
    pub fn is_firm(&self, node: NodeId) -> bool {
        self.is_firm[node.index()]
    }

    /// How good a place for a waypoint the node is. Any firm floor beats a doorway, and that a toehold.
    pub fn comfort(&self, node: NodeId) -> f32 {
        self.at(node) + if self.is_firm(node) { 0.0 } else { -2.0 * AMPLE }
            - AMPLE * f32::from(self.is_obstructed(node))
    }

    /// Follows the line through the lattice. `None` if it leaves the floor.
    pub fn line(&self, lattice: &Lattice, from: NodeId, to: NodeId) -> Option<Line> {
        let span = lattice[to].cell - lattice[from].cell;
        let (size, mut done) = (span.abs(), IVec2::ZERO);
        let sides = [if span.x > 0 { 0 } else { 2 }, if span.y > 0 { 1 } else { 3 }];
        let (mut at, mut line) = (from, Line::default());
        while done != size {
            let axis = usize::from((2 * done.x + 1) * size.y > (2 * done.y + 1) * size.x || done.x == size.x);
            at = lattice[at].beside[sides[axis]]?;
            done += AXES[axis];
            line.tight_nodes += usize::from(self.is_tight(at) && at != to);
            line.low_nodes += usize::from(lattice[at].spot.is_low);
        }
        (at == to).then_some(line)
    }
}

fn is_obstructed(ground_probe: &GroundProbe, spot: &Spot, needs: &StateAssignment) -> bool {
    let world = ground_probe.world;
    needs.entries().iter().any(|&(dynamic, allowed)| {
        let is_struck =
            || world.meets_dynamic(dynamic, !allowed, ground_probe.hull(spot), spot.position, Vec3::ZERO);
        world.states(dynamic) & !allowed != 0 || (world.dynamic(dynamic).only_obstructs && is_struck())
    })
}

fn is_tight(ground_probe: &GroundProbe, lattice: &Lattice, node: &Node) -> bool {
    let (world, spot) = (ground_probe.world, &node.spot);
    let is_as_good = |other: NodeId| {
        let other = &lattice[other].spot;
        (spot.is_low || !other.is_low) && (spot.medium != Medium::Ground || other.medium == Medium::Ground)
    };
    !node.beside.iter().all(|side| side.is_some_and(is_as_good))
        || world.ladder_line_near(spot.position).is_some()
        || ground_probe.hurts(spot)
}
