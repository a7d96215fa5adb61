//! The grid of cells, with the rooms that are on it so far.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

use super::{REACH, SIDES};
use crate::grid::block;

const WIDTH: i32 = 2 * REACH + 1;
/// How far beyond the rooms so far the next may go.
const MARGIN: i32 = 4;

/// A value for each cell.
#[derive(Clone)]
pub struct Grid<T>(Vec<Option<T>>);

impl<T: Copy> Grid<T> {
    pub fn new() -> Self {
        Self(vec![None; (WIDTH * WIDTH) as usize])
    }

    fn index(cell: IVec2) -> Option<usize> {
        (cell.abs().max_element() <= REACH).then(|| ((cell.y + REACH) * WIDTH + cell.x + REACH) as usize)
    }

    pub fn get(&self, cell: IVec2) -> Option<T> {
        self.0[Self::index(cell)?]
    }

    fn set(&mut self, cell: IVec2, value: Option<T>) {
        if let Some(index) = Self::index(cell) {
            self.0[index] = value;
        }
    }
}

pub fn around(cell: IVec2) -> [IVec2; 4] {
    SIDES.map(|side| cell + side)
}

/// A step in the making of a layout, which can be taken back.
enum Move {
    Cell(usize),
    Joint(usize),
}

pub struct Board {
    owners: Grid<u8>,
    pub cells: Vec<Vec<IVec2>>,
    pub joints: Vec<Option<[IVec2; 2]>>,
    moves: Vec<Move>,
}

/// The cheapest corridors from one room: for each free cell, the cost up to and with it, and the
/// cell before it.
pub type Corridors = Grid<(u32, IVec2)>;

impl Board {
    pub fn new(rooms: usize, passages: usize) -> Self {
        Self {
            owners: Grid::new(),
            cells: vec![Vec::new(); rooms],
            joints: vec![None; passages],
            moves: Vec::new(),
        }
    }

    pub fn owner(&self, cell: IVec2) -> Option<usize> {
        self.owners.get(cell).map(usize::from)
    }

    pub fn is_free(&self, cell: IVec2) -> bool {
        cell.abs().max_element() <= REACH && self.owner(cell).is_none()
    }

    pub fn has(&self, room: usize) -> bool {
        !self.cells[room].is_empty()
    }

    pub fn give(&mut self, cell: IVec2, room: usize) {
        self.owners.set(cell, Some(room as u8));
        self.cells[room].push(cell);
        self.moves.push(Move::Cell(room));
    }

    pub fn join(&mut self, passage: usize, cells: [IVec2; 2]) {
        self.joints[passage] = Some(cells);
        self.moves.push(Move::Joint(passage));
    }

    /// What [`Board::go_back`] takes.
    pub fn moment(&self) -> usize {
        self.moves.len()
    }

    pub fn go_back(&mut self, moment: usize) {
        for undone in self.moves.split_off(moment).into_iter().rev() {
            match undone {
                Move::Cell(room) => {
                    self.cells[room].pop().into_iter().for_each(|cell| self.owners.set(cell, None))
                }
                Move::Joint(passage) => self.joints[passage] = None,
            }
        }
    }

    /// Two neighbouring cells of the rooms that no passage joins yet.
    pub fn spare_border(&self, [a, b]: [usize; 2]) -> Option<[IVec2; 2]> {
        let pairs = self.cells[a].iter().flat_map(|cell| around(*cell).map(|other| [*cell, other]));
        pairs.filter(|[_, other]| self.owner(*other) == Some(b)).find(|&[here, there]| {
            !self.joints.iter().flatten().any(|joint| *joint == [here, there] || *joint == [there, here])
        })
    }

    /// The free cells that a room touches, some perhaps twice.
    pub fn liberties(&self, room: usize) -> impl Iterator<Item = IVec2> {
        self.cells[room].iter().flat_map(|cell| around(*cell)).filter(|cell| self.is_free(*cell))
    }

    /// The lowest and the highest cell that are worth a look.
    pub fn window(&self) -> [IVec2; 2] {
        let cells = self.cells.iter().flatten().copied();
        let [low, high] = [IVec2::min, IVec2::max].map(|pick| cells.clone().reduce(pick).unwrap_or_default());
        [(low - MARGIN).max(IVec2::splat(-REACH)), (high + MARGIN).min(IVec2::splat(REACH))]
    }

    /// Also returns the cells in the order of their cost, of which there are at most `most`.
    pub fn corridors(
        &self,
        room: usize,
        most: usize,
        toll: impl Fn(IVec2) -> u32,
    ) -> (Corridors, Vec<IVec2>) {
        let ([low, high], mut found, mut order) = (self.window(), Corridors::new(), Vec::new());
        let entry =
            |cost: u32, cell: IVec2, before: IVec2| Reverse((cost, cell.to_array(), before.to_array()));
        let mut open: BinaryHeap<_> = self.cells[room].iter().map(|cell| entry(0, *cell, *cell)).collect();
        while let Some(Reverse((cost, cell, before))) = open.pop().filter(|_| order.len() < most) {
            let cell = IVec2::from(cell);
            if found.get(cell).is_some() {
                continue;
            }
            found.set(cell, Some((cost, before.into())));
            order.extend(self.is_free(cell).then_some(cell));
            let is_new = |next: &IVec2| {
                self.is_free(*next) && found.get(*next).is_none() && next.clamp(low, high) == *next
            };
            open.extend(
                around(cell).into_iter().filter(is_new).map(|next| entry(cost + toll(next), next, cell)),
            );
        }
        (found, order)
    }

    /// For each free cell, the number of the stretch that it is part of, and each stretch's size.
    /// The first is all that is open to the outside.
    pub fn stretches(&self) -> (Grid<u16>, Vec<usize>) {
        let ([low, high], mut numbers, mut sizes) = (self.window(), Grid::new(), Vec::new());
        for seed in block(low, high - low + 1) {
            let (mut open, mut size) = (vec![seed], 0);
            while let Some(cell) = open.pop() {
                if self.is_free(cell) && numbers.get(cell).is_none() && cell.clamp(low, high) == cell {
                    numbers.set(cell, Some(sizes.len() as u16));
                    size += 1;
                    open.extend(around(cell));
                }
            }
            sizes.extend((size > 0).then_some(size));
        }
        sizes.iter_mut().take(1).for_each(|outside| *outside = usize::MAX);
        (numbers, sizes)
    }
}
