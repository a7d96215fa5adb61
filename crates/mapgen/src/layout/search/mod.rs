//! Placing room after room, and taking some back when the rest no longer fit.
//!
//! Rooms on loops go first, since they have the least choice. After each step every group of rooms
//! that is still to come must have one stretch of free cells that touches all its neighbours.

mod places;

use std::collections::VecDeque;

use fastrand::Rng;
use glam::IVec2;
use places::CELL;
use waysmith_level::InputError;

use super::board::{Board, around};
use crate::grid::block;
use crate::puzzle::{Passage, Puzzle};

/// Placements tried in all. It bounds the time, and unlike a clock gives the same result everywhere.
const MOST_TRIES: usize = 20_000;
/// Further tries that go to finding a layout with fewer corridors.
const POLISHING_TRIES: usize = 1500;

type Found = (Vec<Vec<IVec2>>, Vec<[IVec2; 2]>);

struct Search<'a> {
    puzzle: &'a Puzzle,
    /// For each room, its passages and where they lead.
    exits: Vec<Vec<(usize, usize)>>,
    /// The fewest passages between each two rooms.
    hops: Vec<Vec<i32>>,
    /// Whether each room is on a loop or between loops or fixed rooms, and not on a mere branch.
    is_core: Vec<bool>,
    /// How often each room has been in trouble. The others learn to leave it space.
    troubles: Vec<u32>,
    board: Board,
    random: Rng,
    tries: usize,
}

pub fn lay_out(puzzle: &Puzzle) -> Result<Found, InputError> {
    let mut search = Search::new(puzzle);
    search.place_fixed_rooms()?;
    let (start, mut best, mut most_tries) = (search.board.moment(), None::<(usize, Found)>, MOST_TRIES);
    let fewest_cells: i32 = puzzle.rooms.iter().map(|room| room.size.element_product()).sum();
    let mut moments = vec![start];
    while search.tries < most_tries {
        search.tries += 1;
        match search.step() {
            Ok(true) => moments.push(search.board.moment()),
            Ok(false) => {
                let cells = search.board.cells.iter().map(Vec::len).sum();
                if best.as_ref().is_none_or(|(least, _)| cells < *least) {
                    let joints = search.board.joints.iter().flatten().copied().collect();
                    best = Some((cells, (search.board.cells.clone(), joints)));
                }
                most_tries = if cells == fewest_cells as usize {
                    0
                } else {
                    most_tries.min(search.tries + POLISHING_TRIES)
                };
                moments.truncate(1);
                search.troubles.fill(0);
            }
            Err(room) => {
                search.troubles[room] += 1;
                // Mostly a few steps, and now and then very many.
                let back = 1 << search.random.u32(1..).trailing_zeros().min(10);
                moments.truncate(moments.len().saturating_sub(back).max(1));
            }
        }
        search.board.go_back(moments[moments.len() - 1]);
    }
    best.map(|(_, found)| found).ok_or_else(|| search.conflict())
}

