//! Bounds on the shortest plan of a puzzle that is too large to find it.

use itertools::Itertools;

use crate::model::Puzzle;
use crate::search::{Solver, distances_to_goal};
use crate::state::PuzzleState;
use crate::step::Step;

/// No plan is shorter than this. It counts landmarks: the controls, plates and regions without which even the delete
/// relaxation has no plan. Each takes a step of its own.
pub fn lower_bound(puzzle: &Puzzle) -> usize {
    let is_needed = |remove: &dyn Fn(&mut Puzzle)| {
        let mut without = puzzle.clone();
        remove(&mut without);
        !Solver::new(&without).is_relaxed_solvable()
    };
    let controls = puzzle.controls.iter().map(|control| &control.name.symbol).unique();
    let presses =
        controls.filter(|symbol| is_needed(&|it| it.controls.retain(|other| other.name.symbol != **symbol)));
    let plates = puzzle.plates.iter().map(|plate| &plate.name.symbol).unique();
    let loads =
        plates.filter(|symbol| is_needed(&|it| it.plates.retain(|other| other.name.symbol != **symbol)));
    // Nobody need come to where a box lies on a plate already.
    let loads = loads.filter(|symbol| puzzle.boxes.iter().all(|start| start.plate.as_ref() != Some(symbol)));
    let entries = (0..puzzle.regions.len())
        .filter(|region| is_needed(&|it| it.passages.retain(|other| other.to != *region)));
    let distances = distances_to_goal(puzzle);
    let walks = distances.iter().filter_map(|(player, distances)| distances[puzzle.players[*player].region]);
    presses.count() + loads.count() + entries.count().max(walks.sum::<u32>() as usize)
}

/// Greedy action elimination: each step in turn is left out, with all that then cannot be taken, if the rest still
/// reaches the goal.
pub fn without_detours(puzzle: &Puzzle, mut plan: Vec<Step>) -> Vec<Step> {
    let (mut state, mut index) = (PuzzleState::new(puzzle), 0);
    while index < plan.len() {
        state.restart();
        let mut shorter = Vec::new();
        for (_, &step) in plan.iter().enumerate().filter(|(other, _)| *other != index) {
            if !state.is_goal() && (shorter.len() < index || state.applicable_steps().contains(&step)) {
                state.apply(step);
                shorter.push(step);
            }
        }
        if state.is_goal() {
            plan = shorter;
        } else {
            index += 1;
        }
    }
    plan
}
