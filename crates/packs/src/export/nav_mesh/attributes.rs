//! The attributes that tell the games' bots how to treat an area.

use waysmith_level::{Need, ObjectiveKind, SpotKind, TEAMS, Tag};

use crate::export::floor_graph::{FloorGraph, FloorMove};
use crate::formats::nav::{AVOID, CROUCH, JUMP, Layout, NO_HIDING, NO_HOSTAGES, NavArea, PRECISE};

/// Only a patch with no side longer than this gets the jump attribute.
const MAX_JUMP_AREA_SIDE: f32 = 64.0;

/// The attributes of Team Fortress 2.
mod tf2 {
    /// Red's, and blue's.
    pub const SETUP_GATE: [u32; 2] = [0x1000, 0x800];
    pub const SNIPER_SPOT: u32 = 0x20_0000;
    pub const SENTRY_SPOT: u32 = 0x40_0000;
    /// Bots take the area for blocked while its door is closed, even if a trigger is there.
    pub const DOOR_ALWAYS_BLOCKS: u32 = 0x2000_0000;
}

pub fn add(graph: &FloorGraph, layout: Layout, areas: &mut [NavArea]) {
    let level = graph.level;
    for ((area, patch), is_avoided) in areas.iter_mut().zip(&level.floor).zip(&graph.is_avoided) {
        area.attributes |=
            if patch.crouch { CROUCH } else { 0 } | if *is_avoided { AVOID | NO_HIDING } else { 0 };
    }
    for patch in &graph.precise {
        areas[*patch].attributes |= PRECISE;
    }
    mark_jump_areas(graph, areas);
    if level.mode.objectives.iter().any(|objective| objective.kind == ObjectiveKind::Hostage) {
        for area in areas.iter_mut().filter(|area| area.attributes & (CROUCH | JUMP) != 0) {
            area.attributes |= NO_HOSTAGES;
        }
    }
    if layout == Layout::TeamFortress {
        add_for_tf2(graph, areas);
    }
}

/// A bot jumps all the time that it is in an area with the jump attribute. So only small areas at an end of a jump
/// get it. Elsewhere the difference in height makes the bot jump.
fn mark_jump_areas(graph: &FloorGraph, areas: &mut [NavArea]) {
    let floor = &graph.level.floor;
    let connections = graph.edges.iter().filter(|edge| edge.kind == FloorMove::Connection);
    for end in
        connections.filter(|it| floor[it.ends[0]].jumps.contains(&(it.ends[1] as u32))).flat_map(|it| it.ends)
    {
        if (floor[end].max() - floor[end].min()).max_element() <= MAX_JUMP_AREA_SIDE && !floor[end].crouch {
            areas[end].attributes |= JUMP;
        }
    }
}

fn add_for_tf2(graph: &FloorGraph, areas: &mut [NavArea]) {
    let level = graph.level;
    for (area, patch) in areas.iter_mut().zip(&level.floor) {
        let is_gate =
            |need: &Need| matches!(need, Need::Door { door, .. } if level.mode.setup_gates.contains(door));
        let distance = |team: &usize| {
            level
                .spawns_of(TEAMS[*team])
                .map(|id| level.waypoint(id).position.distance(patch.centre()).to_bits())
                .min()
        };
        if patch.needs.iter().any(is_gate)
            && let Some(team) = (0..TEAMS.len()).min_by_key(|team| distance(team).unwrap_or(u32::MAX))
        {
            area.tf2_attributes |= tf2::SETUP_GATE[team];
        }
        if graph.opens_later(&patch.needs) || graph.is_shut(&patch.needs) {
            area.tf2_attributes |= tf2::DOOR_ALWAYS_BLOCKS;
        }
    }
    let spots = level.mode.spots.iter().filter_map(|spot| match spot.kind {
        SpotKind::Sentry => Some((level.waypoint(spot.waypoint).position, tf2::SENTRY_SPOT)),
        SpotKind::Sniper => Some((level.waypoint(spot.waypoint).position, tf2::SNIPER_SPOT)),
        _ => None,
    });
    let tagged =
        level.waypoints.iter().filter(|it| it.tags.iter().any(|tag| matches!(tag, Tag::Sniper { .. })));
    for (position, attribute) in spots.chain(tagged.map(|it| (it.position, tf2::SNIPER_SPOT))) {
        if let Some(patch) = graph.index.under(position) {
            areas[patch].tf2_attributes |= attribute;
        }
    }
}
