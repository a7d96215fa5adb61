//! Which waypoints see each other.

use glam::Vec3;
use rayon::prelude::*;
use waysmith_level::{Waypoint, WaypointId};
use waysmith_map::Contents;
use waysmith_physics::{SightCache, World};
use waysmith_sim::Spot;

/// Pairs further apart count as unseen, which keeps the work in proportion to the floor.
const RANGE: f32 = 2048.0;

pub fn eyes(world: &World, waypoints: &[Waypoint]) -> Vec<Vec3> {
    waypoints.iter().map(|waypoint| Spot::of_waypoint(waypoint).eye(world)).collect()
}

/// The rows of [`Level::sight`](waysmith_level::Level::sight).
pub fn table(world: &World, eyes: &[Vec3]) -> Vec<Vec<[WaypointId; 2]>> {
    // Waypoints are numbered from south to north, block by block, so each row can stop early.
    let mut southmost_left: Vec<f32> = eyes.iter().map(|eye| eye.y).collect();
    (1..eyes.len())
        .rev()
        .for_each(|id| southmost_left[id - 1] = southmost_left[id - 1].min(southmost_left[id]));
    let row = |(from, eye): (usize, &Vec3)| {
        let later = from as u32 + 1..southmost_left.partition_point(|y| *y <= eye.y + RANGE) as u32;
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
