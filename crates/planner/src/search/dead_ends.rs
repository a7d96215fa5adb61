//! Dead-end detection. A dead end is a state from which the goal cannot be reached, and a trap is a path into
//! one.
//!
//! Most traps are short, and a breadth-first search that proves each new state solvable finds them at once.
//! If that takes too long and a pattern can hold all variables exactly, two regressions settle all states
//! together.

use super::budget::{Budget, Limit, WORK_PER_TRANSITION};
use super::graph::{PlacementId, PlacementTransition};
use super::greedy;
use super::pattern_database::{BITSETS_PER_DATABASE, PatternDatabase, ReversedGraph};
use super::relaxation::DeleteRelaxation;
use super::space::SearchSpace;
use super::state_bitset::{BLOCK_BITS, BitBlock, EMPTY_BLOCK, FULL_BLOCK, Pattern, difference};
use super::state_packer::{StatePacker, node_of};
use super::state_registry::{ROOT, SearchNodeInfo, StateRegistry};

/// In turn: the states for a breadth-first search, and then the most nodes for a regression, which takes about as long.
const ROUNDS: [(usize, usize); 2] = [(5_000, 1 << 16), (1_000_000, usize::MAX)];
const STATES_NEAR_A_PLAN: usize = 20_000;
const MAX_DATABASE_ENTRIES: usize = 1 << 29;
const MAX_PATTERN_BITS: usize = 20;

/// Finds a shortest trap, and then searches `extra_states` more states for traps that end with other
/// operators.
pub fn find_traps(
    space: &mut SearchSpace,
    extra_states: usize,
    budget: &Budget,
) -> Result<Vec<Vec<PlacementTransition>>, Limit> {
    let (packer, initial) = space.initial_state();
    let entries = MAX_DATABASE_ENTRIES.min(budget.bytes / 3 / BITSETS_PER_DATABASE * 8).max(1);
    let variable_order = Vec::from_iter(0..space.puzzle().variables.len());
    let pattern =
        Pattern::new(&space.successors, &variable_order, (entries.ilog2() as usize).min(MAX_PATTERN_BITS));
    let can_regress = pattern.is_exact && space.puzzle().goal.conditions.is_empty();
    for (states, nodes) in ROUNDS.into_iter().filter(|_| can_regress) {
        let round_budget = Budget { states: states.min(budget.states), ..budget.clone() };
        match breadth_first(space, &packer, &initial, extra_states, &round_budget) {
            Err(Limit::States) if budget.states > states => {}
            outcome => return outcome,
        }
        let SearchSpace { successors, symmetry, graph } = space;
        let max_nodes = nodes.min(entries / (pattern.blocks() << BLOCK_BITS));
        if graph.expand_all(max_nodes, budget, |graph, node| graph.expand(successors, symmetry, node))? {
            return by_regression(space, &packer, &pattern, initial, budget).map(Vec::from_iter);
        }
    }
    breadth_first(space, &packer, &initial, extra_states, budget)
}

/// Searches outwards from the states of a plan for a step that cannot be undone at once, and that leads to a
/// dead end of the delete relaxation. A negative answer proves nothing.
pub fn has_dead_end_near(space: &mut SearchSpace, plan: &[PlacementTransition]) -> bool {
    let mut relaxation = DeleteRelaxation::new(space);
    let (packer, mut state) = space.initial_state();
    let mut registry = StateRegistry::new(&state);
    let (mut next, mut after_next) = (state.clone(), state.clone());
    for &transition in plan {
        packer.try_apply(&state, transition, &mut next);
        registry.insert(&next, SearchNodeInfo::default());
        state.clone_from(&next);
    }
    let mut id = ROOT;
    while (id as usize) < registry.len() && registry.len() < STATES_NEAR_A_PLAN {
        state.copy_from_slice(registry.state(id));
        id += 1;
        for transition in playable_transitions(space, &packer, &state) {
            if !packer.try_apply(&state, transition, &mut next)
                || !registry.insert(&next, SearchNodeInfo::default()).1
            {
                continue;
            }
            space.expand(transition.node);
            let can_be_undone = (space.graph.transitions(transition.node).iter())
                .any(|back| packer.try_apply(&next, *back, &mut after_next) && after_next == state);
            let placement = space.graph.placement(transition.node);
            if !can_be_undone && relaxation.ff_heuristic(placement, &packer.values(&next)).is_none() {
                return true;
            }
        }
    }
    false
}

/// The transitions from a state's node. A goal state has none, because play ends there.
fn playable_transitions(
    space: &mut SearchSpace,
    packer: &StatePacker,
    state: &[u64],
) -> Vec<PlacementTransition> {
    space.expand(node_of(state));
    if packer.is_goal(&space.graph, state) {
        Vec::new()
    } else {
        space.graph.transitions(node_of(state)).to_vec()
    }
}

