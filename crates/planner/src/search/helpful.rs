//! Greedy search over FF's helpful actions: the steps that make true what the relaxed plan needs.
//!
//! It never presses a button that the relaxed plan has no use for, so it crosses plateaus whose states the complete
//! [`greedy`](super::greedy) search would have to enumerate. It can miss a plan.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::budget::{Budget, Limit, WORK_PER_TRANSITION};
use super::graph::PlacementTransition;
use super::relaxation::DeleteRelaxation;
use super::space::SearchSpace;
use super::state_packer::node_of;
use super::state_registry::{ROOT, StateRegistry};

/// Where the search succeeds at all, it is done long before it has this many states.
const MAX_STATES: usize = 100_000;

pub fn search(
    space: &mut SearchSpace,
    relaxation: &mut DeleteRelaxation,
    budget: &Budget,
) -> Result<Option<Vec<PlacementTransition>>, Limit> {
    let (packer, mut state) = space.initial_state();
    let (mut registry, mut next) = (StateRegistry::new(&state), state.clone());
    // States wait with their parent's heuristic value, and the newest goes first.
    let mut open = BinaryHeap::from([(Reverse(0), ROOT)]);
    while let Some((_, id)) = open.pop()
        && registry.len() < MAX_STATES
    {
        budget.check(registry.len(), registry.bytes() + space.graph.bytes())?;
        state.copy_from_slice(registry.state(id));
        if packer.is_goal(&space.graph, &state) {
            return Ok(Some(registry.path_to(id)));
        }
        space.expand(node_of(&state));
        let transitions = space.graph.transitions(node_of(&state));
        budget.spend(relaxation.work_per_evaluation() + transitions.len() * WORK_PER_TRANSITION);
        let placement = space.graph.placement(node_of(&state));
        let Some(h) = relaxation.ff_heuristic(placement, &packer.values(&state)) else { continue };
        let needed = relaxation.needed_propositions();
        for &transition in transitions {
            if !packer.try_apply(&state, transition, &mut next) {
                continue;
            }
            let after =
                relaxation.true_propositions(space.graph.placement(node_of(&next)), &packer.values(&next));
            if after.into_iter().any(|proposition| needed[proposition])
                && let (child, true) = registry.insert(&next, registry.child_info(id, transition.operator))
            {
                open.push((Reverse(h), child));
            }
        }
    }
    Ok(None)
}
