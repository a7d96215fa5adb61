//! Door entities that are one door to a player.

use itertools::Itertools;
use waysmith_level::{Door, Level};

const WIDEST_GAP: f32 = 16.0;

/// For each door, the first leaf of it. Leaves have one name and class, start alike, and meet when closed.
pub fn first_leaves(level: &Level) -> Vec<usize> {
    let meet = |a: &Door, b: &Door| {
        (a.bounds[0] - b.bounds[1]).max(b.bounds[0] - a.bounds[1]).max_element() <= WIDEST_GAP
    };
    let mut firsts = Vec::from_iter(0..level.doors.len());
    let named = level.doors.iter().positions(|door| !door.label.name.is_empty() && door.by.is_empty());
    let groups = named.into_group_map_by(|door| {
        let Door { label, start, locked, .. } = &level.doors[*door];
        (label.name.to_ascii_lowercase(), &label.class, *start, *locked)
    });
    for group in groups.values() {
        for (place, door) in group.iter().enumerate() {
            let neighbour =
                group[..place].iter().find(|other| meet(&level.doors[*door], &level.doors[**other]));
            firsts[*door] = neighbour.map_or(*door, |other| firsts[*other]);
        }
    }
    firsts
}
