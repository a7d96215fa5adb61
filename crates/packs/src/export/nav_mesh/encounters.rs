//! What tells Counter-Strike's bots where to look: encounter paths and approach areas.
//!
//! An encounter path leads across an area from one neighbour to another, and lists the hiding spots that come into view
//! at its sides. An approach area is where a route from the area first goes out of sight.

use glam::Vec3;
use itertools::iproduct;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use waysmith_level::RouteSearch;
use waysmith_map::Contents;
use waysmith_physics::{SightCache, World};

use super::visibility::Visibility;
use crate::formats::nav::{ApproachArea, EncounterPath, HidingSpot, NavArea};

/// A neighbour's id with the side that it lies at, and where that side is crossed.
type Doorway = ((u32, u8), Vec3);

const EYE_HEIGHT: f32 = 62.0;
/// A hidden player is looked for at this height.
const CHEST_HEIGHT: f32 = 35.5;
/// Hiding spots that are further away are not checked.
const SPOT_RANGE: f32 = 2000.0;
const STEP: f32 = 25.0;
const MAX_STEPS: f32 = 8.0;
/// A spot that comes into view within this cosine of straight ahead or behind needs no turn of the head.
const AHEAD: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// The games keep no more approach areas than this.
const MAX_APPROACHES: usize = 16;
/// Routes are followed this far for approach areas.
const APPROACH_RANGE: f32 = 4000.0;
/// A way out of sight that leads to fewer areas than this is only a corner.
const MIN_AREAS_BEYOND: usize = 6;

pub fn add(world: &World, visible: &Visibility, areas: &mut [NavArea]) {
    let indices = FxHashMap::from_iter(areas.iter().enumerate().map(|(index, area)| (area.id, index)));
    let found = |index: usize| {
        (
            encounter_paths(world, areas, &indices, index, &visible[index]),
            approaches(areas, &indices, index, &visible[index]),
        )
    };
    let all: Vec<_> = (0..areas.len()).into_par_iter().map(found).collect();
    for (area, (paths, approaches)) in areas.iter_mut().zip(all) {
        area.encounter_paths = paths.into_iter().collect();
        area.approaches = approaches.into_iter().collect();
    }
}

fn encounter_paths(
    world: &World,
    areas: &[NavArea],
    indices: &FxHashMap<u32, usize>,
    index: usize,
    visible: &[(u32, u8)],
) -> Vec<EncounterPath> {
    let area = &areas[index];
    let spots = visible.iter().flat_map(|(other, _)| &areas[*other as usize].hiding_spots.0);
    let spots =
        Vec::from_iter(spots.filter(|spot| Vec3::from(spot.position).distance(area.centre()) <= SPOT_RANGE));
    let gates = Vec::from_iter(area.neighbours().filter_map(|(side, id)| {
        let eye = area.portal_to(&areas[*indices.get(&id)?]).ends[0] + Vec3::Z * EYE_HEIGHT;
        Some(((id, side as u8), eye))
    }));
    let mut cache = SightCache::default();
    let pairs = iproduct!(&gates, &gates).filter(|(from, to)| from.0 != to.0);
    let path = |(&(from, start), &(to, end)): (&Doorway, &Doorway)| {
        let mut seen = Vec::from_iter(
            spots
                .iter()
                .filter_map(|spot| Some((spot.id, first_seen(world, [start, end], spot, &mut cache)?))),
        );
        seen.sort_by_key(|(_, share)| *share);
        EncounterPath { from, to, spots: seen.into_iter().collect() }
    };
    pairs.map(path).collect()
}

/// How far along a path, from 0 to 255, a spot comes into view at one side. `None` if it is in view from the start.
fn first_seen(
    world: &World,
    [start, end]: [Vec3; 2],
    spot: &HidingSpot,
    cache: &mut SightCache,
) -> Option<u8> {
    let (chest, ahead) =
        (Vec3::from(spot.position) + Vec3::Z * CHEST_HEIGHT, (end - start).normalize_or_zero());
    let steps = (start.distance(end) / STEP).ceil().clamp(1.0, MAX_STEPS);
    let mut shares = (0..=steps as u32).map(|step| step as f32 / steps);
    let share = shares
        .find(|share| world.is_line_clear(start.lerp(end, *share), chest, Contents::BLOCKS_SIGHT, cache))?;
    let is_aside = (chest - start.lerp(end, share)).normalize_or_zero().dot(ahead).abs() < AHEAD;
    (share > 0.0 && is_aside).then_some((share * 255.0) as u8)
}

fn approaches(
    areas: &[NavArea],
    indices: &FxHashMap<u32, usize>,
    start: usize,
    visible: &[(u32, u8)],
) -> Vec<ApproachArea> {
    let is_visible =
        |index: usize| visible.binary_search_by_key(&(index as u32), |(other, _)| *other).is_ok();
    // Each route carries the side by which it entered its last area, and the first hidden area on it.
    let mut search = RouteSearch::sparse().with_max_cost(APPROACH_RANGE);
    search.start_at(start, (0, None));
    let mut areas_beyond = FxHashMap::<usize, usize>::default();
    while let Some((index, cost)) = search.settle() {
        let hidden_from = search.data(index).and_then(|(_, hidden)| *hidden);
        if let Some(first) = hidden_from {
            *areas_beyond.entry(first).or_default() += 1;
        }
        for (side, next) in
            areas[index].neighbours().filter_map(|(side, id)| Some((side as u8, *indices.get(&id)?)))
        {
            let hidden = hidden_from.or((!is_visible(next)).then_some(next));
            search.relax(next, cost + areas[index].centre().distance(areas[next].centre()), (side, hidden));
        }
    }
    let mut ways = Vec::from_iter(areas_beyond.into_iter().filter(|(_, count)| *count >= MIN_AREAS_BEYOND));
    ways.sort_by_key(|(first, count)| (std::cmp::Reverse(*count), *first));
    let approach = |(next, _): (usize, usize)| {
        let mut back = search.path_back(next).skip(1);
        let (here, side_into) =
            (back.next()?, |index: usize| search.data(index).map_or(0, |(side, _)| *side));
        let before = back.next().map_or(0, |index| areas[index].id);
        Some((areas[here].id, (before, side_into(here)), (areas[next].id, side_into(next))))
    };
    ways.into_iter().filter_map(approach).take(MAX_APPROACHES).collect()
}
