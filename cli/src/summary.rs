//! The lines that describe a level to the user: what it has, what it lacks, and what edits have done to it.

use std::collections::BTreeMap;
use std::fmt::Display;

use itertools::Itertools;
use waysmith_files::count;
use waysmith_level::{
    EditOutcome, EntityRef, Level, LinkKind, MissingInstance, Place, Routes, SkipReason, Tag, WaypointId,
    coordinates,
};

use crate::console;

/// Formats counts as in `12 walk, 3 drop`.
pub fn tally(counts: impl IntoIterator<Item = (impl Display, usize)>) -> String {
    counts.into_iter().map(|(name, count)| format!("{count} {name}")).join(", ")
}

fn sorted_counts<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_insert(0) += 1;
    }
    counts
}

/// The numbers of waypoints and of links of each kind.
pub fn graph_size(level: &Level) -> String {
    let kinds = sorted_counts(level.links.iter().map(|link| link.kind));
    let kinds = tally(kinds.into_iter().map(|(kind, count)| (kind.name(), count)));
    format!("{}, {} ({kinds})", count(level.waypoints.len(), "waypoint"), count(level.links.len(), "link"))
}

/// The level's name and size, followed by its [`omissions`].
pub fn overview(level: &Level) -> String {
    let mut lines = vec![format!("{} ({}): {}", level.map, level.game, graph_size(level))];
    lines.extend(omissions(level));
    lines.join("\n")
}

/// A line each for the areas, the doors, the buttons, the game mode and the goal, where there are any.
pub fn features(level: &Level) -> Vec<String> {
    let mut lines = vec![format!("  {}", count(level.areas.len(), "area"))];
    if !level.doors.is_empty() {
        let untagged = untagged(level.doors.iter().filter_map(|door| door.untagged));
        lines.push(format!("  {}{untagged}", count(level.doors.len(), "door")));
    }
    if !level.buttons.is_empty() {
        let modelled = level.buttons.iter().filter(|button| button.unknowns.is_empty()).count();
        let untagged = untagged(level.buttons.iter().filter_map(|button| button.untagged));
        lines
            .push(format!("  {}, {modelled} fully modelled{untagged}", count(level.buttons.len(), "button")));
    }
    lines.extend(game_mode(level));
    if let Some(goal) = &level.goal {
        let remark = if goal.waypoint.is_some() { "" } else { ", to which no route was found" };
        lines.push(format!("  the goal is at {}{remark}", coordinates(goal.position)));
    }
    lines
}

fn game_mode(Level { mode, .. }: &Level) -> Vec<String> {
    let counted = |names: Vec<&str>| {
        sorted_counts(names).into_iter().map(|(name, number)| count(number, name)).join(", ")
    };
    let mut lines = Vec::new();
    if !mode.objectives.is_empty() {
        lines.push(format!(
            "  objectives: {}",
            counted(mode.objectives.iter().map(|it| it.kind.name()).collect())
        ));
    }
    if !mode.spots.is_empty() {
        lines.push(format!("  spots: {}", tally(sorted_counts(mode.spots.iter().map(|it| it.kind.name())))));
    }
    for objective in mode.objectives.iter().filter(|it| it.waypoints.is_empty()) {
        lines.push(format!("  warning: no route was found to {}", objective.describe()));
    }
    lines
}

fn untagged(reasons: impl Iterator<Item = SkipReason>) -> String {
    let counts = sorted_counts(reasons.map(|reason| reason.name()));
    if counts.is_empty() { String::new() } else { format!(" (untagged: {})", tally(counts)) }
}

/// A warning or a note for everything in the map that the level does not account for.
pub fn omissions(level: &Level) -> Vec<String> {
    let mut lines = missing_geometry(level);
    let omissions = &level.omissions;
    let unplaced = [
        (&omissions.unusable_spawns, "warning: no player can stand at", "spawn"),
        (&omissions.unreached_pickups, "note: no route was found to", "pickup"),
        (&omissions.unreached_objectives, "note: no route was found to", "other place"),
    ];
    for (entities, opening, noun) in unplaced {
        if let Some(first) = entities.first() {
            lines.push(format!("  {opening} {}, such as {first}", count(entities.len(), noun)));
        }
    }
    let guessed = level.doors.iter().filter(|door| door.assumed_size).count();
    if guessed > 0 {
        lines.push(format!("  note: {} had no model, and got a stock door's size", count(guessed, "door")));
    }
    if let Some(unknown) = level.unknowns.first() {
        let EntityRef { class, name, source, .. } = &level.devices[unknown.device.index()].label;
        let example = [class, name, &unknown.detail].into_iter().filter(|word| !word.is_empty()).join(" ");
        let features = count(level.unknowns.len(), "unmodelled feature");
        lines.push(format!("  note: the entity I/O has {features}, such as {example}{source}"));
    }
    for at in &omissions.unmatched_areas {
        lines.push(format!("  warning: the area at {} has no reachable floor below it", coordinates(*at)));
    }
    lines.extend((0..level.edits.len()).flat_map(|index| remarks_on_edit(level, index)));
    if !level.edits.is_empty() {
        lines.extend(unreachable_places(level));
    }
    lines
}

