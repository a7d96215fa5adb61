//! Randomised backtracking search for a layout, which is a planar embedding of the rooms on the grid.
//!
//! Rooms on loops go first, since they have the least freedom, each to the best position that [`ranking`] finds. After
//! each step, a forward check makes sure that every group of unplaced rooms still has a region of free cells that
//! touches all its placed neighbours. A failure undoes a random number of steps.

mod ranking;

use std::collections::VecDeque;

use fastrand::Rng;
use glam::IVec2;
use ranking::CORRIDOR_COST;
use waysmith_files::InputError;

use super::room_grid::RoomGrid;
use crate::grid::{adjacent, rectangle};
use crate::resolved::ResolvedSpec;

/// Limits the placements tried. That bounds the time, and unlike a clock gives the same result everywhere.
const MAX_TRIES: usize = 20_000;
/// The tries after the first layout that are spent on finding one with fewer corridors.
const IMPROVEMENT_TRIES: usize = 1500;

/// The cells of each room, and the two cells of each passage.
type CellsAndOpenings = (Vec<Vec<IVec2>>, Vec<[IVec2; 2]>);

enum SearchProgress {
    Advanced,
    Complete,
}

struct LayoutSearch<'a> {
    spec: &'a ResolvedSpec,
    /// For each room, its passages and where they lead.
    exits: Vec<Vec<(usize, usize)>>,
    /// The fewest passages between each two rooms.
    hops: Vec<Vec<i32>>,
    /// Whether each room remains when branches are pruned: it lies on a loop, or between loops or fixed rooms.
    is_core: Vec<bool>,
    /// How often each room has caused a failure. The ranking leaves more space around such rooms.
    failures: Vec<u32>,
    grid: RoomGrid,
    random: Rng,
    tries: usize,
}

pub fn lay_out(spec: &ResolvedSpec) -> Result<CellsAndOpenings, InputError> {
    let mut search = LayoutSearch::new(spec);
    search.place_fixed_rooms()?;
    let mut best: Option<(usize, CellsAndOpenings)> = None;
    let mut max_tries = MAX_TRIES;
    let fewest_cells: i32 = spec.rooms.iter().map(|room| room.size.element_product()).sum();
    let mut checkpoints = vec![search.grid.checkpoint()];
    while search.tries < max_tries {
        search.tries += 1;
        match search.step() {
            Ok(SearchProgress::Advanced) => checkpoints.push(search.grid.checkpoint()),
            Ok(SearchProgress::Complete) => {
                let cells = search.grid.cells.iter().map(Vec::len).sum();
                if best.as_ref().is_none_or(|(least, _)| cells < *least) {
                    let openings = search.grid.openings.iter().flatten().copied().collect();
                    best = Some((cells, (search.grid.cells.clone(), openings)));
                }
                max_tries = if cells == fewest_cells as usize {
                    0
                } else {
                    max_tries.min(search.tries + IMPROVEMENT_TRIES)
                };
                checkpoints.truncate(1);
                search.failures.fill(0);
            }
            Err(room) => {
                search.failures[room] += 1;
                // Undoes 2^k steps with probability 2^-(k+1), so that a long run of failures leads to a restart.
                let back = 1 << search.random.u32(1..).trailing_zeros().min(10);
                checkpoints.truncate(checkpoints.len().saturating_sub(back).max(1));
            }
        }
        search.grid.undo_to(checkpoints[checkpoints.len() - 1]);
    }
    best.map(|(_, found)| found).ok_or_else(|| search.no_layout_error())
}

