//! Whether the world's brushes keep every entity from the void, by the compiler's rule: only solid
//! brushes of the world seal, and any gap counts.
//!
//! [`tree`] cuts space into convex cells that are solid or open, with [`polygons`]. The open ones
//! are then searched from the outside in.

mod polygons;
mod tree;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use tree::{OUTSIDE, Tree};

use crate::{Entity, Problem, Solid};

/// A way from an entity to the void.
#[derive(Clone, Debug, PartialEq)]
pub struct Leak {
    /// Where it begins: the nearest spawn that leaks, or else the nearest entity.
    pub entity: Entity,
    /// Its corners, from the entity outwards. It bends where it passes the gap.
    pub way: Vec<Vec3>,
}

fn is_spawn(entity: &Entity) -> bool {
    ["info_player_", "info_survivor_position"].iter().any(|start| entity.class().starts_with(start))
}

pub fn find(seal: &[Solid], occupants: &[Entity]) -> Result<Option<Leak>, Problem> {
    // The compiler lifts each origin a little, since many lie on the floor.
    let place = |entity: &Entity| entity.origin() + Vec3::Z;
    let tree = Tree::new(seal)?;
    let ways = ways_out(&tree)?;
    let leaking = occupants.iter().filter_map(|entity| Some((entity, ways[tree.cell_at(place(entity))]?)));
    let nearest = leaking.min_by_key(|(entity, way)| (!is_spawn(entity), way.length.to_bits()));
    Ok(nearest.map(|(entity, first)| {
        let steps =
            std::iter::successors(Some(first), |step| ways[step.next]).take_while(|step| step.length > 0.0);
        let mut way: Vec<Vec3> = [place(entity)].into_iter().chain(steps.map(|step| step.through)).collect();
        way = straightened(&tree, &way);
        Leak { entity: entity.clone(), way }
    }))
}

/// The first step from a cell towards the void.
#[derive(Clone, Copy)]
struct Step {
    through: Vec3,
    next: usize,
    /// Of the whole way from there.
    length: f32,
}

fn ways_out(tree: &Tree) -> Result<Vec<Option<Step>>, Problem> {
    let openings = tree.openings()?;
    let mut ways = vec![None; openings.len()];
    ways[OUTSIDE] = Some(Step { through: Vec3::ZERO, next: OUTSIDE, length: 0.0 });
    let mut open = BinaryHeap::from([Reverse((0, OUTSIDE))]);
    while let Some(Reverse((length, cell))) = open.pop() {
        let Some(here) = ways[cell].filter(|step: &Step| step.length.to_bits() == length) else { continue };
        for &(other, through) in &openings[cell] {
            let length = here.length + if cell == OUTSIDE { 1.0 } else { through.distance(here.through) };
            if ways[other].is_none_or(|known| length < known.length) {
                ways[other] = Some(Step { through, next: cell, length });
                open.push(Reverse((length.to_bits(), other)));
            }
        }
    }
    Ok(ways)
}

/// The way without the corners that it can do without.
fn straightened(tree: &Tree, way: &[Vec3]) -> Vec<Vec3> {
    let (mut kept, mut from) = (vec![way[0]], way[0]);
    for pair in way[1..].windows(2) {
        if !tree.is_clear(from, pair[1]) {
            from = pair[0];
            kept.push(from);
        }
    }
    kept.extend(way[1..].last());
    kept
}
