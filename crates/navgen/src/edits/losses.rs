//! Putting into words what each edit has cost the level.

use glam::Vec3;
use rustc_hash::FxHashSet;
use waysmith_level::{Control, Edit, EntityRef, Level, Routes, Tag, WaypointId, coordinates};
use waysmith_sim::{Subject, Target};

use super::Edits;
use super::tags::button_of;
use crate::anchors::{Anchor, Anchors, Purpose};
use crate::sparsify::bits;

impl Edits<'_> {
    pub(super) fn note_losses(&mut self, unedited: &Level, level: &Level, anchors: &Anchors) {
        for lost in &self.lost {
            let words = of_anchor(level, &anchors.placed[lost.anchor], &anchors.targets);
            self.outcomes[lost.edit].lost.extend(words);
        }
        for (old, new) in unedited.doors.iter().zip(&level.doors) {
            if (old.role.is_some() && new.role.is_none()) || (old.sides.is_some() && new.sides.is_none()) {
                let way = if old.sides.is_some() { "the way through" } else { "the links that depend on" };
                self.note_near(&[old.label.position], |_| format!("{way} {}", named(&old.label)));
            }
        }
        for (old, new) in unedited.triggers.iter().zip(&level.triggers) {
            if old.waypoints.is_empty() && old.untagged.is_none() && new.untagged.is_some() {
                self.note_near(&[old.label.position], |_| {
                    format!("the links that set off {}", named(&old.label))
                });
            }
        }
        let had_way_out = FxHashSet::from_iter(reached(unedited, true).into_iter().map(bits));
        let mut trapped = reached(level, false);
        trapped.retain(|position| had_way_out.contains(&bits(*position)));
        self.note_near(&trapped, |position| {
            format!("the way back from {}, which links still lead to", coordinates(position))
        });
    }

    /// Lays a loss to the edit that took something away nearest to one of its places.
    fn note_near(&mut self, places: &[Vec3], words: impl FnOnce(Vec3) -> String) {
        let takes_away = |edit: &Edit| {
            matches!(
                edit,
                Edit::Move { .. }
                    | Edit::Remove { .. }
                    | Edit::Unlink { .. }
                    | Edit::KeepOut { .. }
                    | Edit::NoBox { .. }
            )
        };
        let cause = |place: &Vec3| {
            Some((self.nearest(*place, takes_away).or_else(|| self.nearest(*place, |_| true))?, *place))
        };
        let nearest = places.iter().filter_map(cause).min_by_key(|((_, distance), _)| distance.to_bits());
        if let Some(((edit, _), place)) = nearest {
            self.outcomes[edit].lost.push(words(place));
        }
    }
}

/// The waypoints that links lead to from the spawns, with or without a way on to a spawn or the goal.
fn reached(level: &Level, with_way_out: bool) -> Vec<Vec3> {
    let routes = Routes::new(level);
    let spawns = routes.ids().filter(|id| level.waypoint(*id).is_spawn());
    let goal = level.goal.as_ref().and_then(|goal| goal.waypoint);
    let is_reached = routes.after(spawns.clone(), |_| true);
    let has_way_out = routes.before(spawns.chain(goal), |_| true);
    let ids = routes.ids().filter(|id| is_reached[id.index()] && has_way_out[id.index()] == with_way_out);
    ids.map(|id| level.waypoint(id).position).collect()
}

fn named(EntityRef { class, name, position, source, .. }: &EntityRef) -> String {
    let name = if name.is_empty() { String::new() } else { format!(" `{name}`") };
    format!("{class}{name} at {}{source}", coordinates(*position))
}

fn spot_for(noun: &str, controls: &[Control], index: u32, position: Vec3) -> String {
    let control = &controls[index as usize];
    let spot = if control.waypoints.is_empty() {
        "the only spot".into()
    } else {
        format!("the spot at {}", coordinates(position))
    };
    format!("{spot} for {noun} {index}, {}", named(&control.label))
}

/// Nothing, if it gave no tag.
fn of_anchor(level: &Level, anchor: &Anchor, targets: &[Target]) -> Option<String> {
    let (position, at) = (anchor.spot.position, coordinates(anchor.spot.position));
    Some(match &anchor.purpose {
        Purpose::Tagged { tag: Tag::Goal, .. } => format!("the goal's waypoint at {at}"),
        Purpose::Tagged { entity, .. } => format!("the waypoint of {entity}"),
        Purpose::Proved { target, .. } => match targets[*target].subject {
            Subject::Button(index) => spot_for("button", &level.buttons, index, position),
            Subject::Trigger(index) => spot_for("trigger", &level.triggers, index, position),
            _ => format!("the spot at {at} for {}", targets[*target].entity),
        },
        Purpose::Hint(Tag::Wait { .. }) => format!("the place to wait for a lift at {at}"),
        Purpose::Hint(Tag::Stop) => format!("the stop tag at {at}"),
        Purpose::Hint(Tag::Sniper { .. }) => format!("the sniper tag at {at}"),
        Purpose::Hint(Tag::Camper { .. }) => format!("the camper tag at {at}"),
        Purpose::Hint(Tag::Box { .. }) => format!("the box tag at {at}"),
        Purpose::Kept { tags, .. } if !tags.is_empty() => format!("the imported tags at {at}"),
        _ => return None,
    })
}

/// What `untag` cost besides the tag that it names.
pub fn of_untagging(level: &Level, id: WaypointId, tag: &Tag, edit: &Edit) -> Option<String> {
    let (position, is_named) =
        (level.waypoint(id).position, matches!(edit, Edit::Untag { tag: Some(_), .. }));
    if let Some(button) = button_of(tag) {
        let was_last = level.buttons[button as usize].waypoints.is_empty();
        return (was_last || !is_named).then(|| spot_for("button", &level.buttons, button, position));
    }
    let class = match tag {
        _ if is_named => return None,
        Tag::Objective { class, .. } => class,
        Tag::HealthCharger { .. } | Tag::ArmorCharger { .. } => "a charger",
        _ => tag.pickup_class()?,
    };
    Some(format!("the waypoint of {class} at {}", coordinates(position)))
}