impl<'a> LayoutSearch<'a> {
    fn new(spec: &'a ResolvedSpec) -> Self {
        let count = spec.rooms.len();
        let mut exits = vec![Vec::new(); count];
        for (index, passage) in spec.passages.iter().enumerate() {
            let [a, b] = passage.rooms;
            exits[a].push((index, b));
            exits[b].push((index, a));
        }
        let hops_from = |start: usize| {
            let mut hops = vec![i32::MAX; count];
            let mut open = VecDeque::from([(start, 0)]);
            while let Some((room, distance)) = open.pop_front() {
                if hops[room] == i32::MAX {
                    hops[room] = distance;
                    open.extend(exits[room].iter().map(|(_, next)| (*next, distance + 1)));
                }
            }
            hops
        };
        let mut is_core = vec![true; count];
        let is_leaf = |is_core: &[bool], room: usize| {
            is_core[room]
                && spec.rooms[room].at.is_none()
                && exits[room].iter().filter(|(_, next)| is_core[*next]).count() < 2
        };
        while let Some(leaf) = (0..count).find(|room| is_leaf(&is_core, *room)) {
            is_core[leaf] = false;
        }
        let hops = (0..count).map(hops_from).collect();
        Self {
            spec,
            exits,
            hops,
            is_core,
            failures: vec![0; count],
            grid: RoomGrid::new(count, spec.passages.len()),
            random: Rng::with_seed(0),
            tries: 0,
        }
    }

    fn place_fixed_rooms(&mut self) -> Result<(), InputError> {
        for (index, room) in self.spec.rooms.iter().enumerate() {
            let Some(at) = room.at else { continue };
            for cell in rectangle(at, room.size) {
                if let Some(other) = self.grid.owner(cell) {
                    let message =
                        format!("{} are both in the cell {cell}", self.spec.room_list([other, index]));
                    let help = "move one, or leave out its `at`; a room with many passages or items is several cells long";
                    return Err(InputError::at(room.span.clone(), message, help));
                }
                self.grid.add_cell(cell, index);
            }
        }
        for (index, passage) in self.spec.passages.iter().enumerate() {
            if let Some(cells) = self.grid.unused_border(passage.rooms) {
                self.grid.add_opening(index, cells);
            }
        }
        Ok(())
    }

    /// How many of a room's passages are still to be made.
    fn pending(&self, room: usize) -> usize {
        self.exits[room].iter().filter(|(passage, _)| self.grid.openings[*passage].is_none()).count()
    }

    /// Places one passage or room. The error is the room that is to blame.
    fn step(&mut self) -> Result<SearchProgress, usize> {
        let is_ready = |passage: &usize| {
            self.grid.openings[*passage].is_none()
                && self.spec.passages[*passage].rooms.iter().all(|room| self.grid.is_placed(*room))
        };
        let ready: Vec<usize> = (0..self.spec.passages.len()).filter(is_ready).collect();
        if let Some(passage) = self.random.choice(ready) {
            self.connect(passage)?;
            self.check_space()?;
            return Ok(SearchProgress::Advanced);
        }
        let Some(room) = self.next_room() else { return Ok(SearchProgress::Complete) };
        let checkpoint = self.grid.checkpoint();
        let mut blamed = room;
        for corner in self.best_corners(room) {
            self.tries += 1;
            match self.place_room(room, corner) {
                Ok(()) => return Ok(SearchProgress::Advanced),
                Err(room) => blamed = room,
            }
            self.grid.undo_to(checkpoint);
        }
        Err(blamed)
    }

    /// Places a room, and its passages to the rooms that are placed already.
    fn place_room(&mut self, room: usize, corner: IVec2) -> Result<(), usize> {
        for cell in rectangle(corner, self.spec.rooms[room].size) {
            self.grid.add_cell(cell, room);
        }
        for (passage, other) in self.exits[room].clone() {
            if self.grid.is_placed(other) {
                self.connect(passage)?;
            }
        }
        self.check_space()
    }

