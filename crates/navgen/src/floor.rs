//! The surveyed floor as a short list of rectangles.

use waysmith_level::Patch;

use crate::footing::Medium;
use crate::survey::{Lattice, NodeId, SPACING};

/// How much the height may vary within a patch, either way.
const UNEVENNESS: f32 = 10.0;

pub fn patches(lattice: &Lattice, mut order: Vec<NodeId>, area_of: impl Fn(NodeId) -> u32) -> Vec<Patch> {
    order.retain(|id| lattice[*id].spot.medium != Medium::Ladder);
    order.sort_by_key(|id| (lattice[*id].cell.y, lattice[*id].cell.x));
    let mut is_taken = vec![true; lattice.nodes.len()];
    order.iter().for_each(|id| is_taken[id.index()] = false);
    let mut patches = Vec::new();
    let (mut row, mut next_row) = (Vec::new(), Vec::new());
    for corner in order {
        if is_taken[corner.index()] {
            continue;
        }
        let (height, area) = (lattice[corner].spot.position.z, area_of(corner));
        let free_beside = |id: NodeId, side: usize, is_taken: &[bool]| {
            let is_level = |next: &NodeId| (lattice[*next].spot.position.z - height).abs() <= UNEVENNESS;
            lattice[id].beside[side]
                .filter(|next| !is_taken[next.index()] && is_level(next) && area_of(*next) == area)
        };
        row.clear();
        row.extend(std::iter::successors(Some(corner), |id| free_beside(*id, 0, &is_taken)));
        loop {
            row.iter().for_each(|id| is_taken[id.index()] = true);
            next_row.clear();
            next_row.extend(row.iter().map_while(|id| free_beside(*id, 1, &is_taken)));
            if next_row.len() < row.len() {
                break;
            }
            std::mem::swap(&mut row, &mut next_row);
        }
        let spacing = SPACING as i32;
        let (min, max) = (
            lattice[corner].cell * spacing - spacing / 2,
            lattice[row[row.len() - 1]].cell * spacing + spacing / 2,
        );
        patches.push(Patch([min.x, min.y, max.x, max.y, height.round() as i32, area as i32]));
    }
    patches
}
