//! Ranks the positions where the next room could go.

use glam::IVec2;

use super::LayoutSearch;
use crate::grid::{adjacent, rectangle};
use crate::layout::room_grid::CorridorTree;

/// How many free cells are considered near each placed neighbour.
const CANDIDATE_CELLS: usize = 48;
/// How many of the best positions are tried.
const POSITIONS_TRIED: usize = 4;
/// The cost of one cell of corridor.
pub const CORRIDOR_COST: u32 = 10;
/// The cost of a cell next to a room that still has passages to place.
const CROWDING_COST: u32 = 6;

/// What all the positions of one room are judged by.
struct RoomContext {
    room: usize,
    /// Its neighbours that are placed already.
    placed: Vec<usize>,
    /// The corridors from each of those.
    corridors: Vec<CorridorTree>,
    /// The placed rooms that a loop through this one may have to get back to.
    loop_ends: Vec<usize>,
}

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
            return Vec::from_iter(self.clear_corner_nearest_origin(size));
        };

        let (_, near) = self.grid.corridors(first, CANDIDATE_CELLS * placed.len(), |_| CORRIDOR_COST);
        let corners = near.into_iter().flat_map(|cell| rectangle(cell - size + 1, size));
        let mut corners: Vec<IVec2> =
            corners.filter(|corner| rectangle(*corner, size).all(|cell| self.grid.is_free(cell))).collect();
        corners.sort_by_key(|corner| corner.to_array());
        corners.dedup();

        let context = self.context(room, placed);
        let mut ranked: Vec<(u32, IVec2)> =
            corners.into_iter().filter_map(|corner| Some((self.cost(&context, corner)?, corner))).collect();
        // Noise that grows with the failures keeps the search from repeating them.
        let noise = 4 + self.failures.iter().sum::<u32>().min(120) / 4;
        for (cost, _) in &mut ranked {
            *cost += self.random.u32(..noise);
        }
        ranked.sort_by_key(|(cost, _)| *cost);
        ranked.into_iter().map(|(_, corner)| corner).take(POSITIONS_TRIED).collect()
    }

    /// Where a room with no placed neighbour goes: a free rectangle with a free cell on all sides.
    fn clear_corner_nearest_origin(&self, size: IVec2) -> Option<IVec2> {
        let [low, high] = self.grid.window();
        let is_clear = |corner: &IVec2| rectangle(*corner - 1, size + 2).all(|cell| self.grid.is_free(cell));
        rectangle(low - size, high - low + size + 1)
            .filter(is_clear)
            .min_by_key(|corner| corner.length_squared())
    }

    fn context(&self, room: usize, placed: Vec<usize>) -> RoomContext {
        let limit = if placed.len() == 1 { CANDIDATE_CELLS } else { usize::MAX };
        let corridors =
            placed.iter().map(|other| self.grid.corridors(*other, limit, |_| CORRIDOR_COST).0).collect();
        let is_loop_end = |other: &usize| {
            self.is_core[room]
                && self.grid.is_placed(*other)
                && self.pending(*other) > 0
                && self.hops[room][*other] < 8
        };
        RoomContext {
            room,
            placed,
            corridors,
            loop_ends: (0..self.exits.len()).filter(is_loop_end).collect(),
        }
    }

    /// `None` if no corridor from one of the placed neighbours reaches the position.
    fn cost(&self, context: &RoomContext, corner: IVec2) -> Option<u32> {
        let room = context.room;
        let size = self.spec.rooms[room].size;
        let cells = rectangle(corner, size);
        let mut total = 0;
        for tree in &context.corridors {
            total += cells.clone().filter_map(|cell| tree.get(cell)).map(|(cost, _)| cost).min()?;
        }
        total += cells.clone().map(|cell| self.crowding(cell, &context.placed)).sum::<u32>();

        // Each passage that is still to come needs a free cell beside the room.
        let passages_left = self.exits[room].len() - context.placed.len();
        let is_free_outside =
            |cell: &IVec2| self.grid.is_free(*cell) && cell.clamp(corner, corner + size - 1) != *cell;
        let free_sides = cells.flat_map(adjacent).filter(is_free_outside).count();
        total += 3 * CORRIDOR_COST * passages_left.saturating_sub(free_sides) as u32;

        // A loop can only close without corridors if its rooms are no more cells apart than passages.
        for &other in &context.loop_ends {
            let distance = self.grid.cells[other].iter().map(|cell| cell.manhattan_distance(corner)).min();
            total += CORRIDOR_COST / 2 * distance.unwrap_or(0).saturating_sub(self.hops[room][other] as u32);
        }

        // A room with more rooms to come behind it prefers open space, the more so if it has failed before.
        if passages_left > 0 {
            let occupied = rectangle(corner - 2, size + 4).filter(|cell| !self.grid.is_free(*cell)).count();
            total += (self.failures[room].min(8) + u32::from(!self.is_core[room])) * occupied as u32;
        }
        Some(total)
    }
}
