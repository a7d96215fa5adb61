//! Where boxes start if that is not simply on the floor: on a plate, in a template, or frozen.

use waysmith_level::{Level, LooseBox};
use waysmith_planner::{Event, Name, Plate, Puzzle, Tools};

use super::builder::PuzzleBuilder;
use super::place_graph::DeviceRequirement;

/// The triggers that a box is in as players find the map.
pub fn triggers_held_by<'a>(level: &Level, loose: &'a LooseBox) -> &'a [u32] {
    let is_there = loose.loose_while().is_none_or(|(id, state)| level.devices[id.index()].start == state);
    if is_there { &loose.starts_in } else { &[] }
}

impl PuzzleBuilder<'_> {
    /// Says which boxes each plate refuses, and where each box starts. The events must be there already.
    pub fn place_boxes(&self, puzzle: &mut Puzzle) {
        let level = self.causal_graph.level;
        let is_plate_of = |plate: &Plate, trigger: &u32| {
            plate.name.entity == Some(level.triggers[*trigger as usize].label.entity)
        };
        for (box_id, loose) in level.boxes.iter().enumerate() {
            let mut is_weight = false;
            for plate in &mut puzzle.plates {
                if loose.refused_by.iter().any(|trigger| is_plate_of(plate, trigger)) {
                    plate.refuses.push(box_id);
                } else {
                    is_weight = true;
                }
            }
            let start = &mut puzzle.boxes[box_id];
            // What is too heavy for bare hands may still be pushed.
            if is_weight && self.causal_graph.is_optimistic {
                start.tool = Tools::NONE;
            }
            let held = triggers_held_by(level, loose);
            let under =
                puzzle.plates.iter().find(|plate| held.iter().any(|trigger| is_plate_of(plate, trigger)));
            if let Some(plate) = under.filter(|_| start.region.is_some()) {
                start.region = None;
                start.plate = Some(plate.name.symbol.clone());
            }
        }
        for (box_id, loose) in level.boxes.iter().enumerate() {
            self.add_origin(puzzle, box_id, loose);
        }
    }

    /// A box that is not always there and loose starts on a plate of its own, off which it is taken while it is.
    fn add_origin(&self, puzzle: &mut Puzzle, box_id: usize, loose: &LooseBox) {
        let Some(((device, state), region)) = loose.loose_while().zip(puzzle.boxes[box_id].region) else {
            return;
        };
        let name = Name { entity: Some(loose.label.entity), ..Name::plain(format!("origin{box_id}")) };
        puzzle.boxes[box_id].region = None;
        puzzle.boxes[box_id].plate = Some(name.symbol.clone());
        let nothing = puzzle.events.len();
        puzzle.events.push(Event::new());
        puzzle.plates.push(Plate {
            name,
            region,
            precondition: self.precondition(&[DeviceRequirement { device, states: vec![state] }], None),
            refuses: (0..puzzle.boxes.len()).collect(),
            loaded: nothing,
            unloaded: nothing,
        });
    }
}
