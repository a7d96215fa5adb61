//! A level's floor as a `.nav` mesh, with what the games' own analysis would add.

mod sight;
mod tactics;

use glam::{Vec2, Vec3};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use waysmith_level::{FloorPatch, Level, LinkKind, Need, WaypointGraph};

use crate::bytes::List;
use crate::nav::{Area, CROUCH, JUMP, Ladder, Layout, NavFile, side_between};
use crate::{ExportReport, PackError, Unusable, stamp};

/// A patch with no longer side is a mere foothold.
const FOOTHOLD: f32 = 64.0;
/// A graph covers the floor this near to its links, in plan and in height.
const COVERED: Vec3 = Vec3::new(160.0, 160.0, 48.0);

/// The patches by where they are.
struct Index<'a>(&'a [FloorPatch], RTree<GeomWithData<Rectangle<[f32; 3]>, usize>>);

impl<'a> Index<'a> {
    fn new(floor: &'a [FloorPatch]) -> Self {
        let space = |(index, patch): (usize, &FloorPatch)| {
            let (low, high) = patch
                .heights
                .iter()
                .fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(*it as f32), high.max(*it as f32)));
            GeomWithData::new(
                Rectangle::from_corners(patch.min().extend(low).into(), patch.max().extend(high).into()),
                index,
            )
        };
        Self(floor, RTree::bulk_load(floor.iter().enumerate().map(space).collect()))
    }

    fn around(&self, point: Vec3, reach: Vec3) -> impl Iterator<Item = usize> {
        let space = rstar::AABB::from_corners((point - reach).into(), (point + reach).into());
        self.1.locate_in_envelope_intersecting(space).map(|entry| entry.data)
    }

    fn under(&self, feet: Vec3) -> Option<usize> {
        let distance =
            |index: &usize| (self.0[*index].nearest(feet.truncate()).distance(feet).to_bits(), *index);
        self.around(feet, Vec3::splat(48.0)).min_by_key(distance)
    }
}

/// For each waypoint, how far a player can go from it every way and stay on its patch.
pub fn elbow_room(level: &Level) -> Vec<f32> {
    let index = Index::new(&level.floor);
    let room = |feet: Vec3| {
        let patch = &level.floor[index.under(feet)?];
        Some(
            (feet.truncate() - patch.min()).min(patch.max() - feet.truncate()).min_element()
                - level.player.width / 2.0,
        )
    };
    level.waypoints.iter().map(|waypoint| room(waypoint.position).unwrap_or(0.0).max(0.0)).collect()
}

/// With a graph, only the floor that it covers.
pub fn export(
    level: &Level,
    layout: Layout,
    graph: Option<&WaypointGraph>,
) -> Result<(NavFile, ExportReport), PackError> {
    let index = Index::new(&level.floor);
    let mut areas = Vec::from_iter(level.floor.iter().zip(1..).map(|(patch, id)| area(level, patch, id)));
    mark_jumps(level, &mut areas);
    let mut ladders = Vec::from_iter(level.ladders.iter().zip(1..).map(|(own, id)| ladder(level, own, id)));
    for (own, id) in level.ladders.iter().zip(1..) {
        own.patches
            .iter()
            .enumerate()
            .for_each(|(end, patch)| areas[*patch as usize].ladders[end].0.push(id));
    }
    tactics::add_hiding_spots(level, &index, layout, &mut areas);
    if layout == Layout::CounterStrike {
        tactics::add_arrival_times(level, &index, &mut areas);
    }
    if let Some(graph) = graph {
        keep_covered(graph, &index, &mut areas, &mut ladders);
    }
    if areas.is_empty() {
        return Err(PackError::NoFloor);
    }
    if layout != Layout::CounterStrike {
        sight::add(level, &mut areas);
    }
    let mut places = Vec::from_iter(level.areas.iter().map(|area| List(place_name(&area.name))));
    places.first_mut().into_iter().for_each(|first| first.0.extend([0; stamp::SIZE]));
    let nav = NavFile::new(layout, level.map_size.unwrap_or(0), places.into_iter().collect(), areas, ladders);
    Ok((nav, report(level)))
}

fn area(level: &Level, patch: &FloorPatch, id: u32) -> Area {
    let [north_west, north_east_height, south_east, south_west_height] =
        patch.heights.map(|height| height as f32);
    let mut area = Area {
        id,
        attributes: if patch.crouch { CROUCH } else { 0 },
        north_west: patch.min().extend(north_west).into(),
        south_east: patch.max().extend(south_east).into(),
        north_east_height,
        south_west_height,
        place: patch.area as u16 + 1,
        light: [1.0; 4],
        ..Area::default()
    };
    let mut onward = Vec::from_iter(patch.to.iter().chain(&patch.jumps).copied().filter(|to| to + 1 != id));
    onward.sort_unstable();
    onward.dedup();
    for to in onward {
        let other = &level.floor[to as usize];
        let side = match patch.exits.iter().find(|(own, _)| *own == to) {
            Some((_, axis)) => side_towards(Vec2::from(axis.map(f32::from))),
            None => side_between([patch.min(), patch.max()], [other.min(), other.max()]),
        };
        area.connections[side].0.push(to + 1);
    }
    area
}

