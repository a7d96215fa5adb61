//! Proves that a puzzle has a trap however some of its doors are wired.
//!
//! The puzzle here has those doors always open, so each of its dead ends is one under any wiring. A state is exposed if
//! steps that pass none of the doors lead from it to such a dead end. If every plan goes through an exposed state, every
//! solvable wiring has a trap.

use super::budget::{Budget, Limit};
use super::graph::PlacementTransition;
use super::space::SearchSpace;
use super::state_packer::node_of;
use super::state_registry::{ROOT, StateId, StateRegistry};

/// A shortest path to a dead end, if traps cannot be avoided. `is_doorless` is by operator.
pub fn find(
    space: &mut SearchSpace,
    is_doorless: &[bool],
    budget: &Budget,
) -> Result<Option<Vec<PlacementTransition>>, Limit> {
    let (packer, mut state) = space.initial_state();
    let (mut registry, mut next) = (StateRegistry::new(&state), state.clone());
    // For each state, those that lead to it, and whether that step passes no door.
    let mut predecessors: Vec<Vec<(StateId, bool)>> = vec![Vec::new()];
    let (mut goals, mut id) = (Vec::new(), ROOT);
    while (id as usize) < registry.len() {
        budget.check(registry.len(), 4 * registry.bytes() + space.graph.bytes())?;
        state.copy_from_slice(registry.state(id));
        if packer.is_goal(&space.graph, &state) {
            goals.push(id);
        } else {
            space.expand(node_of(&state));
            for &transition in space.graph.transitions(node_of(&state)) {
                if packer.try_apply(&state, transition, &mut next) {
                    let (child, _) = registry.insert(&next, registry.child_info(id, transition.operator));
                    predecessors.resize(registry.len(), Vec::new());
                    predecessors[child as usize].push((id, is_doorless[transition.operator as usize]));
                }
            }
        }
        id += 1;
    }
    let leading_to = |mut open: Vec<StateId>, takes: &dyn Fn(StateId, bool) -> bool| {
        let mut is_found = vec![false; predecessors.len()];
        while let Some(id) = open.pop() {
            if !std::mem::replace(&mut is_found[id as usize], true) {
                let steps =
                    predecessors[id as usize].iter().filter(|(from, is_doorless)| takes(*from, *is_doorless));
                open.extend(steps.map(|(from, _)| *from));
            }
        }
        is_found
    };
    let is_solvable = leading_to(goals.clone(), &|_, _| true);
    let dead_ends = Vec::from_iter((0..id).filter(|id| !is_solvable[*id as usize]));
    let Some(&nearest) = dead_ends.first() else { return Ok(None) };
    let is_exposed = leading_to(dead_ends, &|_, is_doorless| is_doorless);
    let is_avoidable = leading_to(goals, &|from, _| !is_exposed[from as usize])[ROOT as usize];
    Ok((!is_avoidable).then(|| registry.path_to(nearest)))
}
