//! The few lines that tell what came of a map.

use std::collections::BTreeMap;
use std::fmt::Display;

pub use waysmith_check::count;
use waysmith_level::{
    EntityRef, Level, MissingInstance, Place, Routes, SkipReason, Tag, Unplaced, WaypointId, coordinates,
};

use crate::console;

/// `12 walk, 3 drop`.
pub fn tally(counts: impl IntoIterator<Item = (impl Display, usize)>) -> String {
    counts.into_iter().map(|(name, count)| format!("{count} {name}")).collect::<Vec<_>>().join(", ")
}

pub fn contents(level: &Level) -> String {
    let mut kinds = BTreeMap::new();
    level.links.iter().for_each(|link| *kinds.entry(link.kind).or_insert(0) += 1);
    let kinds = tally(kinds.into_iter().map(|(kind, count)| (kind.name(), count)));
    format!("{}, {} ({kinds})", count(level.waypoints.len(), "waypoint"), count(level.links.len(), "link"))
}

/// A line each for the areas and doors, the buttons, the boxes and the goal, where there are any.
pub fn fittings(level: &Level) -> Vec<String> {
    let mut lines = vec![format!("  {}", count(level.areas.len(), "area"))];
    if !level.doors.is_empty() {
        let untagged = untagged(level.doors.iter().map(|door| door.untagged));
        lines.push(format!("  {}{untagged}", count(level.doors.len(), "door")));
    }
    if !level.buttons.is_empty() {
        let modelled = level.buttons.iter().filter(|button| button.unknowns.is_empty()).count();
        let untagged = untagged(level.buttons.iter().map(|button| button.untagged));
        lines
            .push(format!("  {}, {modelled} fully modelled{untagged}", count(level.buttons.len(), "button")));
    }
    if let Some(goal) = &level.goal {
        let (at, remark) =
            (goal.position, if goal.waypoint.is_some() { "" } else { ", to which no way was found" });
        lines.push(format!("  the goal is at {}{remark}", coordinates(at)));
    }
    lines
}

fn untagged(reasons: impl Iterator<Item = Option<SkipReason>>) -> String {
    let mut counts = BTreeMap::new();
    reasons.flatten().for_each(|reason| *counts.entry(reason.name()).or_insert(0) += 1);
    if counts.is_empty() { String::new() } else { format!(" (untagged: {})", tally(counts)) }
}

/// A line for each thing in the map that the level does not account for.
pub fn omissions(level: &Level) -> Vec<String> {
    let omissions = &level.omissions;
    let mut lines = Vec::new();
    if omissions.props_without_model > 0 {
        let props = count(omissions.props_without_model, "solid prop");
        lines.push(format!("  warning: {props} had no model, so links may pass through them"));
        if console::is_first_mention("game-dir") {
            lines.push(
                "  help: generate with --game-dir for each game or mod that has them (the folder with gameinfo.txt), or save them once with prop-hulls"
                    .into(),
            );
        }
    }
    if let Some(MissingInstance { file, entity }) = omissions.missing_instances.first() {
        let instances = count(omissions.missing_instances.len(), "instance");
        lines.push(format!(
            "  warning: the level lacks {instances} whose file was not found, such as `{file}` of {entity}"
        ));
        lines.push(
            "  help: put the files beside the map or under its `maps` folder, or give --game-dir".into(),
        );
    }
    if let Some(leak) = &omissions.leak {
        lines.push(format!("  warning: the map leaks: {leak}"));
        lines.extend(leak.outside.map(|at| {
            format!("  warning: players get outside at {}, where the waypoints stop", coordinates(at))
        }));
        lines.push("  help: move the entity inside, or close the gap with world brushes; entities, func_detail, terrain, glass and water do not seal".into());
    }
    if let Some(version) = omissions.unread_prop_version {
        lines.push(format!(
            "  warning: static props were not read, because their lump has the unknown version {version}"
        ));
    }
    lines.extend(unplaced(&omissions.unusable_spawns, "warning: no player can stand at", "spawn"));
    lines.extend(unplaced(&omissions.unreached_pickups, "note: no way was found to", "pickup"));
    lines.extend(unplaced(&omissions.unreached_objectives, "note: no way was found to", "other place"));
    let stand_ins = level.doors.iter().filter(|door| door.assumed_size).count();
    if stand_ins > 0 {
        lines.push(format!("  note: {} had no model, and got a stock door's size", count(stand_ins, "door")));
    }
    if let Some(unknown) = level.unknowns.first() {
        let EntityRef { class, name, source, .. } = &level.devices[unknown.device.index()].label;
        let (things, example) = (count(level.unknowns.len(), "thing"), [class, name, &unknown.detail]);
        let example: Vec<&str> =
            example.into_iter().map(String::as_str).filter(|word| !word.is_empty()).collect();
        lines.push(format!(
            "  note: the wiring has {things} not modelled, such as {}{source}",
            example.join(" ")
        ));
    }
    for at in &omissions.unmatched_areas {
        lines.push(format!("  warning: the area at {} has no reachable floor below it", coordinates(*at)));
    }
    lines.extend((0..level.edits.len()).flat_map(|index| remarks_on_edit(level, index)));
    if !level.edits.is_empty() {
        lines.extend(cut_off(level));
    }
    lines
}

