//! A spec that has been checked, with indices in place of names.

mod names;

use std::ops::Range;

use glam::IVec2;
use names::{Roll, check_entity_names, name_or, plain};
use waysmith_game::Profile;
use waysmith_level::{InputError, MOST_AREAS};

use crate::layout::REACH;
use crate::spec::{self, Name, Spec, Two, unwritten};

/// The compiler allows 1,024 brush entities, and each door and button is one.
const MOST_OF_A_KIND: usize = 500;
const MOST_SPAWNS: usize = waysmith_level::MOST_PLAYERS as usize;
const WIDEST_ROOM: i32 = 8;
/// What one cell has places for.
pub const THINGS_IN_A_CELL: usize = 8;
const BUTTONS_ON_A_SIDE: usize = 2;

pub struct Puzzle {
    pub rooms: Vec<Room>,
    /// The doors in their order, and then the walls.
    pub passages: Vec<Passage>,
    pub buttons: Vec<Button>,
    /// The room of each.
    pub spawns: Vec<usize>,
    pub boxes: Vec<usize>,
    pub weapons: Vec<(String, usize)>,
    pub goal: Option<usize>,
}

pub struct Room {
    pub name: String,
    pub span: Range<usize>,
    pub at: Option<IVec2>,
    pub size: IVec2,
}

pub struct Passage {
    /// For a wall, the low one first.
    pub rooms: [usize; 2],
    pub span: Range<usize>,
    /// A wall has none.
    pub door: Option<Door>,
}

pub struct Door {
    pub name: String,
    pub open: bool,
    pub by_hand: bool,
}

pub struct Button {
    pub name: String,
    pub room: usize,
    pub is_shot: bool,
    pub once: bool,
    /// A door's name, and the input that it gets.
    pub outputs: Vec<(String, &'static str)>,
}

impl Puzzle {
    pub fn of(spec: &Spec, profile: &Profile) -> Result<Self, InputError> {
        check_counts(spec)?;
        let rooms = Roll::new("room", MOST_AREAS, spec.rooms.iter().map(|room| room.name.clone()))?;
        let door_names = spec
            .doors
            .iter()
            .zip(0..)
            .map(|(door, number)| name_or(door.name.as_ref(), "door", number, door.between.0.first()));
        let doors = Roll::new("door", MOST_OF_A_KIND, door_names)?;
        let button_names = spec.buttons.iter().zip(0..).map(|(button, number)| {
            name_or(
                button.name.as_ref(),
                "button",
                number,
                button.room.as_ref().or(button.shot_from.as_ref()),
            )
        });
        let buttons = Roll::new("button", MOST_OF_A_KIND, button_names)?;
        check_entity_names(spec, &doors)?;

        let mut passages = Vec::new();
        for (door, name) in spec.doors.iter().zip(&doors.names) {
            let leaf = Door { name: name.clone(), open: door.open, by_hand: door.by_hand };
            passages.push(rooms.pair(door.between.0.each_ref(), Some(leaf))?);
        }
        for wall in &spec.walls {
            passages.push(rooms.pair([&wall.low, &wall.high], None)?);
        }
        let homes = |things: &[spec::ItemSpec]| {
            things.iter().map(|thing| rooms.find(&thing.room)).collect::<Result<_, _>>()
        };
        let weapon = |weapon: &spec::WeaponSpec| {
            Ok((pickup_class(&weapon.class, profile)?, rooms.find(&weapon.room)?))
        };
        let mut puzzle = Self {
            rooms: Vec::new(),
            passages,
            buttons: (spec.buttons.iter().zip(buttons.names))
                .map(|(written, name)| button(written, name, &rooms, &doors))
                .collect::<Result<_, _>>()?,
            spawns: homes(&spec.spawns)?,
            boxes: homes(&spec.boxes)?,
            weapons: spec.weapons.iter().map(weapon).collect::<Result<_, InputError>>()?,
            goal: spec.goal.as_ref().map(|goal| rooms.find(goal)).transpose()?,
        };
        for (index, (written, name)) in spec.rooms.iter().zip(rooms.names).enumerate() {
            puzzle.rooms.push(room(written, name, puzzle.cells_needed(index))?);
        }
        Ok(puzzle)
    }

