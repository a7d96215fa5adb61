//! Checks a spec and resolves the names in it. Each error points at its place in the file.

mod names;

use glam::IVec2;
use names::{NameTable, check_entity_names, name_or_default, validated};
use waysmith_files::InputError;
use waysmith_game::Profile;
use waysmith_level::MAX_AREAS;

use crate::grid::MAX_CELL;
use crate::resolved::{
    DoorInput, ITEMS_PER_CELL, ResolvedButton, ResolvedDoor, ResolvedPassage, ResolvedRoom, ResolvedSpec,
};
use crate::spec::{self, Spec, SpecName, Two, unspanned};

/// The compiler allows 1,024 brush entities, and each door and button is one.
const MAX_PER_KIND: usize = 500;
const MAX_SPAWNS: usize = waysmith_level::MAX_PLAYERS as usize;
const MAX_ROOM_CELLS: i32 = 8;

const BUTTONS_PER_SIDE: usize = 2;

pub fn resolve(spec: &Spec, profile: &Profile) -> Result<ResolvedSpec, InputError> {
    check_counts(spec)?;
    let rooms = NameTable::new("room", MAX_AREAS, spec.rooms.iter().map(|room| room.name.clone()))?;
    let door_names = spec.doors.iter().enumerate();
    let door_names = door_names
        .map(|(number, door)| name_or_default(door.name.as_ref(), "door", number, door.between.0.first()));
    let doors = NameTable::new("door", MAX_PER_KIND, door_names)?;
    let button_names = spec.buttons.iter().enumerate().map(|(number, button)| {
        name_or_default(
            button.name.as_ref(),
            "button",
            number,
            button.room.as_ref().or(button.shot_from.as_ref()),
        )
    });
    let buttons = NameTable::new("button", MAX_PER_KIND, button_names)?;
    check_entity_names(spec, &doors)?;

    let mut resolved = ResolvedSpec::default();
    for (written, name) in spec.doors.iter().zip(&doors.names) {
        let door = ResolvedDoor { name: name.clone(), open: written.open, by_hand: written.by_hand };
        resolved.passages.push(passage(written.between.0.each_ref(), Some(door), &rooms)?);
    }
    for wall in &spec.walls {
        resolved.passages.push(passage([&wall.low, &wall.high], None, &rooms)?);
    }
    for (written, name) in spec.buttons.iter().zip(buttons.names) {
        resolved.buttons.push(button(written, name, &rooms, &doors)?);
    }
    for spawn in &spec.spawns {
        resolved.spawns.push(rooms.find(&spawn.room)?);
    }
    for item in &spec.boxes {
        resolved.boxes.push(rooms.find(&item.room)?);
    }
    for weapon in &spec.weapons {
        resolved.weapons.push((pickup_class(&weapon.class, profile)?, rooms.find(&weapon.room)?));
    }
    if let Some(goal) = &spec.goal {
        resolved.goal = Some(rooms.find(goal)?);
    }
    for (index, (written, name)) in spec.rooms.iter().zip(rooms.names).enumerate() {
        resolved.rooms.push(room(written, name, cells_needed(&resolved, index))?);
    }
    Ok(resolved)
}

/// The length of a row of cells that holds all of a room's contents.
fn cells_needed(resolved: &ResolvedSpec, room: usize) -> usize {
    let weapons = resolved.weapons.iter().map(|(_, room)| room);
    let items =
        resolved.spawns.iter().chain(&resolved.boxes).chain(weapons).filter(|other| **other == room).count();
    let buttons = resolved.buttons.iter().filter(|button| button.room == room);
    let shot_buttons = buttons.clone().filter(|button| button.is_shot).count();
    let pushed_buttons = buttons.count() - shot_buttons;
    let passages = resolved.passages.iter().filter(|passage| passage.rooms.contains(&room));
    let walls = passages.clone().filter(|passage| passage.door.is_none()).count();
    let sides = (pushed_buttons.div_ceil(BUTTONS_PER_SIDE) + walls).max(passages.count());
    // A row has two sides for each cell, and its two ends. Each button to shoot takes a cell's ceiling.
    let for_sides = sides.saturating_sub(2).div_ceil(2);
    items.div_ceil(ITEMS_PER_CELL).max(shot_buttons).max(for_sides).max(1)
}

fn passage(
    between: [&SpecName; 2],
    door: Option<ResolvedDoor>,
    rooms: &NameTable,
) -> Result<ResolvedPassage, InputError> {
    let rooms = [rooms.find(between[0])?, rooms.find(between[1])?];
    if rooms[0] == rooms[1] {
        return Err(InputError::at(
            between[1].span(),
            "this joins a room to itself",
            "name two different rooms",
        ));
    }
    Ok(ResolvedPassage { rooms, span: between[0].span(), door })
}

