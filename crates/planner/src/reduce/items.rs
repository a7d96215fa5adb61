//! Dropping the boxes and weapons that no step needs.

use super::filter::compact;
use crate::model::{Puzzle, Tools};

/// Climbs and plates that are left without a box go too.
pub fn drop_useless_boxes(puzzle: &mut Puzzle, keeps_boxes: bool) {
    let plates = Vec::from_iter(puzzle.plates.iter().filter(|plate| plate.has_effects(&puzzle.events)));
    let mut is_useful = Vec::from_iter(
        (0..puzzle.boxes.len())
            .map(|box_id| keeps_boxes || plates.iter().any(|plate| !plate.refuses.contains(&box_id))),
    );
    for &box_id in puzzle.passages.iter().flat_map(|passage| &passage.on_boxes) {
        is_useful[box_id] = true;
    }
    let plates = &mut puzzle.plates;
    let new_ids = compact(&mut puzzle.boxes, |box_id, start| {
        is_useful[box_id] && (start.region.is_some() || plates.iter().any(|plate| plate.holds(start)))
    });
    for plate in plates {
        plate.refuses = plate.refuses.iter().filter_map(|box_id| new_ids[*box_id]).collect();
    }
    puzzle.passages.retain_mut(|passage| {
        let needs_box = !passage.on_boxes.is_empty();
        passage.on_boxes = passage.on_boxes.iter().filter_map(|box_id| new_ids[*box_id]).collect();
        !needs_box || !passage.on_boxes.is_empty()
    });
    if puzzle.boxes.is_empty() {
        puzzle.plates.clear();
    }
}

/// A weapon that lies about is useless if every player starts with all that it is good for.
pub fn drop_useless_weapons(puzzle: &mut Puzzle) {
    let can_hoist = puzzle.passages.iter().any(|passage| !passage.on_boxes.is_empty());
    let useful: Tools = (puzzle.controls.iter().map(|control| control.tool))
        .chain(puzzle.boxes.iter().map(|start| start.tool))
        .chain(can_hoist.then_some(Tools::GRAVITY_GUN))
        .collect();
    let common = puzzle.players.iter().fold(useful, |common, player| common & puzzle.tools_of(player));
    let new_ids = compact(&mut puzzle.weapons, |index, weapon| match weapon.region {
        Some(_) => !common.has(weapon.tools & useful),
        None => {
            weapon.tools & useful != Tools::NONE
                && puzzle.players.iter().any(|player| player.weapons.contains(&index))
        }
    });
    for player in &mut puzzle.players {
        player.weapons = player.weapons.iter().filter_map(|weapon| new_ids[*weapon]).collect();
    }
}
