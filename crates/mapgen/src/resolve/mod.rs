//! Checks a spec and resolves the names in it. Each error points at its place in the file.

mod controls;
mod names;
mod passages;

use glam::IVec2;
use names::{NameTable, SpecNames, validated};
use waysmith_files::InputError;
use waysmith_game::Profile;
use waysmith_level::default_player_name;

use crate::grid::MAX_CELL;
use crate::resolved::{ButtonKind, ITEMS_PER_CELL, PADS_PER_CELL, ResolvedRoom, ResolvedSpec};
use crate::spec::{self, Spec, SpecName, Two, unspanned};

/// The compiler allows 1,024 brush entities, and each door and button is one.
const MAX_PER_KIND: usize = 500;
const MAX_SPAWNS: usize = waysmith_level::MAX_PLAYERS as usize;
const MAX_ROOM_CELLS: i32 = 8;

const BUTTONS_PER_SIDE: usize = 2;

pub fn resolve(spec: &Spec, profile: &Profile) -> Result<ResolvedSpec, InputError> {
    check_counts(spec)?;
    let names = SpecNames::of(spec)?;
    let rooms = &names.rooms;
    let mut resolved = ResolvedSpec {
        passages: passages::resolve(spec, &names, profile)?,
        player_names: player_names(spec)?,
        clues: spec.clues.clone(),
        ..ResolvedSpec::default()
    };
    controls::resolve(spec, &names, &mut resolved)?;
    for teleporter in &spec.teleporters {
        resolved.teleporters.push(rooms.find_two([&teleporter.from, &teleporter.to])?);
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
    for (index, (written, name)) in spec.rooms.iter().zip(names.rooms.names).enumerate() {
        resolved.rooms.push(room(written, name, cells_needed(&resolved, index))?);
    }
    Ok(resolved)
}

fn player_names(spec: &Spec) -> Result<Vec<String>, InputError> {
    if spec.spawns.iter().all(|spawn| spawn.name.is_none()) {
        return Ok(Vec::new());
    }
    let given = spec.spawns.iter().filter_map(|spawn| spawn.name.clone());
    let taken = NameTable::new("player", MAX_SPAWNS, given)?.names;
    let mut spare = (0..).map(default_player_name).filter(|name| !taken.contains(&name.to_ascii_lowercase()));
    let name = |spawn: &spec::SpawnSpec| {
        spawn.name.as_ref().map(|name| name.get_ref().trim().to_owned()).or_else(|| spare.next())
    };
    Ok(spec.spawns.iter().filter_map(name).collect())
}

/// The length of a row of cells that holds all of a room's contents.
fn cells_needed(resolved: &ResolvedSpec, room: usize) -> usize {
    let weapons = resolved.weapons.iter().map(|(_, room)| room);
    let pads = resolved.pad_rooms().filter(|other| *other == room).count();
    let items =
        resolved.spawns.iter().chain(&resolved.boxes).chain(weapons).filter(|other| **other == room).count();
    let buttons = resolved.buttons.iter().filter(|button| button.room == room);
    let in_shafts = buttons.clone().filter(|button| button.kind == ButtonKind::InShaft).count();
    let on_walls = buttons.count() - in_shafts;
    let passages = resolved.passages.iter().filter(|passage| passage.rooms.contains(&room));
    let without_buttons = passages.clone().filter(|passage| passage.door().is_none()).count();
    let sides = (on_walls.div_ceil(BUTTONS_PER_SIDE) + without_buttons).max(passages.count());
    // A row has two sides for each cell, and its two ends. Each shaft takes a cell's ceiling.
    let for_sides = sides.saturating_sub(2).div_ceil(2);
    (items + pads)
        .div_ceil(ITEMS_PER_CELL)
        .max(pads.div_ceil(PADS_PER_CELL))
        .max(in_shafts)
        .max(for_sides)
        .max(1)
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
        ("drops", MAX_PER_KIND, spec.drops.get(MAX_PER_KIND).map(|drop| &drop.from)),
        ("ladders", MAX_PER_KIND, spec.ladders.get(MAX_PER_KIND).map(|ladder| &ladder.low)),
        ("teleporters", MAX_PER_KIND, spec.teleporters.get(MAX_PER_KIND).map(|it| &it.from)),
        ("windows", MAX_PER_KIND, spec.windows.get(MAX_PER_KIND).map(|it| &it.between.0[0])),
        ("button groups", MAX_PER_KIND, spec.button_groups.get(MAX_PER_KIND).map(|_| &first.name)),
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