impl<'a> Search<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        let count = puzzle.rooms.len();
        let mut exits = vec![Vec::new(); count];
        for (index, passage) in puzzle.passages.iter().enumerate() {
            let [a, b] = passage.rooms;
            exits[a].push((index, b));
            exits[b].push((index, a));
        }
        let hops_from = |start: usize| {
            let (mut hops, mut open) = (vec![i32::MAX; count], VecDeque::from([(start, 0)]));
            while let Some((room, distance)) = open.pop_front() {
                if hops[room] == i32::MAX {
                    hops[room] = distance;
                    open.extend(exits[room].iter().map(|(_, next)| (*next, distance + 1)));
                }
            }
            hops
        };
        let mut is_core = vec![true; count];
        let is_tip = |is_core: &[bool], room: usize| {
            is_core[room]
                && puzzle.rooms[room].at.is_none()
                && exits[room].iter().filter(|(_, next)| is_core[*next]).count() < 2
        };
        while let Some(tip) = (0..count).find(|room| is_tip(&is_core, *room)) {
            is_core[tip] = false;
        }
        let (hops, board) = ((0..count).map(hops_from).collect(), Board::new(count, puzzle.passages.len()));
        Self {
            puzzle,
            exits,
            hops,
            is_core,
            troubles: vec![0; count],
            board,
            random: Rng::with_seed(0),
            tries: 0,
        }
    }

    fn place_fixed_rooms(&mut self) -> Result<(), InputError> {
        for (index, room) in self.puzzle.rooms.iter().enumerate() {
            for cell in room.at.into_iter().flat_map(|at| block(at, room.size)) {
                if let Some(other) = self.board.owner(cell) {
                    let message =
                        format!("{} are both in the cell {cell}", self.puzzle.names([other, index]));
                    let help = "move one, or leave out its `at`; a room with many passages or things is several cells long";
                    return Err(InputError::at(room.span.clone(), message, help));
                }
                self.board.give(cell, index);
            }
        }
        for (index, passage) in self.puzzle.passages.iter().enumerate() {
            self.board
                .spare_border(passage.rooms)
                .into_iter()
                .for_each(|cells| self.board.join(index, cells));
        }
        Ok(())
    }

    /// How many of a room's passages are still to be made.
    fn pending(&self, room: usize) -> usize {
        self.exits[room].iter().filter(|(passage, _)| self.board.joints[*passage].is_none()).count()
    }

    /// Whether there was anything left to do. The error is the room that is in trouble.
    fn step(&mut self) -> Result<bool, usize> {
        let unmade = |(index, passage): (usize, &Passage)| {
            (self.board.joints[index].is_none() && passage.rooms.iter().all(|room| self.board.has(*room)))
                .then_some(index)
        };
        let unmade: Vec<usize> = self.puzzle.passages.iter().enumerate().filter_map(unmade).collect();
        if let Some(passage) = self.random.choice(unmade) {
            return self.connect(passage).and_then(|()| self.check_space()).map(|()| true);
        }
        let Some(room) = self.next_room() else { return Ok(false) };
        let (moment, mut trouble) = (self.board.moment(), room);
        for corner in self.places_for(room) {
            self.tries += 1;
            block(corner, self.puzzle.rooms[room].size).for_each(|cell| self.board.give(cell, room));
            let exits = self.exits[room].iter().filter(|(_, other)| self.board.has(*other));
            let passages: Vec<usize> = exits.map(|(passage, _)| *passage).collect();
            match passages
                .into_iter()
                .try_for_each(|passage| self.connect(passage))
                .and_then(|()| self.check_space())
            {
                Ok(()) => return Ok(true),
                Err(room) => trouble = room,
            }
            self.board.go_back(moment);
        }
        Err(trouble)
    }

    /// The one that closes the shortest loop, or else the first of the smallest branch.
    fn next_room(&mut self) -> Option<usize> {
        let groups = self.groups();
        let mut choices = Vec::new();
        for (members, neighbours) in &groups {
            for &room in members {
                let placed = self.exits[room].iter().filter(|(_, other)| self.board.has(*other));
                let is_own = |other: &usize| self.exits[room].iter().any(|(_, next)| next == other);
                let loop_length = neighbours
                    .iter()
                    .filter(|other| !is_own(other))
                    .map(|other| self.hops[room][*other])
                    .min();
                let placed = placed.count();
                let centrality =
                    if placed == 0 { members.iter().map(|other| self.hops[room][*other]).sum() } else { 0 };
                let rank = (
                    placed == 0,
                    !self.is_core[room],
                    std::cmp::Reverse(placed),
                    members.len(),
                    loop_length.unwrap_or(i32::MAX),
                );
                choices.push((rank, centrality, self.random.u8(..), room));
            }
        }
        choices.into_iter().min().map(|(.., room)| room)
    }

    /// The rooms still to come, in groups that passages join, each with the placed rooms next to it.
    fn groups(&self) -> Vec<(Vec<usize>, Vec<usize>)> {
        let mut is_seen: Vec<bool> = (0..self.exits.len()).map(|room| self.board.has(room)).collect();
        let mut groups = Vec::new();
        for first in 0..is_seen.len() {
            let (mut members, mut neighbours, mut open) = (Vec::new(), Vec::new(), vec![first]);
            while let Some(room) = open.pop() {
                if self.board.has(room) {
                    neighbours.push(room);
                } else if !std::mem::replace(&mut is_seen[room], true) {
                    members.push(room);
                    open.extend(self.exits[room].iter().map(|(_, next)| *next));
                }
            }
            groups.extend((!members.is_empty()).then_some((members, neighbours)));
        }
        groups
    }

    /// Makes a passage between two placed rooms, with a corridor if they do not meet.
    fn connect(&mut self, passage: usize) -> Result<(), usize> {
        let rooms = self.puzzle.passages[passage].rooms;
        if self.board.spare_border(rooms).is_none() {
            // The room with more passages to come can use the longer walls.
            let [grown, other] =
                if self.pending(rooms[0]) >= self.pending(rooms[1]) { rooms } else { [rooms[1], rooms[0]] };
            let (ways, order) =
                self.board.corridors(grown, usize::MAX, |cell| CELL + self.crowding(cell, &[grown]));
            let arrives =
                |cell: &IVec2| around(*cell).iter().any(|next| self.board.owner(*next) == Some(other));
            let last = order.into_iter().find(arrives).ok_or(other)?;
            let way = std::iter::successors(Some(last), |cell| Some(ways.get(*cell)?.1));
            let corridor: Vec<IVec2> = way.take_while(|cell| self.board.is_free(*cell)).collect();
            corridor.into_iter().rev().for_each(|cell| self.board.give(cell, grown));
        }
        self.board.join(passage, self.board.spare_border(rooms).ok_or(rooms[0])?);
        Ok(())
    }

    fn check_space(&self) -> Result<(), usize> {
        let (numbers, mut sizes) = self.board.stretches();
        let mut groups = self.groups();
        groups.sort_by_key(|(members, _)| std::cmp::Reverse(members.len()));
        for (members, neighbours) in groups {
            let Some(&first) = neighbours.first() else { continue };
            let needed: usize =
                members.iter().map(|room| self.puzzle.rooms[*room].size.element_product() as usize).sum();
            let stretches = |room: usize| {
                self.board.liberties(room).filter_map(|cell| numbers.get(cell)).map(usize::from)
            };
            let serves = |stretch: &usize| {
                sizes[*stretch] >= needed
                    && neighbours.iter().all(|room| stretches(*room).any(|other| other == *stretch))
            };
            let Some(stretch) = stretches(first).filter(serves).min() else {
                return Err(neighbours
                    .iter()
                    .copied()
                    .min_by_key(|room| self.board.liberties(*room).count())
                    .unwrap_or(first));
            };
            sizes[stretch] -= needed;
        }
        Ok(())
    }

    fn conflict(&self) -> InputError {
        let worst = (0..self.exits.len()).max_by_key(|room| self.troubles[*room]).unwrap_or(0);
        let mut others: Vec<usize> = self.exits[worst].iter().map(|(_, other)| *other).collect();
        others.sort_unstable();
        others.dedup();
        let [room, others] = [vec![worst], others].map(|rooms| self.puzzle.names(rooms));
        let help = "passages cannot cross: remove one, make rooms smaller, or place these with `at`";
        InputError::at(
            self.puzzle.rooms[worst].span.clone(),
            format!("no layout was found in which {room} meets {others}"),
            help,
        )
    }
}
