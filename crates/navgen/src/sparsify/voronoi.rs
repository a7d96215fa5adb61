//! Each waypoint's share of the lattice, with a comfortable way home from every node of it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::builder::PointId;
use super::clearance::Clearance;
use crate::survey::{Lattice, NodeId, SPACING, Survey};

/// More than any way home costs, so that a territory ends at a door.
const DYNAMIC_TOLL: u32 = 500;

#[derive(Clone, Copy)]
struct Claim {
    owner: PointId,
    /// The next node on the way to the owner; itself at the end.
    homewards: NodeId,
    cost: u32,
}

pub struct Territories {
    claims: Vec<Option<Claim>>,
}

/// Two waypoints whose territories touch, and the best way from the first to the second.
pub struct Border {
    pub ends: [PointId; 2],
    pub path: Vec<NodeId>,
}

impl Territories {
    /// `sites` has each waypoint with its node.
    pub fn new(survey: &Survey, clearance: &Clearance, sites: &[(PointId, NodeId)]) -> Self {
        let Survey { lattice, zones, .. } = survey;
        let mut claims: Vec<Option<Claim>> = vec![None; lattice.nodes.len()];
        let tolls = Vec::from_iter(lattice.ids().map(|node| toll(lattice, clearance, node)));
        // By cost. Every step costs something, so a list is complete when its turn comes.
        let mut open = BTreeMap::<u32, Vec<NodeId>>::new();
        for &(owner, node) in sites {
            claims[node.index()].get_or_insert(Claim { owner, homewards: node, cost: 0 });
            open.entry(0).or_default().push(node);
        }
        while let Some((cost, mut nodes)) = open.pop_first() {
            nodes.sort();
            for node in nodes {
                let Some(claim) = claims[node.index()].filter(|claim| claim.cost == cost) else { continue };
                lattice[node].neighbours().for_each(|next| {
                    let dynamic_toll = if zones.are_alike(node, next) { 0 } else { DYNAMIC_TOLL };
                    let cost = cost + u32::from(tolls[next.index()]) + dynamic_toll;
                    if claims[next.index()].is_none_or(|known| cost < known.cost) {
                        claims[next.index()] = Some(Claim { homewards: node, cost, ..claim });
                        open.entry(cost).or_default().push(next);
                    }
                });
            }
        }
        Self { claims }
    }

    pub fn owner(&self, node: NodeId) -> Option<PointId> {
        self.claims[node.index()].map(|claim| claim.owner)
    }

    /// From the node to its owner's node, both included.
    pub fn way_home(&self, node: NodeId) -> Vec<NodeId> {
        let next =
            |at: &NodeId| self.claims[at.index()].map(|claim| claim.homewards).filter(|next| next != at);
        std::iter::successors(Some(node), next).collect()
    }

    /// Shortest first.
    pub fn borders(&self, lattice: &Lattice, sites: &[(PointId, NodeId)]) -> Vec<Border> {
        let mut crossings: FxHashMap<[PointId; 2], (u32, NodeId, NodeId)> = FxHashMap::default();
        let mut note = |ends: [PointId; 2], crossing| {
            crossings.entry(ends).and_modify(|best| *best = (*best).min(crossing)).or_insert(crossing);
        };
        for (here, near) in lattice.ids().filter_map(|id| Some((id, self.claims[id.index()]?))) {
            for there in lattice[here].neighbours() {
                if let Some(far) = self.claims[there.index()].filter(|far| near.owner < far.owner) {
                    note([near.owner, far.owner], (near.cost + far.cost, here, there));
                }
            }
        }
        // A waypoint that shares its node with another owns nothing, but must be joined all the same.
        for &(point, node) in sites {
            if let Some(owner) = self.owner(node).filter(|owner| *owner != point) {
                note([point, owner], (0, node, node));
            }
        }
        let mut crossings: Vec<_> = crossings.into_iter().map(|(ends, crossing)| (crossing, ends)).collect();
        crossings.sort_unstable();
        let border = |((_, here, there), ends)| Border {
            ends,
            path: self.way_home(here).into_iter().rev().chain(self.way_home(there)).collect(),
        };
        crossings.into_iter().map(border).collect()
    }
}

/// What entering a node costs: more near walls and edges, and more again where one must crouch.
fn toll(lattice: &Lattice, clearance: &Clearance, node: NodeId) -> u8 {
    let room = match clearance.at(node) {
        0.0 => 10,
        room if room < 2.0 * SPACING => 5,
        _ => 4,
    };
    room + 6 * u8::from(!clearance.is_firm(node)) + 8 * u8::from(lattice[node].spot.is_low)
}
