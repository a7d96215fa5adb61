//! Reducing the variables: unreachable values are dropped, and equivalent values are merged by partition
//! refinement.

use std::hash::Hash;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::filter::{compact, retain_by_precondition};
use crate::model::{Condition, Effect, Formula, Puzzle, PuzzleGoal, VariableId};

/// For each value of each variable, the new value that it becomes, if any. New values are numbered from 0 in
/// the order of their first old ones.
type ValueMap = Vec<Vec<Option<usize>>>;

pub fn reduce(puzzle: &mut Puzzle) {
    drop_unused_events(puzzle);
    map_values(puzzle, &reachable_values(puzzle));
    map_values(puzzle, &equivalence_classes(puzzle));
    drop_unused_events(puzzle);
}

/// Drops the controls and empty plates that have no effects, and the events that nothing sets off.
fn drop_unused_events(puzzle: &mut Puzzle) {
    let Puzzle { events, passages, controls, plates, boxes, .. } = puzzle;
    controls.retain(|control| !events[control.event].is_empty());
    plates.retain(|plate| plate.has_effects(events) || boxes.iter().any(|start| plate.holds(start)));
    for passage in passages.iter_mut() {
        passage.event = passage.event.filter(|event| !events[*event].is_empty());
    }
    let references = (controls.iter_mut().map(|control| &mut control.event))
        .chain(plates.iter_mut().flat_map(|plate| [&mut plate.loaded, &mut plate.unloaded]))
        .chain(passages.iter_mut().filter_map(|passage| passage.event.as_mut()));
    let mut used = IndexSet::<usize, FxBuildHasher>::default();
    for event in references {
        *event = used.insert_full(*event).0;
    }
    *events = used.into_iter().map(|event| std::mem::take(&mut events[event])).collect();
}

/// The values that would be reached if every event could happen at any time.
fn reachable_values(puzzle: &Puzzle) -> ValueMap {
    let mut is_reached: Vec<Vec<bool>> = (puzzle.variables.iter())
        .map(|variable| (0..variable.values.len()).map(|value| value == variable.start).collect())
        .collect();
    if let Some(window) = puzzle.window {
        is_reached[window][0] = true;
    }
    let mut has_grown = true;
    while has_grown {
        has_grown = false;
        for effect in puzzle.events.iter().flatten() {
            for (row, &outcome) in effect.outcomes.iter().enumerate() {
                if !is_reached[effect.variable][outcome]
                    && effect.row(row).all(|(variable, value)| is_reached[variable][value])
                {
                    is_reached[effect.variable][outcome] = true;
                    has_grown = true;
                }
            }
        }
    }
    is_reached.into_iter().map(|mut values| compact(&mut values, |_, is_reached| *is_reached)).collect()
}

/// Numbers the keys in the order of their first appearance, so that equal keys get equal numbers.
fn number_keys<Key: Eq + Hash>(keys: impl Iterator<Item = Key>) -> Vec<usize> {
    let mut seen = IndexSet::<Key, FxBuildHasher>::default();
    keys.map(|key| seen.insert_full(key).0).collect()
}

/// Two values are equivalent unless some condition tells them apart, at once or after any sequence of events.
fn equivalence_classes(puzzle: &Puzzle) -> ValueMap {
    let mut classes = Vec::from_iter(puzzle.variables.iter().map(|variable| vec![0; variable.values.len()]));
    let conditions = puzzle
        .preconditions()
        .flat_map(|precondition| &precondition.conditions)
        .chain(&puzzle.goal.conditions);
    for Condition { variable, values } in conditions.unique() {
        let keys =
            classes[*variable].iter().enumerate().map(|(value, class)| (class, values.contains(&value)));
        classes[*variable] = number_keys(keys);
    }
    let mut has_split = true;
    while has_split {
        has_split = false;
        for effect in puzzle.events.iter().flatten() {
            for (column, &(variable, size)) in effect.reads.iter().enumerate() {
                let mut outcomes = vec![Vec::new(); size];
                for (row, outcome) in effect.outcomes.iter().enumerate() {
                    outcomes[row / stride(effect, column) % size].push(classes[effect.variable][*outcome]);
                }
                let refined = number_keys(classes[variable].iter().zip(outcomes));
                has_split |= refined != classes[variable];
                classes[variable] = refined;
            }
        }
    }
    classes.into_iter().map(|classes| classes.into_iter().map(Some).collect()).collect()
}

