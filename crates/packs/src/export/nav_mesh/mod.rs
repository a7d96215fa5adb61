//! The exporter for `.nav` meshes. Each floor patch of the level becomes an area, whose id is its index plus 1.
//! `attributes` and `places` add what a mapper would, and `tactics`, `visibility` and `encounters` what the games' own
//! `nav_analyze` would.

mod attributes;
mod encounters;
mod estimated_visibility;
mod places;
mod tactics;
mod visibility;

use glam::{Vec2, Vec3};
use waysmith_level::{Access, FloorPatch, Ladder, Level, LinkKind, Need, Skill, WaypointGraph};
use waysmith_physics::World;

use super::floor_graph::{FloorGraph, FloorMove, MeshAbilities};
use super::floor_index::FloorIndex;
use super::{BuiltPack, Corrections, usable_skills};
use crate::error::PackError;
use crate::formats::nav::{Layout, NavArea, NavFile, NavLadder, side_between};
use crate::pack::Pack;
use crate::report::{ExportReport, Unusable};
use crate::target::PackTarget;

/// A graph covers the floor within this distance of its nodes and of the middles of its edges, along each axis.
const COVERED_DISTANCE: Vec3 = Vec3::new(160.0, 160.0, 48.0);

pub fn export(level: &Level, layout: Layout, corrections: &Corrections) -> Result<BuiltPack, PackError> {
    let graph = floor_graph(level, layout, corrections);
    let links = graph.edges.iter().map(|edge| (edge.ends.map(|end| end as u32 + 1), edge.origin)).collect();
    Ok(BuiltPack { pack: Pack::Nav(to_mesh(&graph, layout)?), report: report_losses(level, layout), links })
}

/// The part of the level's mesh that a graph covers.
pub fn covered_by(level: &Level, layout: Layout, waypoints: &WaypointGraph) -> Result<NavFile, PackError> {
    let graph = floor_graph(level, layout, &Corrections::new());
    let mut mesh = to_mesh(&graph, layout)?;
    keep_covered(waypoints, &graph.index, &mut mesh.areas, &mut mesh.ladders);
    if mesh.areas.is_empty() { Err(PackError::NoFloor) } else { Ok(mesh) }
}

/// Adds what takes lines of sight. Without the map's `world` there is only an estimate, and the mesh is not marked as
/// analysed, so that the game advises to run its own analysis.
pub fn analyse(mesh: &mut NavFile, level: &Level, world: Option<&World>) {
    let Some(world) = world else {
        if mesh.layout != Layout::CounterStrike {
            estimated_visibility::add_lists(level, &mut mesh.areas);
        }
        return;
    };
    let visible = visibility::between_all(world, &mesh.areas);
    if mesh.layout == Layout::CounterStrike {
        encounters::add(world, &visible, &mut mesh.areas);
    }
    visibility::store(&visible, &mut mesh.areas);
    mesh.header.analyzed = 1;
}

fn floor_graph<'a>(level: &'a Level, layout: Layout, corrections: &Corrections) -> FloorGraph<'a> {
    // Team Fortress 2's bots have no use key, and never crouch to get anywhere.
    let is_tf2 = layout == Layout::TeamFortress;
    let bot = MeshAbilities {
        access: if is_tf2 { Access::ByTouch } else { Access::ByUse },
        crouches: !is_tf2,
        heeds_precise: !is_tf2,
    };
    let mut graph = FloorGraph::new(level, bot, true);
    graph.prune(corrections);
    graph
}

/// A mesh with the graph's connections and ladders.
pub fn to_mesh(graph: &FloorGraph, layout: Layout) -> Result<NavFile, PackError> {
    let level = graph.level;
    if level.floor.is_empty() {
        return Err(PackError::NoFloor);
    }
    let mut areas = Vec::from_iter(level.floor.iter().zip(1..).map(|(patch, id)| to_area(patch, id)));
    let mut ladders = Vec::<NavLadder>::new();
    for edge in &graph.edges {
        let [from, to] = edge.ends;
        match edge.kind {
            FloorMove::Connection => areas[from].connections[side_of(level, from, to)].0.push(to as u32 + 1),
            FloorMove::Ladder(index) => {
                let (ladder, id) = (&level.ladders[index], index as u32 + 1);
                if ladders.iter().all(|known| known.id != id) {
                    ladders.push(to_nav_ladder(level, ladder, id));
                }
                areas[from].ladders[usize::from(ladder.patches[0] as usize != from)].0.push(id);
            }
            FloorMove::OffMesh(_) => {}
        }
    }
    for ids in areas.iter_mut().flat_map(|area| &mut area.connections) {
        ids.0.sort_unstable();
        ids.0.dedup();
    }
    attributes::add(graph, layout, &mut areas);
    tactics::add_hiding_spots(graph, &mut areas);
    if layout != Layout::TeamFortress {
        tactics::add_earliest_occupy_times(graph, &mut areas);
    }
    let places = if layout == Layout::CounterStrike { places::assign(graph, &mut areas) } else { Vec::new() };
    let places = places.into_iter().map(|name| name.bytes().chain([0]).collect()).collect();
    Ok(NavFile::new(layout, level.map_size.unwrap_or(0), places, areas, ladders))
}

fn to_area(patch: &FloorPatch, id: u32) -> NavArea {
    let [north_west_height, north_east_height, south_east_height, south_west_height] =
        patch.heights.map(|height| height as f32);
    NavArea {
        id,
        north_west: patch.min().extend(north_west_height).into(),
        south_east: patch.max().extend(south_east_height).into(),
        north_east_height,
        south_west_height,
        light: [1.0; 4],
        ..NavArea::default()
    }
}

/// The side by which one patch is left for another.
fn side_of(level: &Level, from: usize, to: usize) -> usize {
    let (patch, other) = (&level.floor[from], &level.floor[to]);
    match patch.exits.iter().find(|(target, _)| *target as usize == to) {
        Some((_, axis)) => side_towards(Vec2::from(axis.map(f32::from))),
        None => side_between([patch.min(), patch.max()], [other.min(), other.max()]),
    }
}

fn side_towards(direction: Vec2) -> usize {
    side_between([Vec2::ZERO; 2], [direction; 2])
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

fn report_losses(level: &Level, layout: Layout) -> ExportReport {
    let mut report = ExportReport::default();
    let skills = usable_skills(PackTarget::Nav(layout));
    for link in &level.links {
        let missing = Skill::needed_for(link.kind, &link.technique).find(|skill| !skills.contains(skill));
        let cause = if link.kind == LinkKind::Lift {
            Some(Unusable::Kind(link.kind))
        } else {
            missing.map(Unusable::from)
        };
        if let Some(cause) = cause {
            *report.unusable_links.entry(cause).or_default() += 1;
        }
    }
    let buttons = level.buttons.iter().filter(|button| !button.waypoints.is_empty());
    report.add_unsupported("buttons", buttons.count());
    if layout != Layout::TeamFortress {
        let is_team = |need: &Need| matches!(need, Need::Team { .. });
        report.add_unsupported(
            "links for one team",
            level.links.iter().filter(|link| link.needs.iter().any(is_team)).count(),
        );
    }
    report
}