    /// The length of a row of cells that holds all of a room's contents.
    fn cells_needed(&self, room: usize) -> usize {
        let weapons = self.weapons.iter().map(|(_, home)| home);
        let things =
            self.spawns.iter().chain(&self.boxes).chain(weapons).filter(|home| **home == room).count();
        let buttons = |is_shot| {
            self.buttons.iter().filter(|button| (button.room, button.is_shot) == (room, is_shot)).count()
        };
        let passages = self.passages.iter().filter(|passage| passage.rooms.contains(&room));
        let walls = passages.clone().filter(|passage| passage.door.is_none()).count();
        // A row has two sides for each cell, and its ends.
        let sides = (buttons(false).div_ceil(BUTTONS_ON_A_SIDE) + walls).max(passages.count());
        [1, things.div_ceil(THINGS_IN_A_CELL), buttons(true), sides.saturating_sub(2).div_ceil(2)]
            .into_iter()
            .fold(0, usize::max)
    }

    /// `` `a`, `b` and `c` ``.
    pub fn names(&self, rooms: impl IntoIterator<Item = usize>) -> String {
        let mut names: Vec<String> =
            rooms.into_iter().map(|room| format!("`{}`", self.rooms[room].name)).collect();
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
    }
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
    let surplus = [
        ("spawns", MOST_SPAWNS, spec.spawns.get(MOST_SPAWNS).map(|spawn| &spawn.room)),
        ("boxes", MOST_OF_A_KIND, spec.boxes.get(MOST_OF_A_KIND).map(|thing| &thing.room)),
        ("weapons", MOST_OF_A_KIND, spec.weapons.get(MOST_OF_A_KIND).map(|weapon| &weapon.room)),
        ("walls", MOST_OF_A_KIND, spec.walls.get(MOST_OF_A_KIND).map(|wall| &wall.low)),
    ];
    let too_many = |(kind, most, name): (&str, usize, Option<&Name>)| {
        Some(InputError::at(name?.span(), format!("there are more than {most} {kind}"), "remove some"))
    };
    surplus.into_iter().find_map(too_many).map_or(Ok(()), Err)
}

fn room(written: &spec::RoomSpec, name: String, cells_needed: usize) -> Result<Room, InputError> {
    let fitting = unwritten(Two([(cells_needed as i32).min(WIDEST_ROOM), 1]));
    let size = written.size.as_ref().unwrap_or(&fitting);
    if !size.get_ref().0.iter().all(|cells| (1..=WIDEST_ROOM).contains(cells)) {
        let message = format!("a room is from 1 to {WIDEST_ROOM} cells a side");
        return Err(InputError::at(size.span(), message, "sizes count cells of 384 units, not map units"));
    }
    let size = IVec2::from(size.get_ref().0);
    let is_beyond =
        |at: IVec2| at.min_element() < -REACH || at.saturating_add(size - 1).max_element() > REACH;
    if let Some(at) = written.at.as_ref().filter(|at| is_beyond(IVec2::from(at.get_ref().0))) {
        let message = format!("a room's cells must lie from -{REACH} to {REACH}");
        return Err(InputError::at(at.span(), message, "positions count cells of 384 units, not map units"));
    }
    Ok(Room {
        name,
        span: written.name.span(),
        at: written.at.as_ref().map(|at| IVec2::from(at.get_ref().0)),
        size,
    })
}

fn button(
    written: &spec::ButtonSpec,
    name: String,
    rooms: &Roll,
    doors: &Roll,
) -> Result<Button, InputError> {
    let ((Some(room), None) | (None, Some(room))) = (&written.room, &written.shot_from) else {
        let lists = [&written.toggles, &written.opens, &written.closes];
        let near = written.shot_from.iter().chain(&written.name).chain(lists.into_iter().flatten()).next();
        let help = "give `room` for one that is pushed, or `shot_from` for one that is shot";
        return Err(InputError::at(
            near.map_or(0..0, Name::span),
            format!("`{name}` must be either pushed or shot"),
            help,
        ));
    };
    let mut outputs: Vec<(String, &'static str)> = Vec::new();
    for (input, targets) in
        [("Toggle", &written.toggles), ("Open", &written.opens), ("Close", &written.closes)]
    {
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
    Ok(Button {
        name,
        room: rooms.find(room)?,
        is_shot: written.shot_from.is_some(),
        once: written.once,
        outputs,
    })
}

fn pickup_class(written: &Name, profile: &Profile) -> Result<String, InputError> {
    let class = plain(written)?;
    if profile.role(&class).is_pickup() {
        return Ok(class);
    }
    let known = [&profile.entities.scoped_weapons, &profile.entities.gravity_guns];
    let known: Vec<&str> = known.into_iter().flatten().map(String::as_str).collect();
    let examples = if known.is_empty() { String::new() } else { format!(", such as {}", known.join(" or ")) };
    let message = format!("`{class}` is no pickup of {}", profile.name);
    Err(InputError::at(written.span(), message, format!("give the class name of one{examples}")))
}