/// The number of rows between two consecutive values of the variable in one column of an effect's table.
fn stride(effect: &Effect, column: usize) -> usize {
    effect.reads[column + 1..].iter().map(|(_, size)| size).product()
}

/// Rewrites the whole puzzle in terms of the new values. A variable that is left with one value is removed.
fn map_values(puzzle: &mut Puzzle, value_map: &ValueMap) {
    let mut representatives = Vec::new();
    for (variable, new_values) in puzzle.variables.iter_mut().zip(value_map) {
        let classes = (0..new_values.len())
            .filter(|old| new_values[*old].is_some())
            .into_group_map_by(|old| new_values[*old]);
        let with_shortest_symbol =
            |new| classes[&Some(new)].iter().copied().min_by_key(|old| variable.values[*old].len());
        let chosen = (0..classes.len()).filter_map(with_shortest_symbol).collect_vec();
        variable.start = new_values[variable.start].unwrap_or_default();
        variable.values = chosen.iter().map(|old| variable.values[*old].clone()).collect();
        representatives.push(chosen);
    }
    let new_ids = compact(&mut puzzle.variables, |_, variable| variable.values.len() > 1);
    let rewriter = ValueRewriter { value_map, representatives, new_ids };
    puzzle.window = puzzle.window.and_then(|window| rewriter.new_ids[window]);
    for event in &mut puzzle.events {
        *event = event.iter().filter_map(|effect| rewriter.rewrite_effect(effect)).collect();
        // Every step closes the window anyway.
        event.retain(|effect| puzzle.window != Some(effect.variable) || effect.outcomes != [0]);
    }
    retain_by_precondition(puzzle, |precondition| rewriter.rewrite_conditions(&mut precondition.conditions));
    if !rewriter.rewrite_conditions(&mut puzzle.goal.conditions) {
        puzzle.goal = PuzzleGoal { formula: Formula::Any(Vec::new()), conditions: Vec::new() };
    }
}

/// All of its lists are indexed by the old variables.
struct ValueRewriter<'a> {
    value_map: &'a ValueMap,
    /// For each new value, the old value that stands for it.
    representatives: Vec<Vec<usize>>,
    new_ids: Vec<Option<VariableId>>,
}

impl ValueRewriter<'_> {
    /// Drops the conditions that always hold. Returns false if one can never hold.
    fn rewrite_conditions(&self, conditions: &mut Vec<Condition>) -> bool {
        let mut is_satisfiable = true;
        conditions.retain_mut(|condition| {
            let old = condition.variable;
            let values = condition.values.iter().filter_map(|value| self.value_map[old][*value]);
            condition.values = values.sorted().dedup().collect();
            condition.variable = self.new_ids[old].unwrap_or_default();
            is_satisfiable &= !condition.values.is_empty();
            condition.values.len() < self.representatives[old].len()
        });
        is_satisfiable
    }

    /// Returns `None` if the effect no longer changes anything.
    fn rewrite_effect(&self, old: &Effect) -> Option<Effect> {
        let variable = self.new_ids[old.variable]?;
        let mut rows = vec![0];
        for &(read, size) in &old.reads {
            let values = &self.representatives[read];
            rows = rows.iter().flat_map(|row| values.iter().map(move |value| row * size + value)).collect();
        }
        let outcomes =
            rows.iter().map(|row| self.value_map[old.variable][old.outcomes[*row]].unwrap_or_default());
        let reads = old
            .reads
            .iter()
            .filter_map(|(read, _)| Some((self.new_ids[*read]?, self.representatives[*read].len())));
        let mut effect = Effect { variable, reads: reads.collect(), outcomes: outcomes.collect() };
        if effect.is_no_op() {
            return None;
        }
        drop_irrelevant_reads(&mut effect);
        Some(effect)
    }
}

/// Removes the columns of an effect's table on which the outcome does not depend.
fn drop_irrelevant_reads(effect: &mut Effect) {
    for column in (0..effect.reads.len()).rev() {
        let stride = stride(effect, column);
        let blocks = effect.outcomes.chunks(stride * effect.reads[column].1);
        if blocks.clone().all(|block| block.chunks(stride).all_equal()) {
            effect.outcomes = blocks.flat_map(|block| &block[..stride]).copied().collect();
            effect.reads.remove(column);
        }
    }
}
