//! Keeping the areas of the level as it was before an edit. Merging and naming look at the whole level, so
//! doing them again would change areas anywhere.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use waysmith_level::{Area, Level, MOST_AREAS, Waypoint};

use crate::sparsify::bits;

/// `level` comes with areas of its own, which only tell where its new waypoints belong.
pub fn inherit(level: &mut Level, earlier: &Level) {
    let known = FxHashMap::from_iter(earlier.waypoints.iter().map(|it| (bits(it.position), it.area)));
    let mut old: Vec<(&Waypoint, u32)> = Vec::new();
    old.extend(level.waypoints.iter().filter_map(|it| Some((it, *known.get(&bits(it.position))?))));
    let first_new = earlier.areas.len() as u32;
    let mut used = BTreeSet::from_iter(old.iter().map(|(_, area)| *area));
    let mut areas = Vec::new();
    for waypoint in &level.waypoints {
        if let Some(area) = known.get(&bits(waypoint.position)) {
            areas.push(*area);
            continue;
        }
        let rank = |(other, _): &&(&Waypoint, u32)| {
            (other.area != waypoint.area, other.position.distance(waypoint.position).to_bits())
        };
        let own = first_new + waypoint.area;
        let has_room = used.contains(&own) || used.len() < MOST_AREAS;
        let area = match old.iter().min_by_key(rank) {
            Some((other, area)) if other.area == waypoint.area || !has_room => *area,
            _ => own,
        };
        used.insert(area);
        areas.push(area);
    }

    let mut kept: Vec<Area> = Vec::new();
    for area in &used {
        let stem = match area.checked_sub(first_new) {
            Some(own) => &level.areas[own as usize].name,
            None => &earlier.areas[*area as usize].name,
        };
        let (mut name, mut number) = (stem.clone(), 1);
        while kept.iter().any(|other| other.name == name) {
            number += 1;
            name = format!("{stem}-{number}");
        }
        kept.push(Area { name });
    }
    let numbers = BTreeMap::from_iter(used.into_iter().zip(0..));
    for (waypoint, area) in level.waypoints.iter_mut().zip(areas) {
        waypoint.area = numbers[&area];
    }
    level.areas = kept;
}