fn side_towards(axis: Vec2) -> usize {
    side_between([Vec2::ZERO; 2], [axis; 2])
}

/// A bot jumps wherever it is in an area with the attribute. So only footholds that a jump begins or ends on get it,
/// and elsewhere the difference in height tells.
fn mark_jumps(level: &Level, areas: &mut [Area]) {
    let jumps = level
        .floor
        .iter()
        .enumerate()
        .flat_map(|(from, patch)| patch.jumps.iter().flat_map(move |to| [from, *to as usize]));
    for index in jumps {
        let patch = &level.floor[index];
        areas[index].attributes |=
            if (patch.max() - patch.min()).max_element() <= FOOTHOLD && !patch.crouch { JUMP } else { 0 };
    }
}

fn ladder(level: &Level, own: &waysmith_level::Ladder, id: u32) -> Ladder {
    let facing = Vec2::from(own.facing.map(f32::from));
    let landing =
        level.floor[own.patches[1] as usize].nearest(own.top.truncate() - facing * level.player.width / 2.0);
    let way = (landing - own.top).truncate();
    // Left and right are the climber's, who looks at the wall.
    let slot = if way.dot(facing) <= 0.0 { 0 } else { 1 + usize::from(facing.perp_dot(way) > 0.0) };
    let mut top_areas = [0; 4];
    top_areas[slot] = own.patches[1] + 1;
    Ladder {
        id,
        width: level.player.width,
        top: own.top.into(),
        bottom: own.bottom.into(),
        length: own.top.distance(own.bottom),
        facing: side_towards(facing) as u32,
        top_areas,
        bottom_area: own.patches[0] + 1,
        ..Ladder::default()
    }
}

fn keep_covered(graph: &WaypointGraph, index: &Index, areas: &mut Vec<Area>, ladders: &mut Vec<Ladder>) {
    let mut is_kept = vec![false; areas.len() + 1];
    let middles = graph
        .legs
        .iter()
        .map(|leg| graph.stations[leg.ends[0]].feet.midpoint(graph.stations[leg.ends[1]].feet));
    for point in graph.stations.iter().map(|station| station.feet).chain(middles) {
        index.around(point, COVERED).for_each(|patch| is_kept[patch + 1] = true);
    }
    areas.retain(|area| is_kept[area.id as usize]);
    ladders
        .retain(|it| is_kept[it.bottom_area as usize] && it.top_areas.iter().any(|id| is_kept[*id as usize]));
    for area in areas {
        area.connections.iter_mut().for_each(|ids| ids.0.retain(|id| is_kept[*id as usize]));
        area.ladders
            .iter_mut()
            .for_each(|ids| ids.0.retain(|id| ladders.iter().any(|ladder| ladder.id == *id)));
    }
}

/// `area-upper-west` becomes `UpperWest`, as the games write their places.
fn place_name(area: &str) -> Vec<u8> {
    const LONGEST: usize = 200;
    let words = waysmith_level::Area::short(area).split(|letter: char| !letter.is_ascii_alphanumeric());
    let letters = words.flat_map(|word| {
        word.bytes().enumerate().map(|(place, it)| if place == 0 { it.to_ascii_uppercase() } else { it })
    });
    letters.take(LONGEST).chain([0]).collect()
}

fn report(level: &Level) -> ExportReport {
    let mut report = ExportReport::default();
    for link in &level.links {
        let cause = match link.kind {
            LinkKind::Teleport | LinkKind::Push | LinkKind::Lift | LinkKind::Climb => {
                Some(Unusable::Kind(link.kind))
            }
            _ if link.technique.sprint => Some(Unusable::Sprint),
            _ => link.technique.air_jump_at.map(|_| Unusable::AirJump),
        };
        cause.into_iter().for_each(|cause| *report.unusable_links.entry(cause).or_default() += 1);
    }
    report.cannot_say(
        "doors, which it leads through as if they were open",
        level.doors.iter().filter(|door| door.sides.is_some()).count(),
    );
    report.cannot_say("buttons", level.buttons.iter().filter(|button| !button.waypoints.is_empty()).count());
    report.cannot_say(
        "links for one team",
        level.links.iter().filter(|it| it.needs.iter().any(|need| matches!(need, Need::Team { .. }))).count(),
    );
    report
}
