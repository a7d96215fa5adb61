//! Eager greedy best-first search with the FF heuristic.
//!
//! It alternates between two open lists: one of all states, and one of novel states, which make a proposition
//! true that no earlier state with the same heuristic value did. The second gets the search off plateaus, as
//! preferred operators do in other planners. Only dead ends are pruned, so the search is complete.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::budget::{Budget, Limit, WORK_PER_TRANSITION};
use super::graph::PlacementTransition;
use super::relaxation::DeleteRelaxation;
use super::space::SearchSpace;
use super::state_packer::{StatePacker, node_of};
use super::state_registry::{ROOT, StateRegistry};

/// Finds a path from `start` to the goal, or to a state that is known to be solvable.
pub fn search(
    space: &mut SearchSpace,
    packer: &StatePacker,
    relaxation: &mut DeleteRelaxation,
    start: &[u64],
    is_known_solvable: impl Fn(&[u64]) -> bool,
    budget: &Budget,
) -> Result<Option<Vec<PlacementTransition>>, Limit> {
    if packer.is_goal(&space.graph, start) {
        return Ok(Some(Vec::new()));
    }
    let mut registry = StateRegistry::new(start);
    let (mut state, mut next) = (start.to_vec(), start.to_vec());
    let mut open = BinaryHeap::from([Reverse((0, ROOT))]);
    let mut open_novel = BinaryHeap::new();
    // For each heuristic value, the propositions that have been true in some state with that value.
    let mut seen_propositions = FxHashMap::<u32, FixedBitSet>::default();
    let (mut is_closed, mut new_states) = (Vec::new(), Vec::new());
    for turn in 0usize.. {
        let novel = if turn % 2 == 1 { open_novel.pop() } else { None };
        let Some(Reverse((_, id))) = novel.or_else(|| open.pop()) else { break };
        is_closed.resize(registry.len(), false);
        if std::mem::replace(&mut is_closed[id as usize], true) {
            continue;
        }
        budget.check(registry.len(), registry.bytes() + space.graph.bytes())?;
        state.copy_from_slice(registry.state(id));
        space.expand(node_of(&state));
        let transitions = space.graph.transitions(node_of(&state));
        budget.spend(transitions.len() * WORK_PER_TRANSITION);
        for &transition in transitions {
            if packer.try_apply(&state, transition, &mut next)
                && let (child, true) = registry.insert(&next, registry.child_info(id, transition.operator))
            {
                if packer.is_goal(&space.graph, &next) || is_known_solvable(&next) {
                    return Ok(Some(registry.path_to(child)));
                }
                new_states.push(child);
            }
        }
        budget.spend(new_states.len() * relaxation.work_per_evaluation());
        for child in new_states.drain(..) {
            let placement = space.graph.placement(node_of(registry.state(child)));
            let values = packer.values(registry.state(child));
            let Some(h) = relaxation.ff_heuristic(placement, &values) else { continue };
            let seen = seen_propositions
                .entry(h)
                .or_insert_with(|| FixedBitSet::with_capacity(relaxation.proposition_count()));
            let mut is_novel = false;
            for proposition in relaxation.true_propositions(placement, &values) {
                is_novel |= !seen.put(proposition);
            }
            open.push(Reverse((h, child)));
            if is_novel {
                open_novel.push(Reverse((h, child)));
            }
        }
    }
    Ok(None)
}
