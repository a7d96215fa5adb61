//! Zones. A node *needs* the states of dynamic entities in which a player can be there, such as an open door
//! or a raised lift. A zone is a connected component of nodes with equal needs.

use std::collections::VecDeque;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use waysmith_physics::{StateAssignment, World};
use waysmith_sim::dynamic_states;

use super::lattice::{Lattice, NodeId};

#[derive(Default)]
pub struct Zones {
    /// Each distinct assignment once. The first is the empty one.
    assignments: Vec<StateAssignment>,
    /// For each node, an index into `assignments`.
    assignment_of: Vec<u32>,
    /// For each node, its zone.
    zone_of: Vec<u32>,
    /// For each zone, how many nodes it has.
    sizes: Vec<u32>,
}

impl Zones {
    pub fn new(world: &World, lattice: &Lattice) -> Self {
        let mut zones = Self {
            assignments: vec![StateAssignment::EMPTY],
            assignment_of: vec![0; lattice.nodes.len()],
            ..Self::default()
        };
        if world.has_dynamics() {
            zones.find_needs(world, lattice);
        }
        zones.label_components(lattice);
        zones
    }

    fn find_needs(&mut self, world: &World, lattice: &Lattice) {
        let conditional: Vec<(usize, StateAssignment)> = lattice
            .nodes
            .par_iter()
            .enumerate()
            .with_min_len(512)
            .map(|(index, node)| (index, dynamic_states::required_at(world, &node.spot)))
            .filter(|(_, needs)| !needs.is_empty())
            .collect();
        let mut indices = FxHashMap::default();
        for (node, needs) in conditional {
            self.assignment_of[node] = *indices.entry(needs).or_insert_with(|| {
                self.assignments.push(needs);
                self.assignments.len() as u32 - 1
            });
        }
    }

    fn label_components(&mut self, lattice: &Lattice) {
        const UNLABELLED: u32 = u32::MAX;
        self.zone_of = vec![UNLABELLED; lattice.nodes.len()];
        let mut open = VecDeque::new();
        for seed in lattice.ids() {
            if self.zone_of[seed.index()] != UNLABELLED {
                continue;
            }
            let zone = self.sizes.len() as u32;
            let mut size = 0;
            self.zone_of[seed.index()] = zone;
            open.push_back(seed);
            // Breadth first is about the order in which the nodes lie in memory.
            while let Some(node) = open.pop_front() {
                size += 1;
                for next in lattice[node].neighbours() {
                    if self.zone_of[next.index()] == UNLABELLED && self.have_same_needs(node, next) {
                        self.zone_of[next.index()] = zone;
                        open.push_back(next);
                    }
                }
            }
            self.sizes.push(size);
        }
    }

    pub fn needs(&self, node: NodeId) -> &StateAssignment {
        &self.assignments[self.assignment_of[node.index()] as usize]
    }

    /// Whether a player can be at the node whatever the states are.
    pub fn is_unconditional(&self, node: NodeId) -> bool {
        self.assignment_of[node.index()] == 0
    }

    pub fn have_same_needs(&self, a: NodeId, b: NodeId) -> bool {
        self.assignment_of[a.index()] == self.assignment_of[b.index()]
    }

    pub fn zone(&self, node: NodeId) -> u32 {
        self.zone_of[node.index()]
    }

    /// How many nodes are in the same zone as this one.
    pub fn zone_size(&self, node: NodeId) -> u32 {
        self.sizes[self.zone(node) as usize]
    }
}
