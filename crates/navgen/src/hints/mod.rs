//! Hints: advice for bots that no route depends on.
//!
//! In: a level with its sight table. Out: stop tags before [`ledges`], sniper and camper tags at [`vantage`]
//! points, and the flashlight flag on links in [`darkness`].

mod darkness;
mod ledges;
mod vantage;

use std::mem::discriminant;

use waysmith_level::{Level, Tag, WaypointId};
use waysmith_sim::{MapWorld, Spot};

pub use self::vantage::cover_around;

/// A hint is about one place, and does not hold further from it than this.
const HINT_RADIUS: f32 = 96.0;

pub fn add(level: &mut Level, map_world: &MapWorld) {
    add_with(level, map_world, |level| vantage::find(level, map_world.world()));
}

/// Adds the hints to an edited level. Vantage points are ranked against each other all over the map, so they are
/// not chosen again: the `earlier` hints are kept instead.
pub fn add_after_edits(level: &mut Level, map_world: &MapWorld, earlier: Vec<(WaypointId, Tag)>) {
    add_with(level, map_world, |_| earlier);
}

fn add_with(
    level: &mut Level,
    map_world: &MapWorld,
    vantage_points: impl FnOnce(&Level) -> Vec<(WaypointId, Tag)> + Send,
) {
    let lit_floors = &map_world.shapes().map.lit_floors;
    let (stops, (vantage_points, dark_links)) = rayon::join(
        || ledges::stops(level, map_world.world()),
        || rayon::join(|| vantage_points(level), || darkness::dark_links(level, lit_floors)),
    );
    for (id, tag) in stops.into_iter().chain(vantage_points) {
        // The base graph may have given the waypoint such a tag already.
        let tags = &mut level.waypoints[id.index()].tags;
        if tags.iter().all(|own| discriminant(own) != discriminant(&tag)) {
            tags.push(tag);
        }
    }
    for link in dark_links {
        level.links[link].flashlight = true;
    }
}

/// Whether a hint that was given for the `old` spot also holds at the `new` one.
pub fn holds(map_world: &MapWorld, tag: &Tag, old: &Spot, new: &Spot) -> bool {
    if old.distance(new) > HINT_RADIUS {
        return false;
    }
    let world = map_world.world();
    match tag {
        Tag::Stop => true,
        Tag::Sniper { aim } => vantage::shares_view(world, old, new, *aim, vantage::SNIPER_RANGE),
        Tag::Camper { aim } => vantage::shares_view(world, old, new, *aim, vantage::CAMPER_RANGE),
        Tag::Wait { device } => {
            let mut lifts = map_world.lifts().iter().filter(|lift| lift.device == *device);
            lifts.all(|lift| lift.is_clear_of(world, new, 1.0))
        }
        _ => false,
    }
}
