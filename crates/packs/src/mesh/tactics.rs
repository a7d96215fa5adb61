//! Where Counter-Strike's bots hide, and when they expect each team.

use glam::Vec2;
use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use waysmith_level::{Level, Tag};

use super::Index;
use crate::nav::{Area, HidingSpot, Layout};

const IN_COVER: u8 = 1;
const GOOD_FOR_SNIPING: u8 = 2;
const FORTRESS_SNIPER_SPOT: u32 = 0x20_0000;
/// From the two edges of its area.
const INSET: f32 = 12.5;
/// The games reckon with this speed, and with no longer than this.
const SPEED: f32 = 240.0;
const LATEST: f32 = 120.0;

pub fn add_hiding_spots(level: &Level, index: &Index, layout: Layout, areas: &mut [Area]) {
    let nooks = level.floor.iter().enumerate().flat_map(|(index, patch)| {
        let (min, max) = (patch.min() + INSET, patch.max() - INSET);
        let corners = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
        patch.nooks.iter().map(move |corner| (index, patch.nearest(corners[usize::from(*corner)]), IN_COVER))
    });
    let posts = level.waypoints.iter().flat_map(|waypoint| {
        let flags = waypoint.tags.iter().filter_map(|tag| match tag {
            Tag::Sniper { .. } => Some(IN_COVER | GOOD_FOR_SNIPING),
            Tag::Camper { .. } => Some(IN_COVER),
            _ => None,
        });
        flags.filter_map(|flags| {
            index
                .under(waypoint.position)
                .map(|patch| (patch, level.floor[patch].nearest(waypoint.position.truncate()), flags))
        })
    });
    for ((patch, position, flags), id) in posts.chain(nooks).zip(0..) {
        let area = &mut areas[patch];
        if area.hiding_spots.0.len() < usize::from(u8::MAX) {
            area.hiding_spots.0.push(HidingSpot { id, position: position.into(), flags });
        }
        area.fortress_attributes |= if layout == Layout::TeamFortress && flags & GOOD_FOR_SNIPING != 0 {
            FORTRESS_SNIPER_SPOT
        } else {
            0
        };
    }
}

/// The game keeps team 2 first, and then team 3.
pub fn add_arrival_times(level: &Level, index: &Index, areas: &mut [Area]) {
    let mut graph = DiGraph::<(), f32>::new();
    (0..areas.len() + 2).for_each(|_| _ = graph.add_node(()));
    let walks = level
        .floor
        .iter()
        .zip(0..)
        .flat_map(|(patch, from)| patch.to.iter().chain(&patch.jumps).map(move |to| [from, *to]));
    let climbs = level.ladders.iter().flat_map(|it| [it.patches, [it.patches[1], it.patches[0]]]);
    let centre = |patch: u32| level.floor[patch as usize].centre();
    graph.extend_with_edges(
        walks.chain(climbs).map(|[from, to]| (from, to, centre(from).distance(centre(to)) / SPEED)),
    );
    for slot in 0..2 {
        let start = NodeIndex::new(areas.len() + slot);
        let is_own = |tag: &Tag| matches!(tag, Tag::Spawn { team, .. } if team.is_none_or(|team| usize::from(team) == slot + 2));
        let spawns = level.waypoints.iter().filter(|waypoint| waypoint.tags.iter().any(is_own));
        spawns
            .filter_map(|spawn| index.under(spawn.position))
            .for_each(|patch| _ = graph.add_edge(start, NodeIndex::new(patch), 0.0));
        let seconds = dijkstra(&graph, start, None, |edge| *edge.weight());
        for (patch, area) in areas.iter_mut().enumerate() {
            area.earliest[slot] =
                seconds.get(&NodeIndex::new(patch)).map_or(LATEST, |seconds| seconds.min(LATEST));
        }
    }
}
