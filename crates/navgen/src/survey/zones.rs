//! What each node needs of the gates, and the stretches of floor that need the same.

use std::collections::VecDeque;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use waysmith_physics::{StateAssignment, World};
use waysmith_sim::dynamic_states;

use super::lattice::{Lattice, NodeId};

#[derive(Default)]
pub struct Zones {
    /// The different needs; the first is none.
    needs: Vec<StateAssignment>,
    /// For each node an index into those, or nothing in a world without gates.
    need_of: Vec<u32>,
    zone_of: Vec<u32>,
    sizes: Vec<u32>,
}

impl Zones {
    pub fn new(world: &World, lattice: &Lattice) -> Self {
        let mut zones = Self {
            needs: vec![StateAssignment::EMPTY],
            need_of: vec![0; lattice.nodes.len()],
            ..Self::default()
        };
        let nodes = lattice.nodes.par_iter().enumerate().with_min_len(512).filter(|_| world.has_dynamics());
        let needy: Vec<(usize, StateAssignment)> = nodes
            .map(|(index, node)| (index, dynamic_states::required_at(world, &node.spot)))
            .filter(|(_, needs)| !needs.is_empty())
            .collect();
        let mut indices = FxHashMap::default();
        for (node, needs) in needy {
            zones.need_of[node] = *indices.entry(needs).or_insert_with(|| {
                zones.needs.push(needs);
                zones.needs.len() as u32 - 1
            });
        }

        zones.zone_of = vec![u32::MAX; lattice.nodes.len()];
        let mut open = VecDeque::new();
        for seed in lattice.ids() {
            if zones.zone_of[seed.index()] != u32::MAX {
                continue;
            }
            let (zone, mut size) = (zones.sizes.len() as u32, 0);
            zones.zone_of[seed.index()] = zone;
            open.push_back(seed);
            // Breadth first is about the order in which the nodes lie in memory.
            while let Some(node) = open.pop_front() {
                size += 1;
                lattice[node].neighbours().for_each(|next| {
                    if zones.zone_of[next.index()] == u32::MAX && zones.are_alike(node, next) {
                        zones.zone_of[next.index()] = zone;
                        open.push_back(next);
                    }
                });
            }
            zones.sizes.push(size);
        }
        zones
    }

    pub fn needs(&self, node: NodeId) -> &StateAssignment {
        &self.needs[self.need_of[node.index()] as usize]
    }

    /// Whether a player can always be at the node.
    pub fn is_free(&self, node: NodeId) -> bool {
        self.need_of[node.index()] == 0
    }

    /// Whether two nodes need the same.
    pub fn are_alike(&self, a: NodeId, b: NodeId) -> bool {
        self.need_of[a.index()] == self.need_of[b.index()]
    }

    /// A number shared by the nodes that can be walked between without any change in needs.
    pub fn zone(&self, node: NodeId) -> u32 {
        self.zone_of[node.index()]
    }

    /// How many nodes its zone has.
    pub fn size(&self, node: NodeId) -> u32 {
        self.sizes[self.zone(node) as usize]
    }
}