fn missing_geometry(level: &Level) -> Vec<String> {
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
        if let Some(at) = leak.outside {
            lines.push(format!(
                "  warning: players get outside at {}, where the waypoints stop",
                coordinates(at)
            ));
        }
        lines.push("  help: move the entity inside, or close the gap with world brushes; entities, func_detail, terrain, glass and water do not seal".into());
    }
    if let Some(version) = omissions.unread_prop_version {
        lines.push(format!("  warning: {}", waysmith_map::unread_props_message(version)));
    }
    lines
}

/// What is wrong with an edit, and what it removes from the level.
pub fn remarks_on_edit(level: &Level, index: usize) -> Vec<String> {
    let losses = level.edits[index].lost.iter().map(|what| loss(level, index, what));
    edit_failure(level, index).into_iter().chain(losses).collect()
}

fn loss(level: &Level, index: usize, what: &str) -> String {
    format!("  warning: edit {} ({}) loses {what}", index + 1, level.edits[index].edit)
}

fn edit_failure(level: &Level, index: usize) -> Option<String> {
    let (message, remedy) = level.edits[index].numbered_problem(index + 1)?;
    let severity = if level.edits[index].misfit?.is_no_op() { "note" } else { "warning" };
    Some(format!("  {severity}: {message}\n  help: {remedy}"))
}

/// A warning for each thing that a change of `MAP.toml` has broken or removed.
pub fn side_effects(before: &Level, after: &Level) -> Vec<String> {
    let mut lines = Vec::new();
    let is_known =
        |new: &EditOutcome| before.edits.iter().any(|old| (&old.edit, old.misfit) == (&new.edit, new.misfit));
    for (index, outcome) in after.edits.iter().enumerate() {
        if !is_known(outcome) {
            lines.extend(edit_failure(after, index));
        }
    }
    for (index, outcome) in after.edits.iter().enumerate() {
        let new = outcome.lost.iter().filter(|what| !before.edits.iter().any(|old| old.lost.contains(what)));
        lines.extend(new.map(|what| loss(after, index, what)));
    }
    for kind in [LinkKind::Lift, LinkKind::Climb, LinkKind::Ladder, LinkKind::Teleport, LinkKind::Push] {
        let [had, has] =
            [before, after].map(|level| level.links.iter().filter(|link| link.kind == kind).count());
        if has < had {
            let links = count(had - has, &format!("{} link", kind.name()));
            lines.push(format!("  warning: that leaves {links} fewer"));
        }
    }
    let known = unreachable_places(before);
    lines.extend(unreachable_places(after).into_iter().filter(|line| !known.contains(line)));
    lines
}

/// Edits can remove the only route to a place, or add a place that has none.
fn unreachable_places(level: &Level) -> Vec<String> {
    let routes = Routes::new(level);
    let reached = routes.reachable_from(routes.ids().filter(|id| level.waypoint(*id).is_spawn()), |_| true);
    let is_unreached = |id: &WaypointId| !reached[id.index()];
    let unreached = Vec::from_iter(routes.ids().filter(is_unreached).map(|id| level.waypoint(id)));
    let Some(first) = unreached.first() else { return Vec::new() };
    let waypoints = count(unreached.len(), "waypoint");
    let mut places = vec![format!("{waypoints}, such as that at {}", Place::Position(first.position))];
    let targets = sorted_counts(unreached.iter().flat_map(|waypoint| &waypoint.tags).filter_map(target_name));
    if !targets.is_empty() {
        places.push(tally(targets));
    }
    for (index, button) in level.buttons.iter().enumerate() {
        if !button.waypoints.is_empty() && button.waypoints.iter().all(is_unreached) {
            let EntityRef { class, position, .. } = &button.label;
            places.push(format!("any spot for button {index}, {class} at {}", coordinates(*position)));
        }
    }
    places.into_iter().map(|place| format!("  warning: no link leads from the spawns to {place}")).collect()
}

/// What a bot would come to a waypoint with this tag for, if anything.
fn target_name(tag: &Tag) -> Option<&str> {
    match tag {
        Tag::Goal => Some("goal"),
        Tag::Exit { .. } => Some("exit"),
        Tag::HealthCharger { .. } | Tag::ArmorCharger { .. } => Some("charger"),
        Tag::Objective { class, .. } => Some(class),
        _ => tag.pickup_class(),
    }
}
