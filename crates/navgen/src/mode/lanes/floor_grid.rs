//! The floor that a team can use, as a grid of cells for the ants.

use glam::{Vec3, Vec3Swizzles};
use itertools::Itertools;
use waysmith_level::{Access, FloorPatch, WaypointId};

use super::Journey;

const CELL_SIZE: f32 = 64.0;

pub struct FloorGrid {
    pub cells: Vec<Vec3>,
    /// For each cell, those that a player gets to next, each with the distance.
    pub next: Vec<Vec<(usize, f32)>>,
}

/// Cells are cut to fit their patch, so that even a doorway has one.
fn cells_of(patch: &FloorPatch) -> impl Iterator<Item = Vec3> {
    let size = patch.max() - patch.min();
    let counts = (size / CELL_SIZE).round().max(glam::Vec2::ONE);
    let places = (0..counts.x as u32).cartesian_product(0..counts.y as u32);
    places.map(move |(x, y)| {
        patch.nearest(patch.min() + size * (glam::vec2(x as f32, y as f32) + 0.5) / counts)
    })
}

impl FloorGrid {
    pub fn new(journey: &Journey) -> Self {
        let (level, mut cells) = (journey.level, Vec::new());
        let of_patch = Vec::from_iter(level.floor.iter().map(|patch| {
            let first = cells.len();
            if !patch.hurts && journey.state.access_to_all(&patch.needs, journey.team) != Access::Shut {
                cells.extend(cells_of(patch));
            }
            first..cells.len()
        }));
        let mut grid = Self { next: vec![Vec::new(); cells.len()], cells };
        for (patch, own) in level.floor.iter().zip(&of_patch) {
            let neighbours = patch.to.iter().chain(&patch.jumps).map(|other| &of_patch[*other as usize]);
            for others in neighbours.chain([own]) {
                let pairs = own.clone().cartesian_product(others.clone()).filter(|(a, b)| a != b);
                let distance = |(a, b): &(usize, usize)| grid.cells[*a].xy().distance(grid.cells[*b].xy());
                let nearest = pairs.clone().map(|pair| distance(&pair)).fold(f32::MAX, f32::min);
                for (from, to) in
                    pairs.filter(|pair| distance(pair) <= nearest.max(1.75 * CELL_SIZE)).collect_vec()
                {
                    grid.next[from].push((to, grid.cells[from].distance(grid.cells[to])));
                }
            }
        }
        // The patches know nothing of ladders, lifts and water.
        for link in
            level.links.iter().filter(|link| !link.kind.is_on_foot() && journey.penalty(link).is_some())
        {
            if let [Some(from), Some(to)] = [link.from, link.to].map(|end| grid.cell_at(journey, end))
                && from != to
            {
                grid.next[from].push((to, grid.cells[from].distance(grid.cells[to])));
            }
        }
        grid
    }

    pub fn cell_at(&self, journey: &Journey, waypoint: WaypointId) -> Option<usize> {
        let feet = journey.level.waypoint(waypoint).position;
        self.cells.iter().position_min_by_key(|cell| cell.distance_squared(feet).to_bits())
    }
}
