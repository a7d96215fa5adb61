//! Dropping from a puzzle whatever cannot matter, until what is left is what a person would draw.

mod regions;
mod values;

pub use regions::renumber;

use crate::{Precondition, Puzzle, RegionId, Tools};

/// For each region of a puzzle as it was, the one that it has become part of.
pub type Homes = Vec<Option<RegionId>>;

/// `is_wanted` gets the homes so far, and tells for each region whether it stays even if it is empty.
pub fn reduce(
    puzzle: &mut Puzzle,
    keeps_boxes: bool,
    is_wanted: impl Fn(&Homes, usize) -> Vec<bool>,
) -> Homes {
    let mut homes: Homes = (0..puzzle.regions.len()).map(Some).collect();
    settle_teams(puzzle);
    loop {
        let size = size_of(puzzle);
        values::reduce(puzzle);
        regions::merge(puzzle, &mut homes);
        drop_things(puzzle, keeps_boxes);
        if size_of(puzzle) == size {
            regions::bypass(puzzle, is_wanted(&homes, puzzle.regions.len()), &mut homes);
        }
        if size_of(puzzle) == size {
            return homes;
        }
    }
}

fn size_of(puzzle: &Puzzle) -> [usize; 6] {
    let values = puzzle.variables.iter().map(|variable| variable.values.len()).sum();
    let Puzzle { regions, passages, controls, plates, boxes, .. } = puzzle;
    [regions.len(), passages.len(), controls.len(), plates.len(), boxes.len(), values]
}

/// Keeps the steps whose needs pass, as that leaves them.
fn retain_needs(puzzle: &mut Puzzle, mut passes: impl FnMut(&mut Precondition) -> bool) {
    puzzle.passages.retain_mut(|way| passes(&mut way.needs));
    puzzle.controls.retain_mut(|control| passes(&mut control.needs));
    puzzle.plates.retain_mut(|plate| passes(&mut plate.needs));
}

fn settle_teams(puzzle: &mut Puzzle) {
    let players = puzzle.players.clone();
    retain_needs(puzzle, |needs| {
        if players.iter().all(|player| needs.admit(player)) {
            needs.team = None;
        }
        players.iter().any(|player| needs.admit(player))
    });
}

/// Keeps some items, and returns the new index of each old one.
fn compact<T>(items: &mut Vec<T>, stays: impl Fn(usize, &T) -> bool) -> Vec<Option<usize>> {
    let mut indices = 0..;
    let new = Vec::from_iter(
        items.iter().enumerate().map(|(index, item)| stays(index, item).then(|| indices.next())?),
    );
    let mut old = new.iter();
    items.retain(|_| old.next().is_some_and(Option::is_some));
    new
}

fn drop_things(puzzle: &mut Puzzle, keeps_boxes: bool) {
    let mut is_useful = vec![keeps_boxes || !puzzle.plates.is_empty(); puzzle.boxes.len()];
    puzzle.passages.iter().flat_map(|way| &way.on_boxes).for_each(|load| is_useful[*load] = true);
    let boxes = compact(&mut puzzle.boxes, |index, load| is_useful[index] && load.region.is_some());
    puzzle.passages.retain_mut(|way| {
        let is_climb = !way.on_boxes.is_empty();
        way.on_boxes = way.on_boxes.iter().filter_map(|load| boxes[*load]).collect();
        !is_climb || !way.on_boxes.is_empty()
    });
    puzzle.plates.retain(|_| !puzzle.boxes.is_empty());

    let hoists = puzzle.passages.iter().any(|way| !way.on_boxes.is_empty());
    let useful = (puzzle.controls.iter().map(|control| control.tool))
        .chain(puzzle.boxes.iter().map(|load| load.tool))
        .chain(hoists.then_some(Tools::GRAVITY))
        .fold(Tools::NONE, |all, tools| all | tools);
    let common = puzzle.players.iter().fold(useful, |common, player| common & puzzle.tools_of(player));
    let weapons = compact(&mut puzzle.weapons, |index, weapon| match weapon.region {
        Some(_) => !common.has(weapon.tools & useful),
        None => {
            weapon.tools & useful != Tools::NONE
                && puzzle.players.iter().any(|it| it.weapons.contains(&index))
        }
    });
    for player in &mut puzzle.players {
        player.weapons = player.weapons.iter().filter_map(|weapon| weapons[*weapon]).collect();
    }
}
