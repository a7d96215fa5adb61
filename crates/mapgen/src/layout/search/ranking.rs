//! Ranks the positions where the next room could go.

use glam::IVec2;

use super::LayoutSearch;
use crate::grid::{adjacent, rectangle};

/// How many free cells are considered near each placed neighbour.
const CANDIDATE_CELLS: usize = 48;
/// How many of the best positions are tried.
const POSITIONS_TRIED: usize = 4;
/// The cost of one cell of corridor.
pub const CORRIDOR_COST: u32 = 10;
/// The cost of a cell next to a room that still has passages to place.
const CROWDING_COST: u32 = 6;

impl LayoutSearch<'_> {
    /// The cost of taking a cell from the rooms around it, other than those in `except`.
    pub(super) fn crowding(&self, cell: IVec2, except: &[usize]) -> u32 {
        let others = adjacent(cell)
            .into_iter()
            .filter_map(|next| self.grid.owner(next))
            .filter(|other| !except.contains(other));
        others
            .filter(|other| self.pending(*other) > 0)
            .map(|other| CROWDING_COST * (1 + self.failures[other].min(4)))
            .sum()
    }

    /// The best south-west corners for a room, in order.
    pub(super) fn best_corners(&mut self, room: usize) -> Vec<IVec2> {
        let size = self.spec.rooms[room].size;
        let placed: Vec<usize> = self.exits[room]
            .iter()
            .map(|(_, other)| *other)
            .filter(|other| self.grid.is_placed(*other))
            .collect();
        let Some(&first) = placed.first() else {
            // With no placed neighbour, it goes in the clear space nearest the origin.
            let [low, high] = self.grid.window();
            let is_clear =
                |corner: &IVec2| rectangle(*corner - 1, size + 2).all(|cell| self.grid.is_free(cell));
            let mut corners: Vec<IVec2> =
                rectangle(low - size, high - low + size + 1).filter(is_clear).collect();
            corners.sort_by_key(|corner| corner.length_squared());
            return corners.into_iter().take(1).collect();
        };
        let (_, near) = self.grid.corridors(first, CANDIDATE_CELLS * placed.len(), |_| CORRIDOR_COST);
        let corners = near.into_iter().flat_map(|cell| rectangle(cell - size + 1, size));
        let mut corners: Vec<IVec2> =
            corners.filter(|corner| rectangle(*corner, size).all(|cell| self.grid.is_free(cell))).collect();
        corners.sort_by_key(|corner| corner.to_array());
        corners.dedup();
        let limit = if placed.len() == 1 { CANDIDATE_CELLS } else { usize::MAX };
        let corridor_trees: Vec<_> =
            placed.iter().map(|other| self.grid.corridors(*other, limit, |_| CORRIDOR_COST).0).collect();
        let open_loop_rooms: Vec<usize> = (0..self.exits.len())
            .filter(|other| {
                self.is_core[room]
                    && self.grid.is_placed(*other)
                    && self.pending(*other) > 0
                    && self.hops[room][*other] < 8
            })
            .collect();
        let passages_left = self.exits[room].len() - placed.len();
        let own_failures = self.failures[room].min(8);
        let cost = |corner: IVec2| {
            let cells = rectangle(corner, size);
            let corridors: u32 = corridor_trees
                .iter()
                .map(|corridor_trees| {
                    Some(
                        cells
                            .clone()
                            .filter_map(|cell| corridor_trees.get(cell))
                            .min_by_key(|step| step.0)?
                            .0,
                    )
                })
                .sum::<Option<_>>()?;
            let crowding: u32 = cells.clone().map(|cell| self.crowding(cell, &placed)).sum();
            let is_outer =
                |cell: &IVec2| self.grid.is_free(*cell) && cell.clamp(corner, corner + size - 1) != *cell;
            let missing_sides =
                passages_left.saturating_sub(cells.flat_map(adjacent).filter(is_outer).count()) as u32;
            // A loop can only close without corridors if its rooms are no more cells apart than passages.
            let distance = |other: usize| {
                self.grid.cells[other].iter().map(|cell| cell.manhattan_distance(corner)).min().unwrap_or(0)
            };
            let excess_distance: u32 = open_loop_rooms
                .iter()
                .map(|other| distance(*other).saturating_sub(self.hops[room][*other] as u32))
                .sum();
            // A room with more rooms to come behind it prefers open space, the more so if it has failed before.
            let occupied_nearby =
                rectangle(corner - 2, size + 4).filter(|cell| !self.grid.is_free(*cell)).count() as u32;
            let openness_weight =
                if passages_left == 0 { 0 } else { own_failures + u32::from(!self.is_core[room]) };
            Some(
                corridors
                    + crowding
                    + 3 * CORRIDOR_COST * missing_sides
                    + CORRIDOR_COST / 2 * excess_distance
                    + openness_weight * occupied_nearby,
            )
        };
        let mut ranked: Vec<(u32, IVec2)> =
            corners.into_iter().filter_map(|corner| Some((cost(corner)?, corner))).collect();
        // Noise that grows with the failures lets the search get out of a rut.
        let noise = 4 + self.failures.iter().sum::<u32>().min(120) / 4;
        for (cost, _) in &mut ranked {
            *cost += self.random.u32(..noise);
        }
        ranked.sort_by_key(|(cost, _)| *cost);
        ranked.into_iter().map(|(_, corner)| corner).take(POSITIONS_TRIED).collect()
    }
}
