//! Which waypoints see each other.

use glam::Vec3;
use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use waysmith_level::{Waypoint, WaypointId};
use waysmith_map::Contents;
use waysmith_physics::{SightCache, World};

use crate::proof::spot_of;

/// Pairs further apart count as unseen, which keeps the work in proportion to the floor.
const RANGE: f32 = 2048.0;

/// The rows of [`Level::sight`](waysmith_level::Level::sight).
pub fn table(world: &World, waypoints: &[Waypoint]) -> Vec<Vec<[WaypointId; 2]>> {
    let eyes: Vec<Vec3> = waypoints.iter().map(|waypoint| spot_of(waypoint).eye(world)).collect();
    let index = RTree::bulk_load(
        eyes.iter().zip(0u32..).map(|(eye, id)| GeomWithData::new(eye.to_array(), id)).collect(),
    );
    let row = |(from, eye): (usize, &Vec3)| {
        let in_range = index.locate_within_distance(eye.to_array(), RANGE * RANGE).map(|other| other.data);
        let mut seen: Vec<u32> = in_range.filter(|other| *other as usize > from).collect();
        seen.sort_unstable();
        let mut cache = SightCache::default();
        seen.retain(|other| {
            world.is_line_clear(*eye, eyes[*other as usize], Contents::BLOCKS_SIGHT, &mut cache)
        });
        seen.chunk_by(|a, b| a + 1 == *b).map(|run| [run[0], run[run.len() - 1]].map(WaypointId)).collect()
    };
    eyes.par_iter().enumerate().with_min_len(8).map(row).collect()
}
