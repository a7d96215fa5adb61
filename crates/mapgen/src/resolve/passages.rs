//! Resolves what joins two rooms through their wall.

use std::ops::RangeInclusive;

use waysmith_files::InputError;
use waysmith_game::{Ladders, Profile};

use super::names::SpecNames;
use crate::resolved::{PassageKind, ResolvedDoor, ResolvedPassage};
use crate::spec::{DoorSpec, Spec, SpecName};

const SECONDS_OPEN: RangeInclusive<f32> = 0.5..=600.0;

/// The doors come first and the lifts next, so that each has the index of its name.
pub fn resolve(
    spec: &Spec,
    names: &SpecNames,
    profile: &Profile,
) -> Result<Vec<ResolvedPassage>, InputError> {
    let mut passages = Vec::new();
    let mut add = |between: [&SpecName; 2], kind| -> Result<(), InputError> {
        passages.push(ResolvedPassage {
            rooms: names.rooms.find_two(between)?,
            span: between[0].span(),
            kind,
        });
        Ok(())
    };
    for (written, name) in spec.doors.iter().zip(&names.doors.names) {
        add(written.between.0.each_ref(), PassageKind::Door(door(written, name)?))?;
    }
    for (lift, name) in spec.lifts.iter().zip(&names.doors.names[spec.doors.len()..]) {
        add([&lift.low, &lift.high], PassageKind::Lift { name: name.clone(), has_button: !lift.remote })?;
    }
    for wall in &spec.walls {
        add([&wall.low, &wall.high], PassageKind::Wall)?;
    }
    for drop in &spec.drops {
        add([&drop.to, &drop.from], PassageKind::Drop)?;
    }
    for ladder in &spec.ladders {
        if profile.movement.ladders == Ladders::None {
            let message = format!("{} has no ladders", profile.name);
            return Err(InputError::at(ladder.low.span(), message, "choose another `game`"));
        }
        add([&ladder.low, &ladder.high], PassageKind::Ladder)?;
    }
    for window in &spec.windows {
        add(window.between.0.each_ref(), PassageKind::Window)?;
    }
    Ok(passages)
}

fn door(written: &DoorSpec, name: &str) -> Result<ResolvedDoor, InputError> {
    if let Some(seconds) = &written.closes_after {
        if !SECONDS_OPEN.contains(seconds.get_ref()) {
            let message =
                format!("this must be from {} to {} seconds", SECONDS_OPEN.start(), SECONDS_OPEN.end());
            return Err(InputError::at(seconds.span(), message, "leave it out for a door that stays open"));
        }
        if written.open {
            return Err(InputError::at(
                seconds.span(),
                "a door that closes again starts closed",
                "leave out `open`",
            ));
        }
    }
    Ok(ResolvedDoor {
        name: name.into(),
        open: written.open,
        by_hand: written.by_hand,
        closes_after: written.closes_after.as_ref().map(|seconds| *seconds.get_ref()),
        is_locked: false,
        is_held: false,
    })
}
