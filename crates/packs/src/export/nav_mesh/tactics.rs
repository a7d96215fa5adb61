//! Hiding spots, and the earliest time at which each team can be in each area.

use glam::Vec2;
use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use waysmith_level::{Level, Tag};

use crate::export::floor_index::FloorIndex;
use crate::formats::nav::{HidingSpot, Layout, NavArea};

/// The attribute of an area in Team Fortress 2 that has a sniper spot.
const TF2_SNIPER_SPOT: u32 = 0x20_0000;
/// The distance from a hiding spot in a corner to both edges of its area.
const CORNER_INSET: f32 = 12.5;
/// The speed that the games assume, in units per second.
const SPEED: f32 = 240.0;
/// The games cap arrival times at this many seconds.
const MAX_SECONDS: f32 = 120.0;

/// Adds a spot at each sniper and camper tag, and in each corner that has a wall on both sides.
pub fn add_hiding_spots(level: &Level, floor: &FloorIndex, layout: Layout, areas: &mut [NavArea]) {
    let mut spots = Vec::new();
    for waypoint in &level.waypoints {
        for tag in waypoint.tags.iter().filter(|tag| matches!(tag, Tag::Sniper { .. } | Tag::Camper { .. })) {
            if let Some(patch) = floor.under(waypoint.position) {
                spots.push((patch, waypoint.position.truncate(), matches!(tag, Tag::Sniper { .. })));
            }
        }
    }
    for (index, patch) in level.floor.iter().enumerate() {
        let (min, max) = (patch.min() + CORNER_INSET, patch.max() - CORNER_INSET);
        let corners = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
        spots.extend(patch.nooks.iter().map(|corner| (index, corners[usize::from(*corner)], false)));
    }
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
        if is_for_sniping && layout == Layout::TeamFortress {
            area.tf2_attributes |= TF2_SNIPER_SPOT;
        }
    }
}

/// Runs Dijkstra's algorithm over the floor from the spawns of team 2, and from those of team 3.
pub fn add_earliest_occupy_times(level: &Level, floor: &FloorIndex, areas: &mut [NavArea]) {
    let mut graph = DiGraph::<(), f32>::new();
    for _ in areas.iter() {
        graph.add_node(());
    }
    let walks = (level.floor.iter().zip(0..))
        .flat_map(|(patch, from)| patch.to.iter().chain(&patch.jumps).map(move |to| [from, *to]));
    let climbs = level.ladders.iter().flat_map(|it| [it.patches, [it.patches[1], it.patches[0]]]);
    let centre = |patch: u32| level.floor[patch as usize].centre();
    graph.extend_with_edges(
        walks.chain(climbs).map(|[from, to]| (from, to, centre(from).distance(centre(to)) / SPEED)),
    );
    for (slot, team) in [2, 3].into_iter().enumerate() {
        // One extra node leads to all of the team's spawns at no cost.
        let start = graph.add_node(());
        let is_team_spawn =
            |tag: &Tag| matches!(tag, Tag::Spawn { team: only, .. } if only.is_none_or(|it| it == team));
        let spawns = level.waypoints.iter().filter(|waypoint| waypoint.tags.iter().any(is_team_spawn));
        for patch in spawns.filter_map(|spawn| floor.under(spawn.position)) {
            graph.add_edge(start, NodeIndex::new(patch), 0.0);
        }
        let seconds = dijkstra(&graph, start, None, |edge| *edge.weight());
        for (patch, area) in areas.iter_mut().enumerate() {
            area.earliest_occupy_times[slot] =
                seconds.get(&NodeIndex::new(patch)).map_or(MAX_SECONDS, |seconds| seconds.min(MAX_SECONDS));
        }
    }
}
