//! What each edit has cost the level, in words for the mapper. The edited level is compared with the unedited one,
//! and each loss is attributed to the nearest edit. These texts are stored in the level file.

use glam::Vec3;
use rustc_hash::FxHashSet;
use waysmith_level::{Control, Edit, EntityRef, Level, Routes, Tag, WaypointId, coordinates};
use waysmith_sim::{Subject, Target};

use super::log::EditLog;
use super::tags::button_of;
use crate::anchors::{Anchor, AnchorKind, Anchors};
use crate::position_key::position_key;

/// Logs the lost tags, the doors and triggers that no link uses any more, and any new dead end.
pub fn report(log: &mut EditLog, unedited: &Level, level: &Level, anchors: &Anchors) {
    for lost in &log.lost {
        let text = describe_anchor(level, &anchors.placed[lost.anchor], &anchors.targets);
        log.outcomes[lost.edit].lost.extend(text);
    }
    for (old, new) in unedited.doors.iter().zip(&level.doors) {
        if (old.role.is_some() && new.role.is_none()) || (old.sides.is_some() && new.sides.is_none()) {
            let what = if old.sides.is_some() { "the way through" } else { "the links that depend on" };
            attribute(log, &[old.label.position], |_| format!("{what} {}", describe_entity(&old.label)));
        }
    }
    for (old, new) in unedited.triggers.iter().zip(&level.triggers) {
        if old.waypoints.is_empty() && old.untagged.is_none() && new.untagged.is_some() {
            let text = |_| format!("the links that set off {}", describe_entity(&old.label));
            attribute(log, &[old.label.position], text);
        }
    }
    let had_route_back =
        FxHashSet::from_iter(reached_waypoints(unedited, true).into_iter().map(position_key));
    let mut dead_ends = reached_waypoints(level, false);
    dead_ends.retain(|position| had_route_back.contains(&position_key(*position)));
    attribute(log, &dead_ends, |position| {
        format!("the way back from {}, which links still lead to", coordinates(position))
    });
}

/// Logs one loss under the edit that is nearest to any of its positions. Edits that remove something come first.
fn attribute(log: &mut EditLog, positions: &[Vec3], describe: impl FnOnce(Vec3) -> String) {
    let removes = |edit: &Edit| {
        matches!(
            edit,
            Edit::Move { .. }
                | Edit::Remove { .. }
                | Edit::Unlink { .. }
                | Edit::KeepOut { .. }
                | Edit::NoBox { .. }
        )
    };
    let cause = |position: &Vec3| {
        let (edit, distance) =
            log.nearest(*position, removes).or_else(|| log.nearest(*position, |_| true))?;
        Some((edit, distance, *position))
    };
    let nearest = positions.iter().filter_map(cause).min_by_key(|(_, distance, _)| distance.to_bits());
    if let Some((edit, _, position)) = nearest {
        log.outcomes[edit].lost.push(describe(position));
    }
}

/// The positions of the waypoints that can be reached from a spawn, and that have, or else lack, a route on to a
/// spawn or the goal.
fn reached_waypoints(level: &Level, with_route_back: bool) -> Vec<Vec3> {
    let routes = Routes::new(level);
    let spawns = routes.ids().filter(|id| level.waypoint(*id).is_spawn());
    let goal = level.goal.as_ref().and_then(|goal| goal.waypoint);
    let is_reached = routes.reachable_from(spawns.clone(), |_| true);
    let has_route_back = routes.leading_to(spawns.chain(goal), |_| true);
    let ids =
        routes.ids().filter(|id| is_reached[id.index()] && has_route_back[id.index()] == with_route_back);
    ids.map(|id| level.waypoint(id).position).collect()
}

fn describe_entity(EntityRef { class, name, position, source, .. }: &EntityRef) -> String {
    let name = if name.is_empty() { String::new() } else { format!(" `{name}`") };
    format!("{class}{name} at {}{source}", coordinates(*position))
}

fn describe_control_spot(noun: &str, controls: &[Control], index: u32, position: Vec3) -> String {
    let control = &controls[index as usize];
    let spot = if control.waypoints.is_empty() {
        "the only spot".into()
    } else {
        format!("the spot at {}", coordinates(position))
    };
    format!("{spot} for {noun} {index}, {}", describe_entity(&control.label))
}

/// Returns `None` for an anchor that gave no tag.
fn describe_anchor(level: &Level, anchor: &Anchor, targets: &[Target]) -> Option<String> {
    let position = anchor.spot.position;
    let at = coordinates(position);
    Some(match &anchor.kind {
        AnchorKind::Entity { tag: Tag::Goal, .. } => format!("the goal's waypoint at {at}"),
        AnchorKind::Entity { entity, .. } => format!("the waypoint of {entity}"),
        AnchorKind::Proved { target, .. } => match targets[*target].subject {
            Subject::Button(index) => describe_control_spot("button", &level.buttons, index, position),
            Subject::Trigger(index) => describe_control_spot("trigger", &level.triggers, index, position),
            Subject::Box(_) | Subject::HealthCharger | Subject::ArmorCharger | Subject::Place(_) => {
                format!("the spot at {at} for {}", targets[*target].entity)
            }
        },
        AnchorKind::Hint(Tag::Wait { .. }) => format!("the place to wait for a lift at {at}"),
        AnchorKind::Hint(Tag::Stop) => format!("the stop tag at {at}"),
        AnchorKind::Hint(Tag::Sniper { .. }) => format!("the sniper tag at {at}"),
        AnchorKind::Hint(Tag::Camper { .. }) => format!("the camper tag at {at}"),
        AnchorKind::Hint(Tag::Box { .. }) => format!("the box tag at {at}"),
        AnchorKind::Imported { tags, .. } if !tags.is_empty() => format!("the imported tags at {at}"),
        AnchorKind::Hint(_)
        | AnchorKind::Imported { .. }
        | AnchorKind::PairStart { .. }
        | AnchorKind::PairEnd
        | AnchorKind::LiftLanding
        | AnchorKind::Seed
        | AnchorKind::Interaction(_) => return None,
    })
}

/// What an `untag` edit cost by removing a tag, unless that is just what the edit named.
pub fn describe_untagged(level: &Level, id: WaypointId, tag: &Tag, edit: &Edit) -> Option<String> {
    let position = level.waypoint(id).position;
    let is_named = matches!(edit, Edit::Untag { tag: Some(_), .. });
    if let Some(button) = button_of(tag) {
        let was_last = level.buttons[button as usize].waypoints.is_empty();
        return (was_last || !is_named)
            .then(|| describe_control_spot("button", &level.buttons, button, position));
    }
    if is_named {
        return None;
    }
    let class = match tag {
        Tag::Objective { class, .. } => class,
        Tag::HealthCharger { .. } | Tag::ArmorCharger { .. } => "a charger",
        other => other.pickup_class()?,
    };
    Some(format!("the waypoint of {class} at {}", coordinates(position)))
}
