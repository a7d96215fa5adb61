//! The parts of a puzzle that can be taken out, to see whether they matter.

use itertools::Itertools;
use waysmith_planner::{Action, EventId, Passage, PassageKind, Puzzle, RegionId, Step};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Element<'a> {
    /// A button, a key or anything else that is pressed, by its symbol.
    Control(&'a str),
    /// A plate for boxes, by its symbol.
    Plate(&'a str),
    /// What stepping onto or off a plate does.
    Trigger(EventId),
    Box(usize),
    Weapon(usize),
    /// A teleporter, or a fall with no way up in the same place.
    OneWay([RegionId; 2]),
}

pub fn all_elements(puzzle: &Puzzle) -> Vec<Element<'_>> {
    let controls =
        puzzle.controls.iter().flat_map(|it| it.lead_up.iter().map(|press| &press.name).chain([&it.name]));
    let is_one_way = |passage: &&Passage| match passage.kind {
        PassageKind::Teleport => true,
        PassageKind::Drop => {
            !puzzle.passages.iter().any(|back| (back.from, back.to) == (passage.to, passage.from))
        }
        _ => false,
    };
    let is_plate = |passage: &&Passage| !puzzle.regions[passage.to].label.is_empty();
    (controls.map(|name| Element::Control(&name.symbol)))
        .chain(puzzle.plates.iter().map(|plate| Element::Plate(&plate.name.symbol)))
        .chain(
            puzzle.passages.iter().filter(is_plate).filter_map(|passage| passage.event).map(Element::Trigger),
        )
        .chain((0..puzzle.boxes.len()).map(Element::Box))
        .chain(puzzle.weapons.iter().positions(|weapon| weapon.region.is_some()).map(Element::Weapon))
        .chain(
            puzzle
                .passages
                .iter()
                .filter(is_one_way)
                .map(|passage| Element::OneWay([passage.from, passage.to])),
        )
        .unique()
        .collect()
}

pub fn used_elements<'a>(puzzle: &'a Puzzle, plan: &[Step]) -> Vec<Element<'a>> {
    let mut used = Vec::new();
    for action in plan.iter().map(|step| step.action) {
        used.extend(action.box_id().map(Element::Box));
        match action {
            Action::Pass { passage } => {
                let passage = &puzzle.passages[passage];
                used.extend(passage.event.map(Element::Trigger));
                used.push(Element::OneWay([passage.from, passage.to]));
            }
            Action::Press { control } => {
                let control = &puzzle.controls[control];
                let names = control.lead_up.iter().map(|press| &press.name).chain([&control.name]);
                used.extend(names.map(|name| Element::Control(&name.symbol)));
            }
            Action::Take { weapon } => used.push(Element::Weapon(weapon)),
            Action::Load { plate, .. } | Action::Unload { plate, .. } => {
                used.push(Element::Plate(&puzzle.plates[plate].name.symbol))
            }
            Action::Climb { .. } | Action::Lift { .. } | Action::Hoist { .. } | Action::Drop { .. } => {}
        }
    }
    used
}

impl Element<'_> {
    pub fn removed_from(self, puzzle: &Puzzle) -> Puzzle {
        let mut puzzle = puzzle.clone();
        match self {
            Self::Control(symbol) => puzzle.controls.retain(|control| {
                control.name.symbol != symbol
                    && control.lead_up.iter().all(|press| press.name.symbol != symbol)
            }),
            Self::Plate(symbol) => puzzle.plates.retain(|plate| plate.name.symbol != symbol),
            Self::Trigger(event) => puzzle.events[event].clear(),
            Self::Box(box_id) => (puzzle.boxes[box_id].region, puzzle.boxes[box_id].plate) = (None, None),
            Self::Weapon(weapon) => puzzle.weapons[weapon].region = None,
            Self::OneWay(ends) => puzzle.passages.retain(|passage| [passage.from, passage.to] != ends),
        }
        puzzle
    }
}
