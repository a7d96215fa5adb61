//! Greedy search by the length of relaxed plans. It takes turns between the nearest state and the nearest
//! that shows something new, which gets it off plateaus. It drops only states that are lost, so it is complete.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::relaxed::Relaxation;
use super::store::{Hop, Store, node_of};
use super::switchboard::Switchboard;
use super::{Budget, Limit, Solver, WORK_OF_AN_EDGE};

pub fn search(
    solver: &mut Solver,
    relaxation: &mut Relaxation,
    budget: &Budget,
) -> Result<Option<Vec<Hop>>, Limit> {
    let (board, start) = solver.start();
    escape(solver, &board, relaxation, &start, |_| false, budget)
}

/// A way from a state to the goal, or to one that is known to lead there.
pub fn escape(
    solver: &mut Solver,
    board: &Switchboard,
    relaxation: &mut Relaxation,
    start: &[u64],
    is_safe: impl Fn(&[u64]) -> bool,
    budget: &Budget,
) -> Result<Option<Vec<Hop>>, Limit> {
    let Solver { rules, likeness, graph, .. } = solver;
    if board.is_goal(graph, start) {
        return Ok(Some(Vec::new()));
    }
    let (mut store, mut state, mut next) = (Store::starting_at(start), start.to_vec(), start.to_vec());
    let mut queues = [BinaryHeap::from([Reverse((0, 0))]), BinaryHeap::new()];
    // For each distance, the atoms that some state at that distance has had.
    let mut seen = FxHashMap::<u32, FixedBitSet>::default();
    let (mut is_expanded, mut fresh) = (Vec::new(), Vec::new());
    for turn in 0usize.. {
        let Some(Reverse((_, id))) = queues[turn % 2].pop().or_else(|| queues[0].pop()) else { break };
        is_expanded.resize(store.len(), false);
        if std::mem::replace(&mut is_expanded[id as usize], true) {
            continue;
        }
        budget.check(store.len(), store.bytes() + graph.bytes())?;
        state.copy_from_slice(store.state(id));
        graph.expand(rules, likeness, node_of(&state));
        budget.spend(graph.edges(node_of(&state)).len() * WORK_OF_AN_EDGE);
        for hop in graph.edges(node_of(&state)) {
            if board.follow(&state, *hop, &mut next)
                && let (child, true) = store.insert(&next, store.after(id, hop.gate))
            {
                if board.is_goal(graph, &next) || is_safe(&next) {
                    return Ok(Some(store.way_to(child)));
                }
                fresh.push(child);
            }
        }
        budget.spend(fresh.len() * relaxation.work());
        for child in fresh.drain(..) {
            let (placement, values) =
                (graph.placement(node_of(store.state(child))), board.values(store.state(child)));
            let Some(distance) = relaxation.distance(placement, &values) else { continue };
            let seen = seen.entry(distance).or_insert_with(|| FixedBitSet::with_capacity(relaxation.len()));
            let is_novel = relaxation
                .true_atoms(placement, &values)
                .into_iter()
                .fold(false, |any, atom| !seen.put(atom) | any);
            queues[..1 + usize::from(is_novel)]
                .iter_mut()
                .for_each(|queue| queue.push(Reverse((distance, child))));
        }
    }
    Ok(None)
}
