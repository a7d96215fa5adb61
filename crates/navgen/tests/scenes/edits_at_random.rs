//! Random edits, and what they change in a level. The corpus tests use this too.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use glam::{Vec3, vec3};
use waysmith_level::{EditOutcome, Level, Link, Tag, WaypointId};

/// An edit changes nothing that is further from it.
const EDIT_RADIUS: f32 = 512.0;

pub const KINDS: [&str; 5] = ["keep-out", "move", "remove", "add", "unlink"];

/// The keys of a random entry in `edits`. Half of them are at a waypoint that has tags.
pub fn random_edit(rng: &mut Rng, level: &Level, kind: &str) -> String {
    let wants_tags = rng.bool();
    let waypoints = Vec::from_iter(level.waypoints.iter().filter(|it| !wants_tags || !it.tags.is_empty()));
    let at = waypoints[rng.usize(..waypoints.len())].position;
    let mut offset = |max: i32| vec3(rng.i32(-max..=max) as f32, rng.i32(-max..=max) as f32, 8.0);
    let [first, second] = match kind {
        "keep-out" => [at + offset(48) - Vec3::Z * 12.0, at + offset(200)],
        "add" => [at + offset(80); 2],
        "unlink" => level.ends(&level.links[rng.usize(..level.links.len())]).into(),
        _ => [at, at + offset(60)],
    }
    .map(|place| place.to_array());
    match kind {
        "keep-out" => format!("do = '{kind}', at = {first:?}, to = {second:?}"),
        "move" | "unlink" => format!("do = '{kind}', from = {first:?}, to = {second:?}"),
        _ => format!("do = '{kind}', at = {first:?}"),
    }
}

fn is_far(outcome: &EditOutcome, position: Vec3) -> bool {
    match outcome.places[..] {
        [min, max] if outcome.edit.starts_with("keep-out") => {
            position.clamp(min, max).distance(position) > EDIT_RADIUS
        }
        _ => outcome.places.iter().all(|place| place.distance(position) > EDIT_RADIUS),
    }
}

/// A description, without ids, of each waypoint and link that is far from an edit.
fn far_parts(level: &Level, outcome: &EditOutcome) -> BTreeSet<String> {
    let mut parts = BTreeSet::new();
    for waypoint in level.waypoints.iter().filter(|it| is_far(outcome, it.position)) {
        let area = &level.areas[waypoint.area as usize].name;
        parts.insert(format!("waypoint {} in {area}: {:?}", waypoint.position, waypoint.tags));
    }
    for link in &level.links {
        let (from, to) = level.ends(link);
        if is_far(outcome, from) && is_far(outcome, to) {
            let link = Link { from: WaypointId(0), to: WaypointId(0), ..link.clone() };
            parts.insert(format!("link {from} to {to}: {link:?}"));
        }
    }
    parts
}

/// What differs far from the last edit of `after`.
pub fn far_changes(before: &Level, after: &Level) -> Vec<String> {
    let [old, new] = [before, after].map(|level| far_parts(level, after.edits.last().unwrap()));
    let gone = old.difference(&new).map(|part| format!("- {part}"));
    gone.chain(new.difference(&old).map(|part| format!("+ {part}"))).collect()
}

/// How many tags there are of each kind, whatever their aim.
fn tag_counts(level: &Level) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for tag in level.waypoints.iter().flat_map(|it| &it.tags) {
        let kind = match tag {
            // These describe the place or its links.
            Tag::Crouch | Tag::Ladder | Tag::Water | Tag::Stop => continue,
            _ => format!("{tag:?}").split("aim").next().unwrap().to_owned(),
        };
        *counts.entry(kind).or_default() += 1;
    }
    counts
}

/// The kinds of tag that `after` has fewer of.
pub fn lost_tags(before: &Level, after: &Level) -> Vec<String> {
    let has = tag_counts(after);
    let had = tag_counts(before).into_iter();
    had.filter(|(kind, count)| has.get(kind).is_none_or(|now| now < count)).map(|(kind, _)| kind).collect()
}
