//! Hiding spots, and the earliest time at which each team can be in each area.

use glam::Vec2;
use waysmith_level::{RouteSearch, SpotKind, TEAMS, Tag};

use crate::export::floor_graph::FloorGraph;
use crate::formats::nav::{HidingSpot, NavArea};

/// The distance from a hiding spot in a corner to both edges of its area.
const CORNER_INSET: f32 = 12.5;
/// The speed that the games assume, in units per second.
const SPEED: f32 = 240.0;
/// The games cap arrival times at this many seconds.
const MAX_SECONDS: f32 = 120.0;

/// Adds a spot wherever the level has a place to snipe, camp or defend, and in each corner that has a wall on both sides.
pub fn add_hiding_spots(graph: &FloorGraph, areas: &mut [NavArea]) {
    let level = graph.level;
    let tagged = level.waypoints.iter().flat_map(|waypoint| {
        let tags = waypoint.tags.iter().filter(|tag| matches!(tag, Tag::Sniper { .. } | Tag::Camper { .. }));
        tags.map(|tag| (waypoint.position, matches!(tag, Tag::Sniper { .. })))
    });
    let tactical =
        level.mode.spots.iter().filter(|spot| matches!(spot.kind, SpotKind::Sniper | SpotKind::Defend));
    let tactical =
        tactical.map(|spot| (level.waypoint(spot.waypoint).position, spot.kind == SpotKind::Sniper));
    let mut spots = Vec::new();
    for (position, is_for_sniping) in tagged.chain(tactical) {
        let spot = graph.index.under(position).map(|patch| (patch, position.truncate(), is_for_sniping));
        spots.extend(spot.filter(|spot| !spots.contains(spot)));
    }
    for (index, patch) in level.floor.iter().enumerate() {
        let (min, max) = (patch.min() + CORNER_INSET, patch.max() - CORNER_INSET);
        let corners = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
        spots.extend(patch.nooks.iter().map(|corner| (index, corners[usize::from(*corner)], false)));
    }
    spots.retain(|(patch, ..)| !graph.is_avoided[*patch]);
    for ((patch, point, is_for_sniping), id) in spots.into_iter().zip(0..) {
        let area = &mut areas[patch];
        if area.hiding_spots.0.len() < usize::from(u8::MAX) {
            let flags = HidingSpot::IN_COVER | if is_for_sniping { HidingSpot::GOOD_FOR_SNIPING } else { 0 };
            area.hiding_spots.0.push(HidingSpot {
                id,
                position: level.floor[patch].nearest(point).into(),
                flags,
            });
        }
    }
}

/// Runs Dijkstra's algorithm over the floor from the spawns of each team.
pub fn add_earliest_occupy_times(graph: &FloorGraph, areas: &mut [NavArea]) {
    let mut successors = vec![Vec::new(); areas.len()];
    for edge in &graph.edges {
        successors[edge.ends[0]].push(edge.ends[1]);
    }
    let centre = |patch: usize| graph.level.floor[patch].centre();
    for (slot, team) in TEAMS.into_iter().enumerate() {
        let mut search = RouteSearch::dense(areas.len());
        for patch in graph.level.spawns_of(team).filter_map(|spawn| graph.patch_under(spawn)) {
            search.start_at(patch, ());
        }
        while let Some((patch, seconds)) = search.settle() {
            for &next in &successors[patch] {
                search.relax(next, seconds + centre(patch).distance(centre(next)) / SPEED, ());
            }
        }
        for (patch, area) in areas.iter_mut().enumerate() {
            area.earliest_occupy_times[slot] =
                search.cost(patch).map_or(MAX_SECONDS, |seconds| seconds.min(MAX_SECONDS));
        }
    }
}
