//! Resolves what works doors: buttons and their groups, keys and plates.

use std::ops::RangeInclusive;

use waysmith_files::InputError;

use super::names::SpecNames;
use crate::resolved::{
    ButtonKind, DoorInput, Outputs, PassageKind, ResolvedButton, ResolvedDoor, ResolvedGroup,
    ResolvedPassage, ResolvedPlate, ResolvedSpec,
};
use crate::spec::{ButtonGroupSpec, ButtonSpec, Spec, SpecName};

/// The puzzle model follows a race of up to four presses.
const GROUP_SIZES: RangeInclusive<usize> = 2..=4;

/// The passages must be there already.
pub fn resolve(spec: &Spec, names: &SpecNames, resolved: &mut ResolvedSpec) -> Result<(), InputError> {
    for (written, name) in spec.buttons.iter().zip(&names.buttons.names) {
        resolved.buttons.push(button(written, name, names, &resolved.passages)?);
    }
    for group in &spec.button_groups {
        add_group(group, names, resolved)?;
    }
    for (key, name) in spec.keys.iter().zip(&names.keys.names) {
        let mut outputs = Vec::new();
        for written in &key.unlocks {
            let door = door_named(written, names, resolved)?;
            if door.open {
                return Err(InputError::at(
                    written.span(),
                    "a locked door starts closed",
                    "leave out its `open`",
                ));
            }
            door.is_locked = true;
            outputs.push((door.name.clone(), DoorInput::Unlock));
        }
        let (name, room) = (name.clone(), names.rooms.find(&key.room)?);
        resolved.buttons.push(ResolvedButton {
            name,
            room,
            kind: ButtonKind::Key,
            once: true,
            outputs,
            groups: Vec::new(),
        });
    }
    for (plate, name) in spec.plates.iter().zip(&names.plates.names) {
        let mut holds = Vec::new();
        for written in &plate.holds {
            let door = door_named(written, names, resolved)?;
            if door.closes_after.is_some() {
                let message = format!("`{}` would close while the plate is down", door.name);
                return Err(InputError::at(written.span(), message, "leave out its `closes_after`"));
            }
            door.is_held = true;
            holds.push(door.name.clone());
        }
        let room = names.rooms.find(&plate.room)?;
        resolved.plates.push(ResolvedPlate { name: name.clone(), room, weight: plate.weight, holds });
    }
    Ok(())
}

fn door_named<'a>(
    name: &SpecName,
    names: &SpecNames,
    resolved: &'a mut ResolvedSpec,
) -> Result<&'a mut ResolvedDoor, InputError> {
    match &mut resolved.passages[names.doors.find(name)?].kind {
        PassageKind::Door(door) => Ok(door),
        _ => Err(InputError::at(
            name.span(),
            format!("`{name}` is a lift, which only buttons work"),
            "name a door",
        )),
    }
}

fn button(
    written: &ButtonSpec,
    name: &str,
    names: &SpecNames,
    passages: &[ResolvedPassage],
) -> Result<ResolvedButton, InputError> {
    let lists = [&written.toggles, &written.opens, &written.closes];
    let mistake = |help: &str| {
        let near = written.shot_from.iter().chain(&written.name).chain(lists.into_iter().flatten()).next();
        InputError::at(
            near.map_or(0..0, SpecName::span),
            format!("`{name}` must be either pushed or shot"),
            help,
        )
    };
    let (room, kind) = match (&written.room, &written.shot_from) {
        (Some(room), None) => (names.rooms.find(room)?, ButtonKind::Pushed),
        (None, Some(room)) => (names.rooms.find(room)?, ButtonKind::InShaft),
        (Some(room), Some(from)) => {
            let [room, from] = [names.rooms.find(room)?, names.rooms.find(from)?];
            let is_window = |it: &ResolvedPassage| {
                matches!(it.kind, PassageKind::Window)
                    && (it.rooms == [room, from] || it.rooms == [from, room])
            };
            let help = "leave out `room` or `shot_from`, or put a window between the two rooms";
            (
                room,
                ButtonKind::BehindWindow(passages.iter().position(is_window).ok_or_else(|| mistake(help))?),
            )
        }
        (None, None) => {
            return Err(mistake("give `room` for one that is pushed, or `shot_from` for one that is shot"));
        }
    };
    let outputs = outputs(&format!("`{name}`"), lists, names)?;
    Ok(ResolvedButton { name: name.into(), room, kind, once: written.once, outputs, groups: Vec::new() })
}

fn add_group(
    group: &ButtonGroupSpec,
    names: &SpecNames,
    resolved: &mut ResolvedSpec,
) -> Result<(), InputError> {
    let (index, members) = (resolved.groups.len(), group.buttons.get_ref());
    if !GROUP_SIZES.contains(&members.len()) {
        let message = format!("a group has from {} to {} buttons", GROUP_SIZES.start(), GROUP_SIZES.end());
        return Err(InputError::at(
            group.buttons.span(),
            message,
            "name one for each player who is to take part",
        ));
    }
    for member in members {
        let groups = &mut resolved.buttons[names.buttons.find(member)?].groups;
        if groups.contains(&index) {
            return Err(InputError::at(member.span(), "this button is in the group twice", "name another"));
        }
        groups.push(index);
    }
    let outputs = outputs("the group", [&group.toggles, &group.opens, &group.closes], names)?;
    resolved.groups.push(ResolvedGroup { size: members.len(), outputs });
    Ok(())
}

/// `lists` has the doors that `subject` toggles, opens and closes.
fn outputs(subject: &str, lists: [&Vec<SpecName>; 3], names: &SpecNames) -> Result<Outputs, InputError> {
    let mut outputs = Outputs::new();
    for (input, targets) in [DoorInput::Toggle, DoorInput::Open, DoorInput::Close].into_iter().zip(lists) {
        for target in targets {
            let door = &names.doors.names[names.doors.find(target)?];
            match outputs.iter().find(|(known, _)| known == door) {
                Some((_, known)) if *known == input => {}
                Some(_) => {
                    let message = format!("{subject} does two things to `{door}`");
                    return Err(InputError::at(target.span(), message, "name the door in one list only"));
                }
                None => outputs.push((door.clone(), input)),
            }
        }
    }
    Ok(outputs)
}
