//! Keeping the areas that a level had before an edit. Merging and naming depend on the whole level, so their
//! results after an edit could differ anywhere.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use waysmith_level::{Area, Level, MAX_AREAS, Waypoint};

use super::names::unique_name;
use crate::position_key::position_key;

/// Gives each waypoint that is also in `earlier` the area that it had there. `level` comes with freshly assigned
/// areas, which only decide where its new waypoints belong.
pub fn inherit(level: &mut Level, earlier: &Level) {
    // Until they are renumbered, the fresh areas are counted on from the earlier ones.
    let first_fresh = earlier.areas.len() as u32;
    let areas = inherited_areas(level, earlier, first_fresh);
    let used = BTreeSet::from_iter(areas.iter().copied());

    let mut taken = BTreeSet::new();
    let mut named = Vec::new();
    for &area in &used {
        let base = match area.checked_sub(first_fresh) {
            Some(fresh) => &level.areas[fresh as usize].name,
            None => &earlier.areas[area as usize].name,
        };
        named.push(Area { name: unique_name(base, &mut taken) });
    }
    level.areas = named;

    let numbers = BTreeMap::from_iter(used.into_iter().zip(0..));
    for (waypoint, area) in level.waypoints.iter_mut().zip(areas) {
        waypoint.area = numbers[&area];
    }
}

/// The area of each waypoint. A new one joins the nearest old waypoint in its fresh area. If there is none, the
/// fresh area is kept, as long as the level has room for another.
fn inherited_areas(level: &Level, earlier: &Level, first_fresh: u32) -> Vec<u32> {
    let by_position =
        FxHashMap::from_iter(earlier.waypoints.iter().map(|it| (position_key(it.position), it.area)));
    let old_area = |waypoint: &Waypoint| by_position.get(&position_key(waypoint.position)).copied();
    let old =
        Vec::from_iter(level.waypoints.iter().filter_map(|waypoint| Some((waypoint, old_area(waypoint)?))));
    let mut used = BTreeSet::from_iter(old.iter().map(|(_, area)| *area));
    let mut areas = Vec::new();
    for waypoint in &level.waypoints {
        if let Some(area) = old_area(waypoint) {
            areas.push(area);
            continue;
        }
        let nearest = old.iter().min_by_key(|(other, _)| {
            (other.area != waypoint.area, other.position.distance(waypoint.position).to_bits())
        });
        let fresh = first_fresh + waypoint.area;
        let has_room = used.contains(&fresh) || used.len() < MAX_AREAS;
        let area = match nearest {
            Some((other, area)) if other.area == waypoint.area || !has_room => *area,
            _ => fresh,
        };
        used.insert(area);
        areas.push(area);
    }
    areas
}
