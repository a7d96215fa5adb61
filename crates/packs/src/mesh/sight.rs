//! Visibility lists. A bot does not look for anyone in an area that its own does not list, while listing too much only
//! costs time. So areas see in groups, each of which has what any waypoint near it sees, and all beyond the level's sight.

use glam::{IVec3, Vec3};
use itertools::Itertools;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use waysmith_level::Level;

use crate::nav::Area;

/// The side of a group's cube.
const GROUP: f32 = 512.0;
/// The waypoints this near to an area see for it. Those round a corner make up for the sight that lies between two.
const AROUND: f32 = 192.0;
/// The level's sight ends at 2,048, and that of the games at 6,000.
const UNTESTED: std::ops::Range<f32> = 2048.0..6000.0;
const PARTLY_VISIBLE: u8 = 1;

pub fn add(level: &Level, areas: &mut [Area]) {
    let points =
        level.waypoints.iter().enumerate().map(|(id, it)| GeomWithData::new(it.position.to_array(), id));
    let points = RTree::bulk_load(points.collect());
    let space = |area: &Area| {
        let [min, max] = area.span().map(|corner| area.nearest(corner));
        [min.min(max), min.max(max)]
    };
    let spaces = areas.iter().map(space).collect_vec();
    let eyes = |[min, max]: &[Vec3; 2]| {
        let around = rstar::AABB::from_corners((min - AROUND).into(), (max + AROUND).into());
        points.locate_in_envelope(around).map(|point| point.data).collect_vec()
    };
    let eyes = spaces.iter().map(eyes).collect_vec();
    let mut seen_from = vec![Vec::new(); level.waypoints.len()];
    for (a, b) in level.sight_pairs() {
        seen_from[a.index()].push(b.index());
        seen_from[b.index()].push(a.index());
    }
    let cube = |index: &usize| IVec3::to_array(&(areas[*index].centre() / GROUP).floor().as_ivec3());
    let groups = (0..areas.len()).into_group_map_by(cube);
    for members in groups.into_values() {
        let mut is_seen = vec![false; level.waypoints.len()];
        for eye in members.iter().flat_map(|member| &eyes[*member]).unique() {
            seen_from[*eye].iter().chain([eye]).for_each(|other| is_seen[*other] = true);
        }
        let [min, max] = members.iter().fold([Vec3::MAX, Vec3::MIN], |[min, max], it| {
            [min.min(spaces[*it][0]), max.max(spaces[*it][1])]
        });
        let is_blind = members.iter().any(|member| eyes[*member].is_empty());
        let may_see = |other: &usize| {
            let [low, high] = spaces[*other];
            let (nearest, furthest) =
                ((low - max).max(min - high).max(Vec3::ZERO).length(), (high - min).max(max - low).length());
            let is_untested = is_blind || eyes[*other].is_empty() || furthest >= UNTESTED.start;
            nearest < UNTESTED.end && (is_untested || eyes[*other].iter().any(|eye| is_seen[*eye]))
        };
        areas[members[0]].visible =
            (0..areas.len()).filter(may_see).map(|other| (areas[other].id, PARTLY_VISIBLE)).collect();
        members[1..].iter().for_each(|member| areas[*member].sees_as = areas[members[0]].id);
    }
}
