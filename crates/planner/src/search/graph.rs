//! The graph of placements: the state space projected onto everything but the variables. It is expanded
//! lazily.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::budget::{Budget, Limit, WORK_PER_TRANSITION};
use super::symmetry::SymmetryReduction;
use crate::placement::PuzzlePlacement;
use crate::successors::{OperatorId, SuccessorGenerator};

/// A node of a [`PlacementGraph`]. Nodes are numbered from 0 in the order in which they are found.
pub type PlacementId = u32;

/// An edge: the node that it leads to, and the operator that must be applicable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlacementTransition {
    pub node: PlacementId,
    pub operator: OperatorId,
}

#[derive(Default)]
pub struct PlacementGraph {
    placements: IndexSet<PuzzlePlacement, FxBuildHasher>,
    /// For each node that has been expanded, its range of `transitions`.
    ranges: Vec<Option<Range<u32>>>,
    is_goal: Vec<bool>,
    transitions: Vec<PlacementTransition>,
    scratch: PuzzlePlacement,
}

impl PlacementGraph {
    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    /// An estimate of the memory in use.
    pub fn bytes(&self) -> usize {
        const BYTES_PER_NODE: usize = 200;
        let on_heap = self.placements.first().map_or(0, |PuzzlePlacement { players, boxes, weapons }| {
            size_of_val(players.as_slice()) + size_of_val(boxes.as_slice()) + weapons.len()
        });
        self.len() * (BYTES_PER_NODE + on_heap)
            + self.transitions.capacity() * size_of::<PlacementTransition>()
    }

    pub fn placement(&self, node: PlacementId) -> &PuzzlePlacement {
        &self.placements[node as usize]
    }

    pub fn find(&self, placement: &PuzzlePlacement) -> Option<PlacementId> {
        self.placements.get_index_of(placement).map(|node| node as PlacementId)
    }

    /// Whether the goal's formula holds in a node.
    pub fn is_goal(&self, node: PlacementId) -> bool {
        self.is_goal[node as usize]
    }

    /// Finds or adds the node of a placement, which must be in canonical form.
    pub fn insert(&mut self, successors: &SuccessorGenerator, placement: &PuzzlePlacement) -> PlacementId {
        if let Some(node) = self.find(placement) {
            return node;
        }
        self.is_goal.push(successors.is_goal(placement));
        self.ranges.push(None);
        self.placements.insert_full(placement.clone()).0 as PlacementId
    }

    /// The edges that leave a node. There are none until it has been expanded.
    pub fn transitions(&self, node: PlacementId) -> &[PlacementTransition] {
        match &self.ranges[node as usize] {
            Some(range) => &self.transitions[range.start as usize..range.end as usize],
            None => &[],
        }
    }

    /// Expands every node. Gives up and returns false beyond `max_nodes` nodes, or half of the budget's
    /// memory.
    pub fn expand_all(
        &mut self,
        max_nodes: usize,
        budget: &Budget,
        mut expand: impl FnMut(&mut Self, PlacementId),
    ) -> Result<bool, Limit> {
        let mut node = 0;
        while node < self.len() && self.len() <= max_nodes && self.bytes() <= budget.bytes / 2 {
            if node.is_multiple_of(256) {
                budget.check_time_and_work()?;
            }
            expand(self, node as PlacementId);
            budget.spend(self.transitions(node as PlacementId).len() * 2 * WORK_PER_TRANSITION);
            node += 1;
        }
        Ok(node == self.len() && node <= max_nodes)
    }

    /// Generates the edges of a node, unless that has been done.
    pub fn expand(
        &mut self,
        successors: &SuccessorGenerator,
        symmetry: &SymmetryReduction,
        node: PlacementId,
    ) {
        self.expand_with(successors, node, |placement, next, add_transition| {
            successors.for_each_step(placement, |step| {
                if symmetry.is_relevant(step.action) {
                    next.clone_from(placement);
                    successors.apply(next, step);
                    symmetry.canonicalise(next);
                    add_transition(successors.operator_id(step.action), next);
                }
            });
        });
    }

    /// Expands a node with other edges than the puzzle's own. `generate` gets the node's placement, a scratch
    /// placement, and a function to call with each operator and the placement that it leads to.
    pub fn expand_with(
        &mut self,
        successors: &SuccessorGenerator,
        node: PlacementId,
        generate: impl FnOnce(
            &PuzzlePlacement,
            &mut PuzzlePlacement,
            &mut dyn FnMut(OperatorId, &PuzzlePlacement),
        ),
    ) {
        if self.ranges[node as usize].is_some() {
            return;
        }
        let placement = self.placement(node).clone();
        let first = self.transitions.len();
        let mut scratch = std::mem::take(&mut self.scratch);
        generate(&placement, &mut scratch, &mut |operator, next| {
            let target = if *next == placement { node } else { self.insert(successors, next) };
            let transition = PlacementTransition { node: target, operator };
            if !self.transitions[first..].contains(&transition) {
                self.transitions.push(transition);
            }
        });
        self.ranges[node as usize] = Some(first as u32..self.transitions.len() as u32);
        self.scratch = scratch;
    }
}
