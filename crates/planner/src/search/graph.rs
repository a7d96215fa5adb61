//! Placements, and the steps between them, whatever the wiring.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::store::Hop;
use super::{Budget, Likeness, Limit, WORK_OF_AN_EDGE};
use crate::rules::{Placement, Rules};

#[derive(Default)]
pub struct Graph {
    placements: IndexSet<Placement, FxBuildHasher>,
    /// For each node, where its edges are once it has been expanded.
    spans: Vec<Option<Range<u32>>>,
    is_goal: Vec<bool>,
    edges: Vec<Hop>,
    scratch: Placement,
}

impl Graph {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn bytes(&self) -> usize {
        const OF_A_NODE: usize = 200;
        let own = self.placements.first().map_or(0, |Placement { players, boxes, weapons }| {
            size_of_val(players.as_slice()) + size_of_val(boxes.as_slice()) + weapons.len()
        });
        self.len() * (OF_A_NODE + own) + self.edges.capacity() * size_of::<Hop>()
    }

    pub fn placement(&self, node: u32) -> &Placement {
        &self.placements[node as usize]
    }

    pub fn find(&self, placement: &Placement) -> Option<u32> {
        self.placements.get_index_of(placement).map(|node| node as u32)
    }

    pub fn is_goal(&self, node: u32) -> bool {
        self.is_goal[node as usize]
    }

    /// The placement must be in its normal form.
    pub fn node(&mut self, rules: &Rules, placement: &Placement) -> u32 {
        self.find(placement).unwrap_or_else(|| {
            self.is_goal.push(rules.is_goal(placement));
            self.spans.push(None);
            self.placements.insert_full(placement.clone()).0 as u32
        })
    }

    /// Those of a node that has been expanded.
    pub fn edges(&self, node: u32) -> &[Hop] {
        self.spans[node as usize]
            .as_ref()
            .map_or(&[], |span| &self.edges[span.start as usize..span.end as usize])
    }

    /// Expands every node, unless there turn out to be more than `most_nodes` or than half the memory holds.
    pub fn complete(
        &mut self,
        most_nodes: usize,
        budget: &Budget,
        mut expand: impl FnMut(&mut Self, u32),
    ) -> Result<bool, Limit> {
        let mut node = 0;
        while node < self.len() && self.len() <= most_nodes && self.bytes() <= budget.bytes / 2 {
            if node.is_multiple_of(256) {
                budget.check_effort()?;
            }
            expand(self, node as u32);
            budget.spend(self.edges(node as u32).len() * 2 * WORK_OF_AN_EDGE);
            node += 1;
        }
        Ok(node == self.len() && node <= most_nodes)
    }

    pub fn expand(&mut self, rules: &Rules, likeness: &Likeness, node: u32) {
        self.expand_with(rules, node, |placement, next, visit| {
            rules.steps(placement, |step| {
                if likeness.may_matter(step.action) {
                    next.clone_from(placement);
                    rules.take(next, step);
                    likeness.normalise(next);
                    visit(rules.gate_of(step.action), next);
                }
            });
        });
    }

    /// `successors` gets a placement and one to work in, and reports each gate with the placement behind it.
    pub fn expand_with(
        &mut self,
        rules: &Rules,
        node: u32,
        successors: impl FnOnce(&Placement, &mut Placement, &mut dyn FnMut(usize, &Placement)),
    ) {
        if self.spans[node as usize].is_some() {
            return;
        }
        let (placement, first) = (self.placement(node).clone(), self.edges.len());
        let mut scratch = std::mem::take(&mut self.scratch);
        successors(&placement, &mut scratch, &mut |gate, next| {
            let hop = Hop {
                node: if *next == placement { node } else { self.node(rules, next) },
                gate: gate as u32,
            };
            if !self.edges[first..].contains(&hop) {
                self.edges.push(hop);
            }
        });
        (self.spans[node as usize], self.scratch) = (Some(first as u32..self.edges.len() as u32), scratch);
    }
}
