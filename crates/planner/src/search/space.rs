//! What all searches of one puzzle share.

use super::graph::{PlacementGraph, PlacementId, PlacementTransition};
use super::state_packer::StatePacker;
use super::symmetry::SymmetryReduction;
use crate::model::Puzzle;
use crate::step::Step;
use crate::successors::SuccessorGenerator;

pub struct SearchSpace {
    pub successors: SuccessorGenerator,
    pub symmetry: SymmetryReduction,
    pub graph: PlacementGraph,
}

impl SearchSpace {
    pub fn new(puzzle: &Puzzle) -> Self {
        Self {
            successors: SuccessorGenerator::new(puzzle.clone()),
            symmetry: SymmetryReduction::new(puzzle),
            graph: PlacementGraph::default(),
        }
    }

    pub fn puzzle(&self) -> &Puzzle {
        &self.successors.puzzle
    }

    /// The packer for the current wiring, and the packed initial state.
    pub fn initial_state(&mut self) -> (StatePacker, Vec<u64>) {
        let mut placement = self.successors.initial_placement();
        self.symmetry.canonicalise(&mut placement);
        let node = self.graph.insert(&self.successors, &placement);
        let packer = StatePacker::new(&self.successors);
        let state = packer.pack(node, self.puzzle().variables.iter().map(|variable| variable.start));
        (packer, state)
    }

    pub fn expand(&mut self, node: PlacementId) {
        self.graph.expand(&self.successors, &self.symmetry, node);
    }

    /// Turns a path from the initial state into a plan. The graph does not tell interchangeable players and
    /// boxes apart, so the path is replayed on a placement that does.
    pub fn plan_of(&self, path: &[PlacementTransition]) -> Vec<Step> {
        let Self { successors, symmetry, graph } = self;
        let mut placement = successors.initial_placement();
        let mut plan = Vec::with_capacity(path.len());
        for transition in path {
            let mut matching = None;
            successors.for_each_step(&placement, |step| {
                if matching.is_none() && successors.operator_id(step.action) == transition.operator {
                    let mut next = placement.clone();
                    successors.apply(&mut next, step);
                    symmetry.canonicalise(&mut next);
                    if next == *graph.placement(transition.node) {
                        matching = Some(step);
                    }
                }
            });
            let step = matching.expect("each transition of the graph was made from a step");
            successors.apply(&mut placement, step);
            plan.push(step);
        }
        plan
    }
}
