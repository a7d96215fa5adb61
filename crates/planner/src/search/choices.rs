//! Which of the steps on offer along a shortest plan are on no shortest plan.
//!
//! A depth-first search from each asks whether the goal is still as near as it was, and remembers its answers. So all of
//! them together visit no more states than A* would with the worst luck.

use super::budget::{Budget, Limit};
use super::graph::PlacementTransition;
use super::heuristic::AdmissibleHeuristic;
use super::space::SearchSpace;
use super::state_bitset::Pattern;
use super::state_packer::{StatePacker, node_of};
use super::state_registry::{SearchNodeInfo, StateRegistry};
use crate::state::PuzzleState;
use crate::step::Step;

/// Counts of steps other than walks, summed over the states of a plan.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Choices {
    pub on_offer: usize,
    /// Those that make the plan longer, or lose the goal.
    pub wrong: usize,
}

pub struct ChoiceSearch<'a> {
    pub space: &'a mut SearchSpace,
    pub heuristic: &'a mut AdmissibleHeuristic,
    pub packer: &'a StatePacker,
    pub pattern: Option<&'a Pattern>,
    pub budget: &'a Budget,
}

/// For each state, the fewest and the most steps that it may be from the goal.
struct KnownDistances {
    registry: StateRegistry,
    bounds: Vec<[u32; 2]>,
}

impl ChoiceSearch<'_> {
    pub fn run(mut self, initial: &[u64], plan: &[Step]) -> Result<Choices, Limit> {
        let mut known = KnownDistances { registry: StateRegistry::new(initial), bounds: Vec::new() };
        let (mut state, mut choices) = (PuzzleState::new(self.space.puzzle()), Choices::default());
        for (taken, step) in plan.iter().enumerate() {
            for other in state.applicable_steps() {
                if !state.puzzle().is_walk(other.action) {
                    let (mut placement, values) = state.successor(other);
                    self.space.symmetry.canonicalise(&mut placement);
                    let node = self.space.graph.insert(&self.space.successors, &placement);
                    let next = self.packer.pack(node, values.into_iter());
                    choices.on_offer += 1;
                    choices.wrong +=
                        usize::from(!self.is_within(&next, (plan.len() - taken - 1) as u32, &mut known)?);
                }
            }
            state.apply(*step);
        }
        Ok(choices)
    }

    /// Whether the goal is at most so many steps from a state.
    fn is_within(&mut self, state: &[u64], steps: u32, known: &mut KnownDistances) -> Result<bool, Limit> {
        self.heuristic.cover_new_nodes(self.space);
        if self.heuristic.evaluate(self.packer, self.pattern, state).is_none_or(|least| least > steps) {
            return Ok(false);
        }
        let id = known.registry.insert(state, SearchNodeInfo::default()).0 as usize;
        known.bounds.resize(known.registry.len(), [1, u32::MAX]);
        if known.bounds[id][1] <= steps || self.packer.is_goal(&self.space.graph, state) {
            return Ok(true);
        }
        if known.bounds[id][0] > steps {
            return Ok(false);
        }
        self.budget.check(known.registry.len(), known.registry.bytes())?;
        self.space.expand(node_of(state));
        let transitions: Vec<PlacementTransition> = self.space.graph.transitions(node_of(state)).to_vec();
        let mut next = state.to_vec();
        for transition in transitions {
            if self.packer.try_apply(state, transition, &mut next)
                && self.is_within(&next, steps - 1, known)?
            {
                known.bounds[id][1] = steps;
                return Ok(true);
            }
        }
        known.bounds[id][0] = steps + 1;
        Ok(false)
    }
}