    /// Chooses the most constrained room: next to placed ones, on a loop, with many placed neighbours, in a small
    /// group, and closing a short loop, in that order.
    fn next_room(&mut self) -> Option<usize> {
        let groups = self.groups();
        let mut choices = Vec::new();
        for (members, neighbours) in &groups {
            for &room in members {
                let placed = self.exits[room].iter().filter(|(_, other)| self.grid.is_placed(*other));
                let is_adjacent = |other: &usize| self.exits[room].iter().any(|(_, next)| next == other);
                let loop_length = neighbours
                    .iter()
                    .filter(|other| !is_adjacent(other))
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

    /// The connected groups of unplaced rooms, each with the placed rooms next to it.
    fn groups(&self) -> Vec<(Vec<usize>, Vec<usize>)> {
        let mut is_seen: Vec<bool> = (0..self.exits.len()).map(|room| self.grid.is_placed(room)).collect();
        let mut groups = Vec::new();
        for first in 0..is_seen.len() {
            let (mut members, mut neighbours) = (Vec::new(), Vec::new());
            let mut open = vec![first];
            while let Some(room) = open.pop() {
                if self.grid.is_placed(room) {
                    neighbours.push(room);
                } else if !std::mem::replace(&mut is_seen[room], true) {
                    members.push(room);
                    open.extend(self.exits[room].iter().map(|(_, next)| *next));
                }
            }
            if !members.is_empty() {
                groups.push((members, neighbours));
            }
        }
        groups
    }

    /// Makes a passage between two placed rooms, with a corridor if they do not meet.
    fn connect(&mut self, passage: usize) -> Result<(), usize> {
        let rooms = self.spec.passages[passage].rooms;
        if self.grid.unused_border(rooms).is_none() {
            // The room with more passages to come can use the longer walls.
            let [grown, other] =
                if self.pending(rooms[0]) >= self.pending(rooms[1]) { rooms } else { [rooms[1], rooms[0]] };
            let (corridors, order) =
                self.grid.corridors(grown, usize::MAX, |cell| CORRIDOR_COST + self.crowding(cell, &[grown]));
            let arrives =
                |cell: &IVec2| adjacent(*cell).iter().any(|next| self.grid.owner(*next) == Some(other));
            let last = order.into_iter().find(arrives).ok_or(other)?;
            let path = std::iter::successors(Some(last), |cell| Some(corridors.get(*cell)?.1));
            let corridor: Vec<IVec2> = path.take_while(|cell| self.grid.is_free(*cell)).collect();
            for cell in corridor.into_iter().rev() {
                self.grid.add_cell(cell, grown);
            }
        }
        self.grid.add_opening(passage, self.grid.unused_border(rooms).ok_or(rooms[0])?);
        Ok(())
    }

    /// The forward check. The error is the placed room that is most closely hemmed in.
    fn check_space(&self) -> Result<(), usize> {
        let (labels, mut sizes) = self.grid.free_regions();
        let mut groups = self.groups();
        groups.sort_by_key(|(members, _)| std::cmp::Reverse(members.len()));
        for (members, neighbours) in groups {
            let Some(&first) = neighbours.first() else { continue };
            let needed: usize =
                members.iter().map(|room| self.spec.rooms[*room].size.element_product() as usize).sum();
            let free_regions = |room: usize| {
                self.grid.free_neighbours(room).filter_map(|cell| labels.get(cell)).map(usize::from)
            };
            let is_suitable = |region: &usize| {
                sizes[*region] >= needed
                    && neighbours.iter().all(|room| free_regions(*room).any(|other| other == *region))
            };
            let Some(region) = free_regions(first).filter(is_suitable).min() else {
                return Err(neighbours
                    .iter()
                    .copied()
                    .min_by_key(|room| self.grid.free_neighbours(*room).count())
                    .unwrap_or(first));
            };
            sizes[region] -= needed;
        }
        Ok(())
    }

    fn no_layout_error(&self) -> InputError {
        let worst = (0..self.exits.len()).max_by_key(|room| self.failures[*room]).unwrap_or(0);
        let mut others: Vec<usize> = self.exits[worst].iter().map(|(_, other)| *other).collect();
        others.sort_unstable();
        others.dedup();
        let [room, others] = [vec![worst], others].map(|rooms| self.spec.room_list(rooms));
        let help = "passages cannot cross: remove one, make rooms smaller, or place these with `at`";
        InputError::at(
            self.spec.rooms[worst].span.clone(),
            format!("no layout was found in which {room} meets {others}"),
            help,
        )
    }
}
