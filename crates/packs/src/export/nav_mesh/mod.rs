//! The exporter for `.nav` meshes. Each floor patch of the level becomes an area, whose id is its index plus 1.
//! `tactics` and `visibility` add what the games' own `nav_analyze` would.

mod tactics;
mod visibility;

use glam::{Vec2, Vec3};
use waysmith_level::{FloorPatch, Ladder, Level, LinkKind, Need, Skill, WaypointGraph};

use super::floor_index::FloorIndex;
use crate::error::PackError;
use crate::formats::STAMP_BYTES;
use crate::formats::binary::CountedList;
use crate::formats::nav::{CROUCH, JUMP, Layout, NavArea, NavFile, NavLadder, side_between};
use crate::report::{ExportReport, Unusable};

/// Only a patch with no side longer than this gets the jump attribute.
const MAX_JUMP_AREA_SIDE: f32 = 64.0;
/// A graph covers the floor within this distance of its nodes and of the middles of its edges, along each axis.
const COVERED_DISTANCE: Vec3 = Vec3::new(160.0, 160.0, 48.0);
const MAX_PLACE_NAME_BYTES: usize = 200;

/// If a graph is given, the mesh has only the floor that it covers.
pub fn export(
    level: &Level,
    layout: Layout,
    graph: Option<&WaypointGraph>,
) -> Result<(NavFile, ExportReport), PackError> {
    let floor = FloorIndex::new(&level.floor);
    let mut areas = Vec::from_iter(level.floor.iter().zip(1..).map(|(patch, id)| to_area(level, patch, id)));
    mark_jump_areas(level, &mut areas);
    let mut ladders = Vec::new();
    for (ladder, id) in level.ladders.iter().zip(1..) {
        ladders.push(to_nav_ladder(level, ladder, id));
        let [bottom, top] = ladder.patches;
        areas[bottom as usize].ladders[0].0.push(id);
        areas[top as usize].ladders[1].0.push(id);
    }
    tactics::add_hiding_spots(level, &floor, layout, &mut areas);
    if layout == Layout::CounterStrike {
        tactics::add_earliest_occupy_times(level, &floor, &mut areas);
    }
    if let Some(graph) = graph {
        keep_covered(graph, &floor, &mut areas, &mut ladders);
    }
    if areas.is_empty() {
        return Err(PackError::NoFloor);
    }
    if layout != Layout::CounterStrike {
        visibility::add_lists(level, &mut areas);
    }
    let mut places = Vec::from_iter(level.areas.iter().map(|area| CountedList(place_name(&area.name))));
    if let Some(first) = places.first_mut() {
        first.0.extend([0; STAMP_BYTES]);
    }
    let file =
        NavFile::new(layout, level.map_size.unwrap_or(0), places.into_iter().collect(), areas, ladders);
    Ok((file, report_losses(level)))
}

fn to_area(level: &Level, patch: &FloorPatch, id: u32) -> NavArea {
    let [north_west_height, north_east_height, south_east_height, south_west_height] =
        patch.heights.map(|height| height as f32);
    let mut area = NavArea {
        id,
        attributes: if patch.crouch { CROUCH } else { 0 },
        north_west: patch.min().extend(north_west_height).into(),
        south_east: patch.max().extend(south_east_height).into(),
        north_east_height,
        south_west_height,
        place: patch.area as u16 + 1,
        light: [1.0; 4],
        ..NavArea::default()
    };
    let mut targets = Vec::from_iter(patch.to.iter().chain(&patch.jumps).copied().filter(|to| to + 1 != id));
    targets.sort_unstable();
    targets.dedup();
    for to in targets {
        let other = &level.floor[to as usize];
        let side = match patch.exits.iter().find(|(target, _)| *target == to) {
            Some((_, axis)) => side_towards(Vec2::from(axis.map(f32::from))),
            None => side_between([patch.min(), patch.max()], [other.min(), other.max()]),
        };
        area.connections[side].0.push(to + 1);
    }
    area
}

fn side_towards(direction: Vec2) -> usize {
    side_between([Vec2::ZERO; 2], [direction; 2])
}

