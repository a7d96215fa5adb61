//! The lists of potentially visible areas, estimated from the sight between waypoints when the map is not at hand.
//!
//! A bot does not look for anyone in an area that its own area does not list, whereas listing too much only costs
//! time. So the lists are conservative. The areas in one cell of a coarse grid share a list, which has everything that
//! any waypoint near them sees, and everything beyond the distance to which the level has tested sight.

use std::ops::Range;

use glam::Vec3;
use itertools::Itertools;
use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};
use waysmith_level::Level;

use crate::formats::nav::{NavArea, PARTLY_VISIBLE};

const CELL_SIZE: f32 = 512.0;
/// The waypoints this near to an area are its viewpoints. Those round a corner make up for views between two waypoints.
const VIEWPOINT_DISTANCE: f32 = 192.0;
/// Distances beyond the level's range of sight, but within the games'.
const UNTESTED_DISTANCES: Range<f32> = 2048.0..6000.0;

pub fn add_lists(level: &Level, areas: &mut [NavArea]) {
    let bounds = areas.iter().map(bounds_of).collect_vec();
    let viewpoints = viewpoints(level, &bounds);
    let mut seen_from = vec![Vec::new(); level.waypoints.len()];
    for (a, b) in level.sight_pairs() {
        seen_from[a.index()].push(b.index());
        seen_from[b.index()].push(a.index());
    }
    let cell_of = |index: &usize| (areas[*index].centre() / CELL_SIZE).floor().as_ivec3().to_array();
    for members in (0..areas.len()).into_group_map_by(cell_of).into_values() {
        let mut is_seen = vec![false; level.waypoints.len()];
        for &viewpoint in members.iter().flat_map(|member| &viewpoints[*member]).unique() {
            is_seen[viewpoint] = true;
            for &other in &seen_from[viewpoint] {
                is_seen[other] = true;
            }
        }
        let min = members.iter().map(|member| bounds[*member][0]).fold(Vec3::MAX, Vec3::min);
        let max = members.iter().map(|member| bounds[*member][1]).fold(Vec3::MIN, Vec3::max);
        let lacks_viewpoints = members.iter().any(|member| viewpoints[*member].is_empty());
        let may_see = |other: &usize| {
            let [low, high] = bounds[*other];
            let nearest = (low - max).max(min - high).max(Vec3::ZERO).length();
            let furthest = (high - min).max(max - low).length();
            let is_untested =
                lacks_viewpoints || viewpoints[*other].is_empty() || furthest >= UNTESTED_DISTANCES.start;
            nearest < UNTESTED_DISTANCES.end
                && (is_untested || viewpoints[*other].iter().any(|it| is_seen[*it]))
        };
        let first = members[0];
        areas[first].visible =
            (0..areas.len()).filter(may_see).map(|other| (areas[other].id, PARTLY_VISIBLE)).collect();
        for &member in &members[1..] {
            areas[member].inherits_visibility_from = areas[first].id;
        }
    }
}

fn bounds_of(area: &NavArea) -> [Vec3; 2] {
    let [a, b] = area.corners().map(|corner| area.nearest(corner));
    [a.min(b), a.max(b)]
}

/// For each area's bounds, the indices of the waypoints that are near them.
fn viewpoints(level: &Level, bounds: &[[Vec3; 2]]) -> Vec<Vec<usize>> {
    let points =
        level.waypoints.iter().enumerate().map(|(id, it)| GeomWithData::new(it.position.to_array(), id));
    let tree = RTree::bulk_load(points.collect());
    let near = |[min, max]: &[Vec3; 2]| {
        let around = AABB::from_corners((min - VIEWPOINT_DISTANCE).into(), (max + VIEWPOINT_DISTANCE).into());
        tree.locate_in_envelope(around).map(|point| point.data).collect()
    };
    bounds.iter().map(near).collect()
}
