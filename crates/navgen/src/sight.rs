//! The visibility table. In: the waypoints. Out: which pairs see each other, found with one ray from eye to
//! eye for each pair in range, and run-length encoded.

use glam::Vec3;
use rayon::prelude::*;
use waysmith_level::{Waypoint, WaypointId};
use waysmith_map::Contents;
use waysmith_physics::{SightCache, World};
use waysmith_sim::Spot;

/// Pairs that are further apart count as unseen, which keeps the work in proportion to the floor's size.
const RANGE: f32 = 2048.0;

pub fn eyes(world: &World, waypoints: &[Waypoint]) -> Vec<Vec3> {
    waypoints.iter().map(|waypoint| Spot::of_waypoint(waypoint).eye(world)).collect()
}

/// The rows of [`Level::sight`](waysmith_level::Level::sight): for each eye, the ranges of later ones that it sees.
pub fn table(world: &World, eyes: &[Vec3]) -> Vec<Vec<[WaypointId; 2]>> {
    // Waypoints are numbered roughly from south to north, so a suffix minimum of y lets each row stop early.
    let mut min_y_from: Vec<f32> = eyes.iter().map(|eye| eye.y).collect();
    for id in (1..eyes.len()).rev() {
        min_y_from[id - 1] = min_y_from[id - 1].min(min_y_from[id]);
    }
    let row = |(from, eye): (usize, &Vec3)| {
        let later = from as u32 + 1..min_y_from.partition_point(|y| *y <= eye.y + RANGE) as u32;
        let is_in_range = |other: &u32| eyes[*other as usize].distance_squared(*eye) <= RANGE * RANGE;
        let mut seen: Vec<u32> = later.filter(is_in_range).collect();
        let mut cache = SightCache::default();
        seen.retain(|other| {
            world.is_line_clear(*eye, eyes[*other as usize], Contents::BLOCKS_SIGHT, &mut cache)
        });
        seen.chunk_by(|a, b| a + 1 == *b).map(|run| [run[0], run[run.len() - 1]].map(WaypointId)).collect()
    };
    eyes.par_iter().enumerate().with_max_len(4).map(row).collect()
}