/// Running out of budget is an error only before the first trap is found.
fn breadth_first(
    space: &mut SearchSpace,
    packer: &StatePacker,
    initial: &[u64],
    extra_states: usize,
    budget: &Budget,
) -> Result<Vec<Vec<PlacementTransition>>, Limit> {
    let mut traps = Vec::new();
    match collect_traps(space, packer, initial, extra_states, budget, &mut traps) {
        Err(limit) if traps.is_empty() => Err(limit),
        _ => Ok(traps),
    }
}

/// Registers only solvable states, so a new state is solvable as soon as it leads to any registered one.
fn collect_traps(
    space: &mut SearchSpace,
    packer: &StatePacker,
    initial: &[u64],
    mut extra_states: usize,
    budget: &Budget,
    traps: &mut Vec<Vec<PlacementTransition>>,
) -> Result<(), Limit> {
    let mut relaxation = DeleteRelaxation::new(space);
    let mut solvable = StateRegistry::new(initial);
    // The states on the paths that earlier proofs have found. Later ones soon run into them.
    let mut on_paths = StateRegistry::new(initial);
    let (mut state, mut next, mut after_next) = (initial.to_vec(), initial.to_vec(), initial.to_vec());
    let mut id = ROOT;
    while (id as usize) < solvable.len() {
        budget.check(solvable.len(), solvable.bytes() + on_paths.bytes() + space.graph.bytes())?;
        state.copy_from_slice(solvable.state(id));
        let transitions = playable_transitions(space, packer, &state);
        budget.spend(transitions.len() * WORK_PER_TRANSITION);
        for transition in transitions {
            if !packer.try_apply(&state, transition, &mut next) || solvable.contains(&next) {
                continue;
            }
            if !traps.is_empty() {
                if extra_states == 0 {
                    return Ok(());
                }
                extra_states -= 1;
            }
            space.expand(transition.node);
            let onward = space.graph.transitions(transition.node);
            budget.spend(onward.len() * WORK_PER_TRANSITION / 2);
            let is_known = |state: &[u64]| solvable.contains(state) || on_paths.contains(state);
            let mut is_solvable = on_paths.contains(&next)
                || onward
                    .iter()
                    .any(|back| packer.try_apply(&next, *back, &mut after_next) && is_known(&after_next));
            if !is_solvable {
                let bytes = budget.bytes.saturating_sub(solvable.bytes() + on_paths.bytes());
                let path = greedy::search(
                    space,
                    packer,
                    &mut relaxation,
                    &next,
                    is_known,
                    &Budget { bytes, ..budget.clone() },
                )?;
                is_solvable = path.is_some();
                let mut at = next.clone();
                for step in path.unwrap_or_default() {
                    packer.try_apply(&at, step, &mut after_next);
                    at.clone_from(&after_next);
                    on_paths.insert(&at, SearchNodeInfo::default());
                }
            }
            if is_solvable {
                solvable.insert(&next, solvable.child_info(id, transition.operator));
            } else if traps
                .iter()
                .filter_map(|trap| trap.last())
                .all(|last| last.operator != transition.operator)
            {
                let mut trap = solvable.path_to(id);
                trap.push(transition);
                traps.push(trap);
            }
        }
        id += 1;
    }
    Ok(())
}

/// Regresses from the goal to find all dead ends, and then from those to the initial state. The graph must be
/// fully expanded, and the pattern exact.
fn by_regression(
    space: &SearchSpace,
    packer: &StatePacker,
    pattern: &Pattern,
    mut state: Vec<u64>,
    budget: &Budget,
) -> Result<Option<Vec<PlacementTransition>>, Limit> {
    let graph = &space.graph;
    let reversed = ReversedGraph::new(graph, true);
    let mut database = PatternDatabase::default();
    let write_goal_states = |node, states: &mut [BitBlock]| {
        states.fill(if graph.is_goal(node) { FULL_BLOCK } else { EMPTY_BLOCK })
    };
    database.build(&reversed, pattern, write_goal_states, None, budget)?;

    let solvable =
        Vec::from_iter((0..graph.len() as PlacementId).flat_map(|node| database.reached(node)).copied());
    let write_dead_ends = |node: PlacementId, states: &mut [BitBlock]| {
        let solvable = &solvable[node as usize * states.len()..];
        for (states, solvable) in states.iter_mut().zip(solvable) {
            *states = difference(FULL_BLOCK, *solvable);
        }
    };
    database.build(
        &reversed,
        pattern,
        write_dead_ends,
        Some((node_of(&state), pattern.rank(packer, &state))),
        budget,
    )?;

    let distance = |state: &[u64]| database.distance(node_of(state), pattern.rank(packer, state));
    let Some(length) = distance(&state) else { return Ok(None) };
    let mut next = state.clone();
    let mut trap = Vec::new();
    for remaining in (0..length).rev() {
        let gets_nearer = |transition: &&PlacementTransition| {
            packer.try_apply(&state, **transition, &mut next) && distance(&next) == Some(remaining)
        };
        let Some(transition) = graph.transitions(node_of(&state)).iter().find(gets_nearer) else {
            return Ok(None);
        };
        trap.push(*transition);
        state.clone_from(&next);
    }
    Ok(Some(trap))
}
