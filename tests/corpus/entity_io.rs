//! Levels against their maps' entity lumps, read here in the plainest way.

use std::collections::BTreeSet;

use waysmith_level::{DeviceInput, Level};
use waysmith_map::{Entity, MapFile};

use crate::support::{level_of, source_maps};

const DOORS: [&str; 4] = ["func_door", "func_door_rotating", "func_movelinear", "prop_door_rotating"];
const BUTTONS: [&str; 3] = ["func_button", "func_rot_button", "momentary_rot_button"];
const ORDERS: [(&str, DeviceInput); 6] = [
    ("open", DeviceInput::Open),
    ("close", DeviceInput::Close),
    ("toggle", DeviceInput::Toggle),
    ("lock", DeviceInput::Lock),
    ("unlock", DeviceInput::Unlock),
    ("setposition", DeviceInput::SetPosition),
];

fn of_classes(entities: &[Entity], classes: &[&str]) -> Vec<u32> {
    (0..)
        .zip(entities)
        .filter(|(_, entity)| classes.contains(&entity.class()))
        .map(|(index, _)| index)
        .collect()
}

/// The button's entity, the door's, and what the one tells the other.
fn direct_outputs(entities: &[Entity]) -> BTreeSet<(u32, u32, DeviceInput)> {
    let mut outputs = BTreeSet::new();
    for button in of_classes(entities, &BUTTONS) {
        for (_, text) in entities[button as usize].pairs() {
            let [target, order, _, _, _] = text.split([',', '\x1b']).collect::<Vec<_>>()[..] else {
                continue;
            };
            let Some((_, input)) = ORDERS.iter().find(|(name, _)| name.eq_ignore_ascii_case(order)) else {
                continue;
            };
            let doors = of_classes(entities, &DOORS).into_iter();
            outputs.extend(
                doors
                    .filter(|door| entities[*door as usize].is_named(target))
                    .map(|door| (button, door, *input)),
            );
        }
    }
    outputs
}

fn is_an_effect(level: &Level, (button, door, input): (u32, u32, DeviceInput)) -> bool {
    let effects =
        level.buttons.iter().filter(|found| found.label.entity == button).flat_map(|found| &found.effects);
    let mut doors = effects.filter(|effect| effect.input == input).filter_map(|effect| effect.door);
    doors.any(|index| level.doors[index as usize].label.entity == door)
}

#[test]
#[ignore = "needs the corpus"]
fn every_door_and_button_is_accounted_for() {
    println!("\n| Map | Doors | Tagged | Buttons | Tagged | Fully modelled | Direct outputs | Areas |");
    let mut totals = [0; 7];
    for path in source_maps() {
        let (level, entities) = (level_of(&path), MapFile::read(&path).unwrap().parse().unwrap().entities);
        let doors = level.doors.iter().filter(|door| DOORS.contains(&door.label.class.as_str()));
        assert_eq!(
            Vec::from_iter(doors.map(|door| door.label.entity)),
            of_classes(&entities, &DOORS),
            "{path:?}"
        );
        let buttons = level.buttons.iter().map(|button| button.label.entity);
        assert_eq!(Vec::from_iter(buttons), of_classes(&entities, &BUTTONS), "{path:?}");
        for door in &level.doors {
            assert_ne!(door.role.is_some(), door.untagged.is_some(), "{path:?}: {door:?}");
        }
        for button in &level.buttons {
            assert_eq!(button.waypoints.is_empty(), button.untagged.is_some(), "{path:?}: {button:?}");
        }
        let direct = direct_outputs(&entities);
        direct.iter().for_each(|output| assert!(is_an_effect(&level, *output), "{path:?}: {output:?}"));

        let figures = [
            level.doors.len(),
            level.doors.iter().filter(|door| door.untagged.is_none()).count(),
            level.buttons.len(),
            level.buttons.iter().filter(|button| button.untagged.is_none()).count(),
            level.buttons.iter().filter(|button| button.unknowns.is_empty()).count(),
            direct.len(),
            level.areas.len(),
        ];
        if figures[0] + figures[2] > 0 {
            println!("| {} | {} |", level.map, figures.map(|figure| figure.to_string()).join(" | "));
        }
        totals.iter_mut().zip(figures).for_each(|(total, figure)| *total += figure);
    }
    println!("| All | {} |", totals.map(|total| total.to_string()).join(" | "));
    assert!(totals[5] > 0 && totals[4] * 10 >= totals[2] * 9);
}
