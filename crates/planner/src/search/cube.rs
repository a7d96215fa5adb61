//! Sets of door states as bits, so that one step is taken in hundreds of states at once.
//!
//! A cell's index has one bit for each of some two-valued variables. A door that is only ever flipped
//! together with certain others follows from those, and takes no bit. Variables that are left out are taken
//! to have whatever value suits, which never makes a distance too long.

use fixedbitset::FixedBitSet;

use super::switchboard::Switchboard;
use crate::rules::Rules;
use crate::{Condition, Effect, VariableId};

/// 256 cells.
pub type Block = [u64; 4];
const WORD_BITS: usize = 6;
const BLOCK_BITS: usize = 8;
/// For each bit of an index within a word, the cells in which it is 0.
const LOW_HALVES: [u64; WORD_BITS] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

#[inline(always)]
pub fn combine(a: Block, b: Block, with: impl Fn(u64, u64) -> u64) -> Block {
    std::array::from_fn(|word| with(a[word], b[word]))
}

pub fn contains(set: &[Block], cell: usize) -> bool {
    set[cell >> BLOCK_BITS][cell >> WORD_BITS & 3] >> (cell & 63) & 1 == 1
}

/// Each cell gets what the cell has whose index differs from its own in the bits of `flips`.
#[inline(always)]
fn flipped(set: &[Block], block: usize, flips: usize) -> Block {
    let [a, b, c, d] = set[block ^ flips >> BLOCK_BITS];
    let mut words = match flips >> WORD_BITS & 3 {
        0 => [a, b, c, d],
        1 => [b, a, d, c],
        2 => [c, d, a, b],
        _ => [d, c, b, a],
    };
    let mut within = flips & 63;
    while within != 0 {
        let bit = within.trailing_zeros() as usize;
        let (low, shift) = (LOW_HALVES[bit % WORD_BITS], 1 << bit);
        words = words.map(|word| (word & low) << shift | word >> shift & low);
        within &= within - 1;
    }
    words
}

/// What a gate may do to one bit: for each old value, whether it may stay and whether it may flip.
struct Relation {
    bit: usize,
    stays: [bool; 2],
    flips: [bool; 2],
}

#[derive(Default)]
struct Move {
    /// The cells that it is allowed in, unless it is in all.
    allowed: Option<Vec<Block>>,
    flips: usize,
    relations: Vec<Relation>,
}

/// A variable's value in a cell: the parity of some bits of the index, or the opposite.
#[derive(Clone, Copy)]
struct Reading {
    bits: usize,
    is_inverted: bool,
}

pub struct Cube {
    /// The variable of each bit.
    variables: Vec<VariableId>,
    readings: Vec<Option<Reading>>,
    moves: Vec<Move>,
    /// More bits would have let it hold more variables.
    pub is_cut_short: bool,
    /// Nothing was left out or guessed.
    pub is_exact: bool,
}

impl Cube {
    /// With at most so many bits, given to the variables in this order.
    pub fn new(rules: &Rules, order: &[VariableId], most_bits: usize) -> Self {
        let puzzle = &rules.puzzle;
        // For each variable, the events that flip it, unless something else may happen to it.
        let mut columns = vec![Some(FixedBitSet::with_capacity(puzzle.events.len())); puzzle.variables.len()];
        for (index, change) in
            puzzle.events.iter().zip(0..).flat_map(|(event, index)| event.iter().map(move |it| (index, it)))
        {
            match &mut columns[change.variable] {
                Some(column) if change.is_flip() => column.insert(index),
                column => *column = None,
            }
        }
        let (variables, moves) = Default::default();
        let mut cube = Self {
            variables,
            readings: vec![None; columns.len()],
            moves,
            is_cut_short: false,
            is_exact: true,
        };
        // Gaussian elimination: each a reduced column, its first event, and the bits whose columns sum to it.
        let mut basis: Vec<(FixedBitSet, usize, usize)> = Vec::new();
        let is_binary =
            |it: &VariableId| puzzle.variables[*it].values.len() == 2 && puzzle.window != Some(*it);
        for variable in order.iter().copied().filter(is_binary) {
            let (mut column, mut bits) = (columns[variable].take(), 0);
            for (other, lead, sum) in &basis {
                if let Some(column) = column.as_mut().filter(|column| column.contains(*lead)) {
                    *column ^= other;
                    bits ^= sum;
                }
            }
            let starts_set = |variable: VariableId| puzzle.variables[variable].start == 1;
            if column.as_ref().is_some_and(FixedBitSet::is_clear) {
                let set = cube
                    .variables
                    .iter()
                    .enumerate()
                    .filter(|(bit, it)| bits >> bit & 1 == 1 && starts_set(**it));
                let is_inverted = (set.count() % 2 == 1) != starts_set(variable);
                cube.readings[variable] = Some(Reading { bits, is_inverted });
            } else if cube.variables.len() < most_bits {
                let own = 1 << cube.variables.len();
                basis.extend(
                    column
                        .and_then(|column| Some((column.minimum()?, column)))
                        .map(|(lead, it)| (it, lead, bits | own)),
                );
                cube.readings[variable] = Some(Reading { bits: own, is_inverted: false });
                cube.variables.push(variable);
            } else {
                cube.is_cut_short = true;
            }
        }
        cube.is_exact = cube.readings.iter().all(Option::is_some);
        for gate in rules.gates() {
            let mut step = Move { allowed: cube.cells_meeting(gate.tests), ..Move::default() };
            gate.event
                .into_iter()
                .flat_map(|event| &puzzle.events[event])
                .for_each(|it| cube.add_change(&mut step, it));
            cube.moves.push(step);
        }
        cube
    }