/// A bot jumps all the time that it is in an area with the jump attribute. So only small areas at an end of a jump
/// get it. Elsewhere the difference in height makes the bot jump.
fn mark_jump_areas(level: &Level, areas: &mut [NavArea]) {
    for (from, patch) in level.floor.iter().enumerate() {
        for end in patch.jumps.iter().flat_map(|to| [from, *to as usize]) {
            let patch = &level.floor[end];
            if (patch.max() - patch.min()).max_element() <= MAX_JUMP_AREA_SIDE && !patch.crouch {
                areas[end].attributes |= JUMP;
            }
        }
    }
}

fn to_nav_ladder(level: &Level, ladder: &Ladder, id: u32) -> NavLadder {
    let [bottom, top] = ladder.patches;
    let facing = Vec2::from(ladder.facing.map(f32::from));
    let landing =
        level.floor[top as usize].nearest(ladder.top.truncate() - facing * level.player.width / 2.0);
    let to_landing = (landing - ladder.top).truncate();
    // Forward, left or right, as seen by the climber, who faces the wall.
    let slot =
        if to_landing.dot(facing) <= 0.0 { 0 } else { 1 + usize::from(facing.perp_dot(to_landing) > 0.0) };
    let mut top_areas = [0; 4];
    top_areas[slot] = top + 1;
    NavLadder {
        id,
        width: level.player.width,
        top: ladder.top.into(),
        bottom: ladder.bottom.into(),
        length: ladder.top.distance(ladder.bottom),
        facing: side_towards(facing) as u32,
        top_areas,
        bottom_area: bottom + 1,
        ..NavLadder::default()
    }
}

/// Removes the areas that the graph does not cover, and the ladders and connections that lead to those.
fn keep_covered(
    graph: &WaypointGraph,
    floor: &FloorIndex,
    areas: &mut Vec<NavArea>,
    ladders: &mut Vec<NavLadder>,
) {
    let nodes = &graph.nodes;
    let middles = graph.edges.iter().map(|edge| nodes[edge.ends[0]].feet.midpoint(nodes[edge.ends[1]].feet));
    let mut is_covered = vec![false; areas.len() + 1];
    for point in nodes.iter().map(|node| node.feet).chain(middles) {
        for patch in floor.around(point, COVERED_DISTANCE) {
            is_covered[patch + 1] = true;
        }
    }
    let is_kept = |id: &u32| is_covered[*id as usize];
    areas.retain(|area| is_kept(&area.id));
    ladders.retain(|ladder| is_kept(&ladder.bottom_area) && ladder.top_areas.iter().any(is_kept));
    for area in areas {
        for ids in &mut area.connections {
            ids.0.retain(is_kept);
        }
        for ids in &mut area.ladders {
            ids.0.retain(|id| ladders.iter().any(|ladder| ladder.id == *id));
        }
    }
}

/// `area-upper-west` becomes `UpperWest` and a NUL, as the games write their places.
fn place_name(area: &str) -> Vec<u8> {
    let words = waysmith_level::Area::short_name(area).split(|letter: char| !letter.is_ascii_alphanumeric());
    let letters = words.flat_map(|word| {
        word.bytes().enumerate().map(|(index, it)| if index == 0 { it.to_ascii_uppercase() } else { it })
    });
    letters.take(MAX_PLACE_NAME_BYTES).chain([0]).collect()
}

fn report_losses(level: &Level) -> ExportReport {
    let mut report = ExportReport::default();
    for link in &level.links {
        // The games' bots swim. They have no other skill, and a mesh has no lifts.
        let cause = if link.kind == LinkKind::Lift {
            Some(Unusable::Kind(link.kind))
        } else {
            Skill::needed_for(link.kind, &link.technique)
                .find(|skill| *skill != Skill::Swim)
                .map(Unusable::from)
        };
        if let Some(cause) = cause {
            *report.unusable_links.entry(cause).or_default() += 1;
        }
    }
    let doors = level.doors.iter().filter(|door| door.sides.is_some());
    report.add_unsupported("doors, which it leads through as if they were open", doors.count());
    let buttons = level.buttons.iter().filter(|button| !button.waypoints.is_empty());
    report.add_unsupported("buttons", buttons.count());
    let is_team = |need: &Need| matches!(need, Need::Team { .. });
    let team_links = level.links.iter().filter(|link| link.needs.iter().any(is_team));
    report.add_unsupported("links for one team", team_links.count());
    report
}
