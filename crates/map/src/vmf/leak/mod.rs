//! The leak check, by the compiler's rule: only the world's solid brushes seal, and any gap counts.
//!
//! [`tree`] builds a BSP tree whose leaves are solid or open, by splitting brushes into [`fragment`]s. Dijkstra's
//! algorithm then floods the open leaves from the outside, through the portals between them.

mod fragment;
mod tree;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use tree::{BspTree, OUTSIDE};

use crate::compiler::is_preferred_leak_start;
use crate::{Entity, Leak, MapProblem, Solid};

pub fn find(sealing_brushes: &[Solid], occupants: &[Entity]) -> Result<Option<Leak>, MapProblem> {
    // The compiler lifts each origin a little, since many lie on the floor.
    let position = |entity: &Entity| entity.origin() + Vec3::Z;
    let tree = BspTree::new(sealing_brushes)?;
    let exits = flood_from_outside(&tree)?;
    let leaking =
        occupants.iter().filter_map(|entity| Some((entity, exits[tree.leaf_at(position(entity))]?)));
    let nearest = leaking
        .min_by_key(|(entity, exit)| (!is_preferred_leak_start(entity.class()), exit.distance.to_bits()));
    let Some((entity, first)) = nearest else { return Ok(None) };

    let mut path = vec![position(entity)];
    let steps = std::iter::successors(Some(first), |exit| exits[exit.next_leaf]);
    path.extend(steps.take_while(|exit| exit.distance > 0.0).map(|exit| exit.portal));
    Ok(Some(Leak { entity: entity.clone(), way: straightened(&tree, &path) }))
}

/// The first step on the shortest path from a leaf to the void.
#[derive(Clone, Copy)]
struct LeafExit {
    /// The centre of the portal to the next leaf.
    portal: Vec3,
    next_leaf: usize,
    /// The length of the whole path from the portal on.
    distance: f32,
}

/// For each node of the tree, its exit if it is a leaf that the void reaches.
fn flood_from_outside(tree: &BspTree) -> Result<Vec<Option<LeafExit>>, MapProblem> {
    let portals = tree.portals()?;
    let mut exits = vec![None; portals.len()];
    exits[OUTSIDE] = Some(LeafExit { portal: Vec3::ZERO, next_leaf: OUTSIDE, distance: 0.0 });
    // The bits of floats that are not negative sort as the floats do.
    let mut queue = BinaryHeap::from([Reverse((0, OUTSIDE))]);
    while let Some(Reverse((bits, leaf))) = queue.pop() {
        let Some(here) = exits[leaf].filter(|exit: &LeafExit| exit.distance.to_bits() == bits) else {
            continue;
        };
        for &(neighbour, portal) in &portals[leaf] {
            let distance = here.distance + if leaf == OUTSIDE { 1.0 } else { portal.distance(here.portal) };
            if exits[neighbour].is_none_or(|known| distance < known.distance) {
                exits[neighbour] = Some(LeafExit { portal, next_leaf: leaf, distance });
                queue.push(Reverse((distance.to_bits(), neighbour)));
            }
        }
    }
    Ok(exits)
}

/// Drops each corner that a clear line of sight can skip.
fn straightened(tree: &BspTree, path: &[Vec3]) -> Vec<Vec3> {
    let mut from = path[0];
    let mut kept = vec![from];
    for pair in path[1..].windows(2) {
        if !tree.is_clear(from, pair[1]) {
            from = pair[0];
            kept.push(from);
        }
    }
    kept.extend(path[1..].last());
    kept
}
