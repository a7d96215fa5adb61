//! A partial layout: the cells and passages that have been placed so far, with an undo log.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

use crate::grid::{CellMap, MAX_CELL, adjacent, rectangle};
/// How many cells beyond the rooms so far the next room or corridor may lie.
const MARGIN: i32 = 4;

/// A cell that a room was given, or a passage that was placed.
enum UndoEntry {
    Cell(usize),
    Opening(usize),
}

pub struct RoomGrid {
    owners: CellMap<u8>,
    /// For each room; empty until it is placed.
    pub cells: Vec<Vec<IVec2>>,
    /// For each passage, the cell on either side once it is placed.
    pub openings: Vec<Option<[IVec2; 2]>>,
    undo_log: Vec<UndoEntry>,
}

/// The shortest-path tree of corridors from one room: for each cell, the cost up to and including it, and the cell
/// before it.
pub type CorridorTree = CellMap<(u32, IVec2)>;

impl RoomGrid {
    pub fn new(rooms: usize, passages: usize) -> Self {
        Self {
            owners: CellMap::new(),
            cells: vec![Vec::new(); rooms],
            openings: vec![None; passages],
            undo_log: Vec::new(),
        }
    }

    pub fn owner(&self, cell: IVec2) -> Option<usize> {
        self.owners.get(cell).map(usize::from)
    }

    pub fn is_free(&self, cell: IVec2) -> bool {
        cell.abs().max_element() <= MAX_CELL && self.owner(cell).is_none()
    }

    pub fn is_placed(&self, room: usize) -> bool {
        !self.cells[room].is_empty()
    }

    pub fn add_cell(&mut self, cell: IVec2, room: usize) {
        self.owners.set(cell, Some(room as u8));
        self.cells[room].push(cell);
        self.undo_log.push(UndoEntry::Cell(room));
    }

    pub fn add_opening(&mut self, passage: usize, cells: [IVec2; 2]) {
        self.openings[passage] = Some(cells);
        self.undo_log.push(UndoEntry::Opening(passage));
    }

    /// The current state, for [`Self::undo_to`].
    pub fn checkpoint(&self) -> usize {
        self.undo_log.len()
    }

    pub fn undo_to(&mut self, checkpoint: usize) {
        for entry in self.undo_log.split_off(checkpoint).into_iter().rev() {
            match entry {
                UndoEntry::Cell(room) => {
                    if let Some(cell) = self.cells[room].pop() {
                        self.owners.set(cell, None);
                    }
                }
                UndoEntry::Opening(passage) => self.openings[passage] = None,
            }
        }
    }

    /// Two adjacent cells, one of each room, that no passage joins yet.
    pub fn unused_border(&self, [a, b]: [usize; 2]) -> Option<[IVec2; 2]> {
        let pairs = self.cells[a].iter().flat_map(|cell| adjacent(*cell).map(|other| [*cell, other]));
        pairs.filter(|[_, other]| self.owner(*other) == Some(b)).find(|&[here, there]| {
            !self
                .openings
                .iter()
                .flatten()
                .any(|opening| *opening == [here, there] || *opening == [there, here])
        })
    }

    /// The free cells next to a room. A cell may come more than once.
    pub fn free_neighbours(&self, room: usize) -> impl Iterator<Item = IVec2> {
        self.cells[room].iter().flat_map(|cell| adjacent(*cell)).filter(|cell| self.is_free(*cell))
    }

    /// The corners of the rectangle that the search looks at: the rooms so far, with a margin.
    pub fn window(&self) -> [IVec2; 2] {
        let cells = self.cells.iter().flatten().copied();
        let [low, high] = [IVec2::min, IVec2::max].map(|pick| cells.clone().reduce(pick).unwrap_or_default());
        [(low - MARGIN).max(IVec2::splat(-MAX_CELL)), (high + MARGIN).min(IVec2::splat(MAX_CELL))]
    }

    /// Dijkstra's algorithm from a room over free cells, until `limit` are reached. Also returns those in order of
    /// cost.
    pub fn corridors(
        &self,
        room: usize,
        limit: usize,
        cell_cost: impl Fn(IVec2) -> u32,
    ) -> (CorridorTree, Vec<IVec2>) {
        let [low, high] = self.window();
        let mut found = CorridorTree::new();
        let mut order = Vec::new();
        let entry =
            |cost: u32, cell: IVec2, before: IVec2| Reverse((cost, cell.to_array(), before.to_array()));
        let mut open: BinaryHeap<_> = self.cells[room].iter().map(|cell| entry(0, *cell, *cell)).collect();
        while order.len() < limit
            && let Some(Reverse((cost, cell, before))) = open.pop()
        {
            let cell = IVec2::from(cell);
            if found.get(cell).is_some() {
                continue;
            }
            found.set(cell, Some((cost, before.into())));
            if self.is_free(cell) {
                order.push(cell);
            }
            let is_new = |next: &IVec2| {
                self.is_free(*next) && found.get(*next).is_none() && next.clamp(low, high) == *next
            };
            open.extend(
                adjacent(cell)
                    .into_iter()
                    .filter(is_new)
                    .map(|next| entry(cost + cell_cost(next), next, cell)),
            );
        }
        (found, order)
    }

    /// Labels the connected regions of free cells by flood fill, and returns their sizes too. Region 0 is the
    /// outside, whose size counts as unlimited.
    pub fn free_regions(&self) -> (CellMap<u16>, Vec<usize>) {
        let [low, high] = self.window();
        let mut labels = CellMap::new();
        let mut sizes = Vec::new();
        for seed in rectangle(low, high - low + 1) {
            let mut open = vec![seed];
            let mut size = 0;
            while let Some(cell) = open.pop() {
                if self.is_free(cell) && labels.get(cell).is_none() && cell.clamp(low, high) == cell {
                    labels.set(cell, Some(sizes.len() as u16));
                    size += 1;
                    open.extend(adjacent(cell));
                }
            }
            if size > 0 {
                sizes.push(size);
            }
        }
        if let Some(outside) = sizes.first_mut() {
            *outside = usize::MAX;
        }
        (labels, sizes)
    }
}
