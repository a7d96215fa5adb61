//! Ranking the places where the next room could go.

use glam::IVec2;

use super::Search;
use crate::grid::block;
use crate::layout::board::around;

/// The places that are compared for a room, and how many of the best are tried.
const CANDIDATES: (usize, usize) = (48, 4);
/// The cost of a cell of corridor, and of a cell that another room may need.
pub const CELL: u32 = 10;
const CROWDING: u32 = 6;

impl Search<'_> {
    /// What it costs others to lose a cell.
    pub(super) fn crowding(&self, cell: IVec2, spared: &[usize]) -> u32 {
        let others = around(cell)
            .into_iter()
            .filter_map(|next| self.board.owner(next))
            .filter(|other| !spared.contains(other));
        others
            .filter(|other| self.pending(*other) > 0)
            .map(|other| CROWDING * (1 + self.troubles[other].min(4)))
            .sum()
    }

    /// South-west corners, best first.
    pub(super) fn places_for(&mut self, room: usize) -> Vec<IVec2> {
        let size = self.puzzle.rooms[room].size;
        let placed: Vec<usize> =
            self.exits[room].iter().map(|(_, other)| *other).filter(|other| self.board.has(*other)).collect();
        let Some(&first) = placed.first() else {
            let [low, high] = self.board.window();
            let is_clear = |corner: &IVec2| block(*corner - 1, size + 2).all(|cell| self.board.is_free(cell));
            let mut corners: Vec<IVec2> = block(low - size, high - low + size + 1).filter(is_clear).collect();
            corners.sort_by_key(|corner| corner.length_squared());
            return corners.into_iter().take(1).collect();
        };
        let (_, near) = self.board.corridors(first, CANDIDATES.0 * placed.len(), |_| CELL);
        let corners = near.into_iter().flat_map(|cell| block(cell - size + 1, size));
        let mut corners: Vec<IVec2> =
            corners.filter(|corner| block(*corner, size).all(|cell| self.board.is_free(cell))).collect();
        corners.sort_by_key(|corner| corner.to_array());
        corners.dedup();
        let most = if placed.len() == 1 { CANDIDATES.0 } else { usize::MAX };
        let ways: Vec<_> =
            placed.iter().map(|other| self.board.corridors(*other, most, |_| CELL).0).collect();
        let waiting: Vec<usize> = (0..self.exits.len())
            .filter(|other| {
                self.is_core[room]
                    && self.board.has(*other)
                    && self.pending(*other) > 0
                    && self.hops[room][*other] < 8
            })
            .collect();
        let (wanted, trouble) = (self.exits[room].len() - placed.len(), self.troubles[room].min(8));
        let cost = |corner: IVec2| {
            let cells = block(corner, size);
            let corridors: u32 = ways
                .iter()
                .map(|ways| Some(cells.clone().filter_map(|cell| ways.get(cell)).min_by_key(|way| way.0)?.0))
                .sum::<Option<_>>()?;
            let crowding: u32 = cells.clone().map(|cell| self.crowding(cell, &placed)).sum();
            let is_outer =
                |cell: &IVec2| self.board.is_free(*cell) && cell.clamp(corner, corner + size - 1) != *cell;
            let lacking = wanted.saturating_sub(cells.flat_map(around).filter(is_outer).count()) as u32;
            // Loops must be able to close, and branches want the open.
            let distance = |other: usize| {
                self.board.cells[other].iter().map(|cell| cell.manhattan_distance(corner)).min().unwrap_or(0)
            };
            let strain: u32 = waiting
                .iter()
                .map(|other| distance(*other).saturating_sub(self.hops[room][*other] as u32))
                .sum();
            let hemming =
                block(corner - 2, size + 4).filter(|cell| !self.board.is_free(*cell)).count() as u32;
            let shyness = if wanted == 0 { 0 } else { trouble + u32::from(!self.is_core[room]) };
            Some(corridors + crowding + 3 * CELL * lacking + CELL / 2 * strain + shyness * hemming)
        };
        let mut ranked: Vec<(u32, IVec2)> =
            corners.into_iter().filter_map(|corner| Some((cost(corner)?, corner))).collect();
        let unrest = 4 + self.troubles.iter().sum::<u32>().min(120) / 4;
        ranked.iter_mut().for_each(|(cost, _)| *cost += self.random.u32(..unrest));
        ranked.sort_by_key(|(cost, _)| *cost);
        ranked.into_iter().map(|(_, corner)| corner).take(CANDIDATES.1).collect()
    }
}
