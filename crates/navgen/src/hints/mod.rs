//! Advice for bots that no route depends on: where to stop, where to lie in wait, and where it is dark.

mod darkness;
mod ledges;
mod vantage;

use std::mem::discriminant;

use waysmith_level::{Level, Tag, WaypointId};
use waysmith_sim::{MapWorld, Spot};

/// A hint is about its place, and does not hold further from it than this.
const SAME_POST: f32 = 96.0;

pub fn add(level: &mut Level, field: &MapWorld) {
    add_with(level, field, |level| vantage::posts(level, field.world()));
}

/// The same with the hints that the level had before its edits. Posts are ranked against each other all over
/// the map, so they are not chosen again.
pub fn add_after_edits(level: &mut Level, field: &MapWorld, earlier: Vec<(WaypointId, Tag)>) {
    add_with(level, field, |_| earlier);
}

fn add_with(
    level: &mut Level,
    field: &MapWorld,
    posts: impl FnOnce(&Level) -> Vec<(WaypointId, Tag)> + Send,
) {
    let (stops, (posts, dark)) = rayon::join(
        || ledges::stops(level, field.world()),
        || rayon::join(|| posts(level), || darkness::dark_links(level, &field.shapes().map.lit_floors)),
    );
    for (id, tag) in stops.into_iter().chain(posts) {
        // The graph that the level is based on may have said it first.
        let tags = &mut level.waypoints[id.index()].tags;
        tags.extend(tags.iter().all(|own| discriminant(own) != discriminant(&tag)).then_some(tag));
    }
    dark.into_iter().for_each(|link| level.links[link].flashlight = true);
}

/// Whether a hint for one spot is good for another.
pub fn holds(field: &MapWorld, tag: &Tag, old: &Spot, new: &Spot) -> bool {
    let world = field.world();
    let is_near = old.distance(new) <= SAME_POST;
    match tag {
        Tag::Stop => is_near,
        Tag::Sniper { aim } => is_near && vantage::shares_view(world, old, new, *aim, vantage::LONG),
        Tag::Camper { aim } => is_near && vantage::shares_view(world, old, new, *aim, vantage::SHORT),
        Tag::Wait { device } => {
            let mut lifts = field.lifts().iter().filter(|lift| lift.device == *device);
            is_near && lifts.all(|lift| lift.is_clear_of(world, new, 1.0))
        }
        _ => false,
    }
}