fn check_counts(spec: &Spec) -> Result<(), InputError> {
    let Some(first) = spec.rooms.first() else {
        return Err(InputError::at(
            0..0,
            "the spec has no rooms",
            "add `rooms`, a `[maze]` or an `[arena]`; see docs/specs.md",
        ));
    };
    if spec.spawns.is_empty() {
        let help = format!("add `spawns = [{{ room = {:?} }}]` above the first table", first.name.get_ref());
        return Err(InputError::at(first.name.span(), "the spec has no spawns", help));
    }
    let limits = [
        ("spawns", MAX_SPAWNS, spec.spawns.get(MAX_SPAWNS).map(|spawn| &spawn.room)),
        ("boxes", MAX_PER_KIND, spec.boxes.get(MAX_PER_KIND).map(|item| &item.room)),
        ("weapons", MAX_PER_KIND, spec.weapons.get(MAX_PER_KIND).map(|weapon| &weapon.room)),
        ("walls", MAX_PER_KIND, spec.walls.get(MAX_PER_KIND).map(|wall| &wall.low)),
    ];
    for (kind, max, first_too_many) in limits {
        if let Some(name) = first_too_many {
            return Err(InputError::at(
                name.span(),
                format!("there are more than {max} {kind}"),
                "remove some",
            ));
        }
    }
    Ok(())
}

fn room(written: &spec::RoomSpec, name: String, cells_needed: usize) -> Result<ResolvedRoom, InputError> {
    let default_size = unspanned(Two([(cells_needed as i32).min(MAX_ROOM_CELLS), 1]));
    let size = written.size.as_ref().unwrap_or(&default_size);
    if !size.get_ref().0.iter().all(|cells| (1..=MAX_ROOM_CELLS).contains(cells)) {
        let message = format!("a room is from 1 to {MAX_ROOM_CELLS} cells a side");
        return Err(InputError::at(size.span(), message, "sizes count cells of 384 units, not map units"));
    }
    let size = IVec2::from(size.get_ref().0);
    let is_out_of_range =
        |at: IVec2| at.min_element() < -MAX_CELL || at.saturating_add(size - 1).max_element() > MAX_CELL;
    if let Some(at) = written.at.as_ref().filter(|at| is_out_of_range(IVec2::from(at.get_ref().0))) {
        let message = format!("a room's cells must lie from -{MAX_CELL} to {MAX_CELL}");
        return Err(InputError::at(at.span(), message, "positions count cells of 384 units, not map units"));
    }
    Ok(ResolvedRoom {
        name,
        span: written.name.span(),
        at: written.at.as_ref().map(|at| IVec2::from(at.get_ref().0)),
        size,
    })
}

fn button(
    written: &spec::ButtonSpec,
    name: String,
    rooms: &NameTable,
    doors: &NameTable,
) -> Result<ResolvedButton, InputError> {
    let ((Some(room), None) | (None, Some(room))) = (&written.room, &written.shot_from) else {
        let lists = [&written.toggles, &written.opens, &written.closes];
        let near = written.shot_from.iter().chain(&written.name).chain(lists.into_iter().flatten()).next();
        let help = "give `room` for one that is pushed, or `shot_from` for one that is shot";
        return Err(InputError::at(
            near.map_or(0..0, SpecName::span),
            format!("`{name}` must be either pushed or shot"),
            help,
        ));
    };
    let mut outputs: Vec<(String, DoorInput)> = Vec::new();
    for (input, targets) in [
        (DoorInput::Toggle, &written.toggles),
        (DoorInput::Open, &written.opens),
        (DoorInput::Close, &written.closes),
    ] {
        for target in targets {
            let door = &doors.names[doors.find(target)?];
            match outputs.iter().find(|(known, _)| known == door) {
                Some((_, known)) if *known == input => {}
                Some(_) => {
                    let message = format!("`{name}` does two things to `{door}`");
                    return Err(InputError::at(target.span(), message, "name the door in one list only"));
                }
                None => outputs.push((door.clone(), input)),
            }
        }
    }
    Ok(ResolvedButton {
        name,
        room: rooms.find(room)?,
        is_shot: written.shot_from.is_some(),
        once: written.once,
        outputs,
    })
}

fn pickup_class(written: &SpecName, profile: &Profile) -> Result<String, InputError> {
    let class = validated(written)?;
    if profile.role(&class).is_pickup() {
        return Ok(class);
    }
    let known = [&profile.entities.scoped_weapons, &profile.entities.gravity_guns];
    let known: Vec<&str> = known.into_iter().flatten().map(String::as_str).collect();
    let examples = if known.is_empty() { String::new() } else { format!(", such as {}", known.join(" or ")) };
    let message = format!("`{class}` is not a pickup in {}", profile.name);
    Err(InputError::at(written.span(), message, format!("give the class name of one{examples}")))
}