/// What is wrong with an edit, and what it loses.
pub fn remarks_on_edit(level: &Level, index: usize) -> Vec<String> {
    let losses = level.edits[index].lost.iter().map(|what| loss(level, index, what));
    misfit(level, index).into_iter().chain(losses).collect()
}

pub fn loss(level: &Level, index: usize, what: &str) -> String {
    format!("  warning: edit {} ({}) loses {what}", index + 1, level.edits[index].edit)
}

/// What is wrong with an edit, if anything is.
pub fn misfit(level: &Level, index: usize) -> Option<String> {
    let (message, remedy) = level.edits[index].complaint(index + 1)?;
    let severity = if level.edits[index].misfit?.is_idle() { "note" } else { "warning" };
    Some(format!("  {severity}: {message}\n  help: {remedy}"))
}

/// Edits can take the only way to a place, or add a place that has none.
pub fn cut_off(level: &Level) -> Vec<String> {
    let routes = Routes::new(level);
    let reached = routes.after(routes.ids().filter(|id| level.waypoint(*id).is_spawn()), |_| true);
    let is_apart = |id: &WaypointId| !reached[id.index()];
    let apart = Vec::from_iter(routes.ids().filter(is_apart).map(|id| level.waypoint(id)));
    let Some(first) = apart.first() else { return Vec::new() };
    let mut places = vec![format!(
        "{}, such as that at {}",
        count(apart.len(), "waypoint"),
        Place::Position(first.position)
    )];
    let mut classes = BTreeMap::new();
    for tag in apart.iter().flat_map(|waypoint| &waypoint.tags) {
        let class = match tag {
            Tag::Goal => Some("goal"),
            Tag::Exit { .. } => Some("exit"),
            Tag::HealthCharger { .. } | Tag::ArmorCharger { .. } => Some("charger"),
            Tag::Objective { class, .. } => Some(class.as_str()),
            _ => tag.pickup_class(),
        };
        if let Some(class) = class {
            *classes.entry(class).or_insert(0) += 1;
        }
    }
    if !classes.is_empty() {
        places.push(tally(classes));
    }
    for (index, button) in level.buttons.iter().enumerate() {
        if !button.waypoints.is_empty() && button.waypoints.iter().all(is_apart) {
            let EntityRef { class, position, .. } = &button.label;
            places.push(format!("any spot for button {index}, {class} at {}", coordinates(*position)));
        }
    }
    places.into_iter().map(|place| format!("  warning: no link leads from the spawns to {place}")).collect()
}

fn unplaced(entities: &[Unplaced], opening: &str, noun: &str) -> Option<String> {
    Some(format!("  {opening} {}, such as {}", count(entities.len(), noun), entities.first()?))
}
