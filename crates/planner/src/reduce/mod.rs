//! Simplifying a puzzle to a fixpoint, without changing what players can achieve.
//!
//! Each round drops unreachable values and merges equivalent ones ([`variables`]), merges regions between
//! which players move freely ([`regions`]), and drops useless boxes and weapons ([`items`]). When a round
//! changes nothing, the regions that players only pass through are contracted.

mod filter;
mod items;
mod regions;
mod variables;

use filter::retain_by_precondition;
pub use regions::{RegionMap, renumber_regions};

use crate::model::Puzzle;

/// Reduces a puzzle in place, and returns where its regions went. The regions are left without names.
///
/// `protected_regions` gets the map so far and the current number of regions. It says for each of those
/// whether it must stay even if players only pass through it.
pub fn reduce(
    puzzle: &mut Puzzle,
    keeps_boxes: bool,
    protected_regions: impl Fn(&RegionMap, usize) -> Vec<bool>,
) -> RegionMap {
    let mut region_map: RegionMap = (0..puzzle.regions.len()).map(Some).collect();
    resolve_teams(puzzle);
    loop {
        let before = size(puzzle);
        variables::reduce(puzzle);
        regions::merge(puzzle, &mut region_map);
        items::drop_useless_boxes(puzzle, keeps_boxes);
        items::drop_useless_weapons(puzzle);
        if size(puzzle) == before {
            regions::contract(puzzle, protected_regions(&region_map, puzzle.regions.len()), &mut region_map);
        }
        if size(puzzle) == before {
            return region_map;
        }
    }
}

fn size(puzzle: &Puzzle) -> [usize; 6] {
    let values = puzzle.variables.iter().map(|variable| variable.values.len()).sum();
    let Puzzle { regions, passages, controls, plates, boxes, .. } = puzzle;
    [regions.len(), passages.len(), controls.len(), plates.len(), boxes.len(), values]
}

/// Drops the team restrictions that every player meets, and the steps whose restriction none meets.
fn resolve_teams(puzzle: &mut Puzzle) {
    let teams = Vec::from_iter(puzzle.players.iter().map(|player| player.team));
    retain_by_precondition(puzzle, |precondition| {
        if teams.iter().all(|team| precondition.admits_team(*team)) {
            precondition.team = None;
        }
        teams.iter().any(|team| precondition.admits_team(*team))
    });
}
