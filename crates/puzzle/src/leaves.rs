//! Groups the door entities that a player sees as one door, such as the two leaves of a double door.

use std::collections::BTreeMap;

use itertools::Itertools;
use waysmith_level::{DeviceId, Door, Level, Mechanism};

/// How far apart two closed leaves may be, in map units.
const MAX_GAP: f32 = 16.0;

/// For each of the level's doors, the index of the first leaf of its group. The leaves of a group have the
/// same name and class, start in the same state, meet when closed, and are not opened by hand.
pub fn first_leaves(level: &Level) -> Vec<usize> {
    let meet = |a: &Door, b: &Door| {
        (a.bounds[0] - b.bounds[1]).max(b.bounds[0] - a.bounds[1]).max_element() <= MAX_GAP
    };
    let mut firsts = Vec::from_iter(0..level.doors.len());
    let candidates = level.doors.iter().positions(|door| !door.label.name.is_empty() && door.by.is_empty());
    let namesakes = candidates.into_group_map_by(|door| {
        let Door { label, start, locked, .. } = &level.doors[*door];
        (label.name.to_ascii_lowercase(), &label.class, *start, *locked)
    });
    for doors in namesakes.values() {
        for (index, &door) in doors.iter().enumerate() {
            if let Some(&neighbour) =
                doors[..index].iter().find(|other| meet(&level.doors[door], &level.doors[**other]))
            {
                firsts[door] = firsts[neighbour];
            }
        }
    }
    firsts
}

/// Like [`first_leaves`], except that a leaf that swings either way is its own first, because it may open to
/// another side than its neighbour.
pub fn first_coupled_leaves(level: &Level) -> Vec<usize> {
    let mut firsts = first_leaves(level);
    for (index, door) in level.doors.iter().enumerate() {
        if !matches!(level.devices[door.device.index()].mechanism, Mechanism::Door { front: None, .. }) {
            firsts[index] = index;
        }
    }
    firsts
}

/// Maps each leaf that is always in the same state as the first of its group to that one, its leader. Such
/// leaves receive the same connections, and close after the same time.
pub fn leaf_leaders(level: &Level) -> BTreeMap<DeviceId, DeviceId> {
    let incoming = (level.wires.iter())
        .map(|wire| (wire.to, (wire.from, &wire.output, wire.input, &wire.value, wire.delay, wire.times)))
        .into_group_map();
    let behaviour = |device: DeviceId| match level.devices[device.index()].mechanism {
        Mechanism::Door { returns_after, front, .. } => Some((returns_after, front, incoming.get(&device))),
        _ => None,
    };
    (level.doors.iter().zip(first_coupled_leaves(level)))
        .map(|(door, first)| (door.device, level.doors[first].device))
        .filter(|(leaf, first)| leaf != first && behaviour(*leaf) == behaviour(*first))
        .collect()
}
