//! The fewest variables and values that make the same steps possible.

use std::hash::Hash;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{compact, retain_needs};
use crate::{Condition, Effect, Formula, Puzzle, VariableId};

/// For each value of each variable, the value that it becomes, if any. New values are numbered from 0 in
/// the order of their first old ones.
type Labels = Vec<Vec<Option<usize>>>;

pub fn reduce(puzzle: &mut Puzzle) {
    drop_idle(puzzle);
    relabel(puzzle, &possible(puzzle));
    relabel(puzzle, &distinct(puzzle));
    drop_idle(puzzle);
}

/// Drops the events that nothing sets off, and what sets nothing off.
fn drop_idle(puzzle: &mut Puzzle) {
    let Puzzle { events, passages, controls, plates, .. } = puzzle;
    controls.retain(|control| !events[control.event].is_empty());
    plates.retain(|plate| !events[plate.loaded].is_empty() || !events[plate.unloaded].is_empty());
    passages.iter_mut().for_each(|way| way.event = way.event.filter(|event| !events[*event].is_empty()));
    let mentions = (controls.iter_mut().map(|control| &mut control.event))
        .chain(plates.iter_mut().flat_map(|plate| [&mut plate.loaded, &mut plate.unloaded]))
        .chain(passages.iter_mut().filter_map(|way| way.event.as_mut()));
    let mut kept = IndexSet::<usize, FxBuildHasher>::default();
    mentions.for_each(|event| *event = kept.insert_full(*event).0);
    *events = kept.into_iter().map(|event| std::mem::take(&mut events[event])).collect();
}

/// Equal keys get equal numbers.
fn numbered<Key: Eq + Hash>(keys: impl Iterator<Item = Key>) -> Vec<usize> {
    let mut seen = IndexSet::<Key, FxBuildHasher>::default();
    keys.map(|key| seen.insert_full(key).0).collect()
}

/// The values that would come up if every event could happen at any time.
fn possible(puzzle: &Puzzle) -> Labels {
    let first = |(index, variable): (VariableId, &crate::Variable)| {
        let is_first = |value| value == variable.start || (value == 0 && puzzle.window == Some(index));
        (0..variable.values.len()).map(is_first).collect()
    };
    let mut is_possible: Vec<Vec<bool>> = puzzle.variables.iter().enumerate().map(first).collect();
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for change in puzzle.events.iter().flatten() {
            for (row, outcome) in change.outcomes.iter().enumerate() {
                if !is_possible[change.variable][*outcome]
                    && change.row(row).all(|(it, value)| is_possible[it][value])
                {
                    (is_possible[change.variable][*outcome], has_grown) = (true, true);
                }
            }
        }
    }
    is_possible.into_iter().map(|mut values| compact(&mut values, |_, is_possible| *is_possible)).collect()
}

/// Two values are one unless a test tells them apart, now or after some events.
fn distinct(puzzle: &Puzzle) -> Labels {
    let mut classes = Vec::from_iter(puzzle.variables.iter().map(|variable| vec![0; variable.values.len()]));
    let tests = puzzle.all_needs().flat_map(|needs| &needs.tests).chain(&puzzle.goal.tests);
    for Condition { variable, values } in tests.unique() {
        classes[*variable] =
            numbered(classes[*variable].iter().enumerate().map(|(it, class)| (class, values.contains(&it))));
    }
    let mut has_split = true;
    while std::mem::take(&mut has_split) {
        for change in puzzle.events.iter().flatten() {
            for (place, (variable, count)) in change.reads.iter().enumerate() {
                let mut outcomes = vec![Vec::new(); *count];
                for (row, outcome) in change.outcomes.iter().enumerate() {
                    outcomes[row / stride(change, place) % count].push(classes[change.variable][*outcome]);
                }
                let finer = numbered(classes[*variable].iter().zip(outcomes));
                has_split |= finer != classes[*variable];
                classes[*variable] = finer;
            }
        }
    }
    classes.into_iter().map(|classes| classes.into_iter().map(Some).collect()).collect()
}

/// How many rows lie between two values of what a change reads in this place.
fn stride(change: &Effect, place: usize) -> usize {
    change.reads[place + 1..].iter().map(|(_, count)| count).product()
}

struct Relabelling<'a> {
    labels: &'a Labels,
    /// For each new value of each variable, an old one.
    samples: Vec<Vec<usize>>,
    /// The new index of each variable. One that is left with one value goes.
    indices: Vec<Option<VariableId>>,
}

fn relabel(puzzle: &mut Puzzle, labels: &Labels) {
    let samples = puzzle.variables.iter().zip(labels).map(|(variable, labels)| {
        let groups =
            (0..labels.len()).filter(|old| labels[*old].is_some()).into_group_map_by(|old| labels[*old]);
        let plainest = |new| groups[&Some(new)].iter().copied().min_by_key(|old| variable.values[*old].len());
        (0..groups.len()).filter_map(plainest).collect_vec()
    });
    let samples = samples.collect_vec();
    for ((variable, labels), samples) in puzzle.variables.iter_mut().zip(labels).zip(&samples) {
        variable.start = labels[variable.start].unwrap_or_default();
        variable.values = samples.iter().map(|old| variable.values[*old].clone()).collect();
    }
    let indices = compact(&mut puzzle.variables, |_, variable| variable.values.len() > 1);
    let new = Relabelling { labels, samples, indices };
    puzzle.window = puzzle.window.and_then(|window| new.indices[window]);
    for event in &mut puzzle.events {
        *event = event.iter().filter_map(|change| new.change(change)).collect();
        // Every step closes the window anyway.
        event.retain(|change| puzzle.window != Some(change.variable) || change.outcomes != [0]);
    }
    retain_needs(puzzle, |needs| new.may_hold(&mut needs.tests));
    if !new.may_hold(&mut puzzle.goal.tests) {
        (puzzle.goal.places, puzzle.goal.tests) = (Formula::Any(Vec::new()), Vec::new());
    }
}

impl Relabelling<'_> {
    fn may_hold(&self, tests: &mut Vec<Condition>) -> bool {
        let mut may_hold = true;
        tests.retain_mut(|test| {
            let old = test.variable;
            test.values =
                test.values.iter().filter_map(|value| self.labels[old][*value]).sorted().dedup().collect();
            test.variable = self.indices[old].unwrap_or_default();
            may_hold &= !test.values.is_empty();
            test.values.len() < self.samples[old].len()
        });
        may_hold
    }

    /// `None` if it changes nothing.
    fn change(&self, old: &Effect) -> Option<Effect> {
        let variable = self.indices[old.variable]?;
        let mut rows = vec![0];
        for (read, count) in &old.reads {
            rows = rows
                .iter()
                .flat_map(|row| self.samples[*read].iter().map(move |value| row * count + value))
                .collect();
        }
        let outcomes =
            rows.iter().map(|row| self.labels[old.variable][old.outcomes[*row]].unwrap_or_default());
        let reads =
            old.reads.iter().filter_map(|(read, _)| Some((self.indices[*read]?, self.samples[*read].len())));
        let mut change = Effect { variable, reads: reads.collect(), outcomes: outcomes.collect() };
        change.active_rows().next()?;
        for place in (0..change.reads.len()).rev() {
            let stride = stride(&change, place);
            let blocks = change.outcomes.chunks(stride * change.reads[place].1);
            if blocks.clone().all(|block| block.chunks(stride).all_equal()) {
                change.outcomes = blocks.flat_map(|block| &block[..stride]).copied().collect();
                change.reads.remove(place);
            }
        }
        Some(change)
    }
}