    fn add_change(&mut self, step: &mut Move, change: &Effect) {
        let Some(bit) = self.variables.iter().position(|variable| *variable == change.variable) else {
            return;
        };
        if change.is_flip() {
            step.flips |= 1 << bit;
            return;
        }
        let mut relation = Relation { bit, stays: [false; 2], flips: [false; 2] };
        for (row, new) in change.outcomes.iter().enumerate() {
            for old in (0..2).filter(|old| change.old_value(row).is_none_or(|read| read == *old)) {
                *(if old == *new { &mut relation.stays[old] } else { &mut relation.flips[old] }) = true;
            }
        }
        self.is_exact &= (0..2).all(|old| relation.stays[old] != relation.flips[old]);
        step.relations.push(relation);
    }

    /// The size of a set. A cube of fewer cells than a block repeats itself.
    pub fn blocks(&self) -> usize {
        1 << self.variables.len().saturating_sub(BLOCK_BITS)
    }

    pub fn cell(&self, board: &Switchboard, state: &[u64]) -> usize {
        self.variables.iter().rev().fold(0, |cell, variable| cell << 1 | board.value(state, *variable))
    }

    /// The cells of one block in which an odd number of these bits is set.
    fn odd_cells(block: usize, bits: usize) -> Block {
        let within =
            (0..WORD_BITS).filter(|bit| bits >> bit & 1 == 1).fold(0, |odd, bit| odd ^ !LOW_HALVES[bit]);
        let is_odd = |word: usize| ((block << 2 | word) & bits >> WORD_BITS).count_ones() % 2 == 1;
        std::array::from_fn(|word| if is_odd(word) { !within } else { within })
    }

    /// `None` stands for all.
    pub fn cells_meeting(&self, tests: &[Condition]) -> Option<Vec<Block>> {
        let mut cells = None;
        for test in tests.iter().filter(|test| test.values.len() < 2) {
            let Some(Reading { bits, is_inverted }) = self.readings[test.variable] else { continue };
            let wants_odd = test.values.first().map(|value| (*value == 1) != is_inverted);
            for (index, block) in
                cells.get_or_insert_with(|| vec![[!0; 4]; self.blocks()]).iter_mut().enumerate()
            {
                let meeting = |odd: u64| wants_odd.map_or(0, |wants_odd| if wants_odd { odd } else { !odd });
                *block = combine(*block, Self::odd_cells(index, bits), |cells, odd| cells & meeting(odd));
            }
        }
        cells
    }

    /// Adds to `before` the cells from which a gate may lead into `after`.
    #[inline(always)]
    pub fn pull(&self, gate: u32, after: &[Block], before: &mut [Block]) {
        let step = &self.moves[gate as usize];
        match step {
            Move { allowed: None, flips: 0, relations } if relations.is_empty() => {
                before
                    .iter_mut()
                    .zip(after)
                    .for_each(|(before, after)| *before = combine(*before, *after, |a, b| a | b));
            }
            Move { allowed: Some(allowed), flips: 0, relations } if relations.is_empty() => {
                for ((before, after), allowed) in before.iter_mut().zip(after).zip(allowed) {
                    *before = combine(*before, combine(*after, *allowed, |a, b| a & b), |a, b| a | b);
                }
            }
            Move { relations, .. } if relations.is_empty() => step.pull_flips(after, before),
            _ => {
                step.pull_flips(&step.relations.iter().fold(after.to_vec(), |set, it| it.pull(&set)), before)
            }
        }
    }
}

impl Move {
    fn pull_flips(&self, after: &[Block], before: &mut [Block]) {
        for (block, before) in before.iter_mut().enumerate() {
            let allowed = self.allowed.as_ref().map_or([!0; 4], |allowed| allowed[block]);
            *before = combine(
                *before,
                combine(flipped(after, block, self.flips), allowed, |a, b| a & b),
                |a, b| a | b,
            );
        }
    }
}

impl Relation {
    fn pull(&self, after: &[Block]) -> Vec<Block> {
        let of_block = |block: usize| {
            let set = Cube::odd_cells(block, 1 << self.bit);
            let only = |cells: Block, [if_clear, if_set]: [bool; 2]| {
                let all = |is_so: bool| if is_so { !0 } else { 0 };
                combine(cells, set, |cells, set| cells & (!set & all(if_clear) | set & all(if_set)))
            };
            let moved = flipped(after, block, 1 << self.bit);
            combine(only(after[block], self.stays), only(moved, self.flips), |a, b| a | b)
        };
        (0..after.len()).map(of_block).collect()
    }
}
