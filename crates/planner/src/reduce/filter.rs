//! Removing entries from a puzzle's lists.

use crate::model::{Precondition, Puzzle};

/// Keeps the passages, controls and plates for which `keep` is true. It may also simplify their
/// preconditions.
pub fn retain_by_precondition(puzzle: &mut Puzzle, mut keep: impl FnMut(&mut Precondition) -> bool) {
    puzzle.passages.retain_mut(|passage| keep(&mut passage.precondition));
    puzzle.controls.retain_mut(|control| keep(&mut control.precondition));
    puzzle.plates.retain_mut(|plate| keep(&mut plate.precondition));
}

/// Keeps the items for which `keep` is true, and returns the new index of each old item.
pub fn compact<T>(items: &mut Vec<T>, keep: impl Fn(usize, &T) -> bool) -> Vec<Option<usize>> {
    let mut new_indices = Vec::with_capacity(items.len());
    let mut kept = 0;
    items.retain(|item| {
        let is_kept = keep(new_indices.len(), item);
        new_indices.push(is_kept.then_some(kept));
        kept += usize::from(is_kept);
        is_kept
    });
    new_indices
}
