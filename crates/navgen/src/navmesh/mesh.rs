//! The nav mesh under construction, with the patch of each lattice node.

use std::collections::VecDeque;

use glam::{Vec3, Vec3Swizzles};
use waysmith_level::FloorPatch;

use super::cells::FloorCell;
use crate::survey::{Lattice, NodeId, SPACING};

pub struct MeshBuilder<'a> {
    pub lattice: &'a Lattice,
    pub patches: Vec<FloorPatch>,
    /// For each lattice node, the patch that it is on or nearest to.
    node_patches: Vec<Option<u32>>,
}

impl<'a> MeshBuilder<'a> {
    /// `cell_patches` has the patch of each of the `cells`.
    pub fn new(
        lattice: &'a Lattice,
        patches: Vec<FloorPatch>,
        cells: &[FloorCell],
        cell_patches: &[u32],
    ) -> Self {
        let mut mesh = Self { lattice, patches, node_patches: vec![None; lattice.nodes.len()] };
        for (cell, patch) in cells.iter().zip(cell_patches) {
            if let Some(node) = cell.node {
                mesh.node_patches[node.index()] = Some(*patch);
            }
        }
        mesh.assign_remaining_nodes();
        mesh
    }

    pub fn patch_of(&self, node: NodeId) -> Option<u32> {
        self.node_patches[node.index()]
    }

    /// Updates the nodes after patches were removed. `new_ids` has the new index of each old patch.
    pub fn renumber_nodes(&mut self, new_ids: &[Option<u32>]) {
        for patch in &mut self.node_patches {
            *patch = patch.and_then(|old| new_ids[old as usize]);
        }
        self.assign_remaining_nodes();
    }

    /// Gives each node that has no patch the nearest one, by a breadth-first search.
    fn assign_remaining_nodes(&mut self) {
        let lattice = self.lattice;
        let is_on_frontier = |node: &NodeId| {
            self.patch_of(*node).is_none()
                && lattice[*node].neighbours().any(|it| self.patch_of(it).is_some())
        };
        let mut open = VecDeque::from_iter(lattice.ids().filter(is_on_frontier));
        while let Some(node) = open.pop_front() {
            if self.patch_of(node).is_none() {
                self.node_patches[node.index()] = lattice[node].neighbours().find_map(|it| self.patch_of(it));
                open.extend(lattice[node].neighbours().filter(|next| self.patch_of(*next).is_none()));
            }
        }
    }

    /// The last patch that a player is on when walking from a node straight towards `end`. A link starts at a
    /// waypoint, but its connection in the mesh starts at the edge of the floor.
    pub fn last_patch_towards(&self, start: NodeId, end: Vec3) -> Option<u32> {
        let lattice = self.lattice;
        let origin = lattice[start].spot.position.xy();
        let direction = (end.xy() - origin).normalize_or_zero();
        let length = origin.distance(end.xy());
        let along = |node: NodeId| (lattice[node].spot.position.xy() - origin).dot(direction);
        let sideways = |node: NodeId| (lattice[node].spot.position.xy() - origin).perp_dot(direction).abs();
        let step = |node: &NodeId| {
            lattice[*node]
                .neighbours()
                .filter(|next| {
                    along(*next) > along(*node) + 1.0 && along(*next) < length && sideways(*next) <= SPACING
                })
                .min_by_key(|next| sideways(*next).to_bits())
        };
        std::iter::successors(Some(start), step).filter_map(|node| self.patch_of(node)).last()
    }
}
