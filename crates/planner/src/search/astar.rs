//! A* with reopening. It is restarted with a larger pattern database whenever it exceeds a round's limit on
//! states.

use super::budget::{Budget, Limit, WORK_PER_TRANSITION};
use super::graph::PlacementTransition;
use super::heuristic::AdmissibleHeuristic;
use super::pattern_database::BITSETS_PER_DATABASE;
use super::space::SearchSpace;
use super::state_bitset::{BLOCK_BITS, Pattern};
use super::state_packer::{StatePacker, node_of};
use super::state_registry::{ROOT, StateId, StateRegistry};
use crate::model::VariableId;

struct RoundLimits {
    abstraction_nodes: usize,
    database_entries: usize,
    states: usize,
}

/// A round's pattern database takes about as long to build as its search takes.
const ROUNDS: [RoundLimits; 3] = [
    RoundLimits { abstraction_nodes: 1 << 13, database_entries: 1 << 22, states: 100_000 },
    RoundLimits { abstraction_nodes: 1 << 16, database_entries: 1 << 26, states: 2_000_000 },
    RoundLimits { abstraction_nodes: 1 << 20, database_entries: 1 << 30, states: usize::MAX },
];

impl RoundLimits {
    /// Builds the round's pattern database, if its abstraction is small enough, and returns its pattern.
    fn prepare(
        &self,
        space: &SearchSpace,
        (packer, initial): &(StatePacker, Vec<u64>),
        heuristic: &mut AdmissibleHeuristic,
        variable_order: &[VariableId],
        budget: &Budget,
    ) -> Result<Option<Pattern>, Limit> {
        let Some(abstraction) = heuristic.abstraction_within(space, self.abstraction_nodes, budget)? else {
            return Ok(None);
        };
        let entries = self.database_entries.min(budget.bytes / 2 / BITSETS_PER_DATABASE * 8);
        let bits = (entries / abstraction.graph.len()).max(1).ilog2() as usize;
        let pattern = Pattern::new(&space.successors, variable_order, bits.max(BLOCK_BITS));
        heuristic.build_database(space.puzzle(), &pattern, pattern.rank(packer, initial), budget)?;
        Ok(Some(pattern))
    }
}

/// Runs a search with the heuristic of each round in turn, until it stays within the round's limit on states.
pub fn in_rounds<T>(
    space: &mut SearchSpace,
    heuristic: &mut AdmissibleHeuristic,
    variable_order: &[VariableId],
    budget: &Budget,
    mut search: impl FnMut(
        &mut SearchSpace,
        &mut AdmissibleHeuristic,
        &(StatePacker, Vec<u64>),
        Option<&Pattern>,
        &Budget,
    ) -> Result<T, Limit>,
) -> Result<T, Limit> {
    let start = space.initial_state();
    for round in &ROUNDS {
        let pattern = round.prepare(space, &start, heuristic, variable_order, budget)?;
        let is_last =
            pattern.as_ref().is_some_and(|pattern| !pattern.is_truncated) || budget.states <= round.states;
        let round_budget =
            Budget { states: if is_last { budget.states } else { round.states }, ..budget.clone() };
        match search(space, heuristic, &start, pattern.as_ref(), &round_budget) {
            Err(Limit::States) if !is_last => {}
            outcome => return outcome,
        }
    }
    Err(Limit::States)
}

/// Finds a shortest path to the goal. Variables enter the pattern in `variable_order` for as long as there is
/// room.
pub fn search(
    space: &mut SearchSpace,
    heuristic: &mut AdmissibleHeuristic,
    variable_order: &[VariableId],
    budget: &Budget,
) -> Result<Option<Vec<PlacementTransition>>, Limit> {
    in_rounds(
        space,
        heuristic,
        variable_order,
        budget,
        |space, heuristic, (packer, initial), pattern, budget| {
            astar(space, heuristic, packer, pattern, initial, budget)
        },
    )
}

pub fn search_without_pdb(
    space: &mut SearchSpace,
    heuristic: &mut AdmissibleHeuristic,
    budget: &Budget,
) -> Result<Option<Vec<PlacementTransition>>, Limit> {
    let (packer, initial) = space.initial_state();
    astar(space, heuristic, &packer, None, &initial, budget)
}

fn astar(
    space: &mut SearchSpace,
    heuristic: &mut AdmissibleHeuristic,
    packer: &StatePacker,
    pattern: Option<&Pattern>,
    initial: &[u64],
    budget: &Budget,
) -> Result<Option<Vec<PlacementTransition>>, Limit> {
    heuristic.cover_new_nodes(space);
    let Some(initial_h) = heuristic.evaluate(packer, pattern, initial) else { return Ok(None) };
    let mut registry = StateRegistry::new(initial);
    let (mut state, mut next) = (initial.to_vec(), initial.to_vec());
    // A bucket queue of states with their g-values, indexed by f minus the initial f. Ties go to the newest.
    let mut open: Vec<Vec<(StateId, u32)>> = vec![vec![(ROOT, 0)]];
    let mut current_bucket = 0;
    let mut expansions = 0usize;
    while current_bucket < open.len() {
        let Some((id, g)) = open[current_bucket].pop() else {
            open[current_bucket] = Vec::new();
            current_bucket += 1;
            continue;
        };
        let is_stale = g > registry.infos[id as usize].g;
        if is_stale {
            continue;
        }
        state.copy_from_slice(registry.state(id));
        if packer.is_goal(&space.graph, &state) {
            return Ok(Some(registry.path_to(id)));
        }
        if expansions.is_multiple_of(256) {
            budget.check(registry.len(), registry.bytes() + space.graph.bytes() + heuristic.bytes())?;
        }
        expansions += 1;
        space.expand(node_of(&state));
        heuristic.cover_new_nodes(space);
        let transitions = space.graph.transitions(node_of(&state));
        budget.spend(transitions.len() * WORK_PER_TRANSITION);
        for &transition in transitions {
            if !packer.try_apply(&state, transition, &mut next) {
                continue;
            }
            let Some(h) = heuristic.evaluate(packer, pattern, &next) else { continue };
            let info = registry.child_info(id, transition.operator);
            let (child, is_new) = registry.insert(&next, info);
            if is_new || info.g < registry.infos[child as usize].g {
                registry.infos[child as usize] = info;
                // Pathmax: the heuristic need not be consistent, and f must not fall.
                let bucket = current_bucket.max((info.g + h).saturating_sub(initial_h) as usize);
                open.resize_with(open.len().max(bucket + 1), Vec::new);
                open[bucket].push((child, info.g));
            }
        }
    }
    Ok(None)
}
