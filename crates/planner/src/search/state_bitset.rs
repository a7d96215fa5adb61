//! Sets of abstract states as bitsets, so that one regression step handles hundreds of states at once.
//!
//! A [`Pattern`] projects the variables onto some binary ones. Their values are the bits of an abstract
//! state's *rank*, which is its index in a bitset. A variable that is only ever flipped together with others
//! is a parity of those, and needs no bit of its own. Variables outside the pattern are taken to have
//! whatever value suits, so distances are never overestimated.

use fixedbitset::FixedBitSet;

use super::state_packer::StatePacker;
use crate::model::{Condition, Effect, Puzzle, VariableId};
use crate::successors::{OperatorId, SuccessorGenerator};

/// 256 states of a bitset. Operations on it compile to vector instructions.
pub type BitBlock = [u64; 4];
pub const EMPTY_BLOCK: BitBlock = [0; 4];
pub const FULL_BLOCK: BitBlock = [!0; 4];
/// The low bits of a rank that select a state within a word, and within a block.
const WORD_BITS: usize = 6;
pub const BLOCK_BITS: usize = 8;
/// For each of the low bits of a rank, the states of a word in which it is 0.
const BIT_IS_CLEAR: [u64; WORD_BITS] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

#[inline(always)]
fn zip_words(a: BitBlock, b: BitBlock, combine: impl Fn(u64, u64) -> u64) -> BitBlock {
    std::array::from_fn(|word| combine(a[word], b[word]))
}

#[inline(always)]
pub fn union(a: BitBlock, b: BitBlock) -> BitBlock {
    zip_words(a, b, |a, b| a | b)
}

#[inline(always)]
fn intersection(a: BitBlock, b: BitBlock) -> BitBlock {
    zip_words(a, b, |a, b| a & b)
}

#[inline(always)]
pub fn difference(a: BitBlock, b: BitBlock) -> BitBlock {
    zip_words(a, b, |a, b| a & !b)
}

pub fn contains(set: &[BitBlock], rank: usize) -> bool {
    set[rank >> BLOCK_BITS][rank >> WORD_BITS & 3] >> (rank & 63) & 1 == 1
}

/// One block of the set `{rank ^ flips | rank in set}`.
#[inline(always)]
fn flipped(set: &[BitBlock], block: usize, flips: usize) -> BitBlock {
    let [a, b, c, d] = set[block ^ flips >> BLOCK_BITS];
    let mut words = match flips >> WORD_BITS & 3 {
        0 => [a, b, c, d],
        1 => [b, a, d, c],
        2 => [c, d, a, b],
        _ => [d, c, b, a],
    };
    let mut within_word = flips & 63;
    while within_word != 0 {
        let bit = within_word.trailing_zeros() as usize;
        let (low, shift) = (BIT_IS_CLEAR[bit % WORD_BITS], 1 << bit);
        words = words.map(|word| (word & low) << shift | word >> shift & low);
        within_word &= within_word - 1;
    }
    words
}

/// One block of the set of ranks in which an odd number of `bits` is set.
fn odd_parity(block: usize, bits: usize) -> BitBlock {
    let within_word =
        (0..WORD_BITS).filter(|bit| bits >> bit & 1 == 1).fold(0, |odd, bit| odd ^ !BIT_IS_CLEAR[bit]);
    let is_odd = |word: usize| ((block << 2 | word) & bits >> WORD_BITS).count_ones() % 2 == 1;
    std::array::from_fn(|word| if is_odd(word) { !within_word } else { within_word })
}

/// The projection of an effect that is not a flip onto its bit. It may be nondeterministic.
struct BitRelation {
    bit: usize,
    // Both are indexed by the old value of the bit.
    may_stay: [bool; 2],
    may_flip: [bool; 2],
}

impl BitRelation {
    fn new(bit: usize, effect: &Effect) -> Self {
        let mut relation = Self { bit, may_stay: [false; 2], may_flip: [false; 2] };
        for (row, &new) in effect.outcomes.iter().enumerate() {
            for old in (0..2).filter(|old| effect.old_value(row).is_none_or(|read| read == *old)) {
                if old == new {
                    relation.may_stay[old] = true;
                } else {
                    relation.may_flip[old] = true;
                }
            }
        }
        relation
    }

    fn is_deterministic(&self) -> bool {
        (0..2).all(|old| self.may_stay[old] != self.may_flip[old])
    }

    /// The states from which the relation may lead into `after`.
    fn regress(&self, after: &[BitBlock]) -> Vec<BitBlock> {
        let regress_block = |block: usize| {
            let bit_is_set = odd_parity(block, 1 << self.bit);
            let restricted = |states: BitBlock, allowed: [bool; 2]| {
                let [if_clear, if_set] = allowed.map(|is_allowed| if is_allowed { !0 } else { 0 });
                zip_words(states, bit_is_set, |states, is_set| {
                    states & (!is_set & if_clear | is_set & if_set)
                })
            };
            let by_flipping = restricted(flipped(after, block, 1 << self.bit), self.may_flip);
            union(restricted(after[block], self.may_stay), by_flipping)
        };
        (0..after.len()).map(regress_block).collect()
    }
}

/// The effects of an operator, projected onto a pattern.
#[derive(Default)]
struct AbstractEffects {
    /// The bits of the rank that it always flips.
    flips: usize,
    relations: Vec<BitRelation>,
}

/// A variable's value in an abstract state: the parity of some bits of the rank, or its negation.
#[derive(Clone, Copy)]
struct Parity {
    bits: usize,
    is_negated: bool,
}

/// A row of the Gaussian elimination over GF(2).
struct BasisVector {
    events: FixedBitSet,
    /// The first of `events`.
    pivot: usize,
    /// The bits of the variables whose flipping events sum to `events`.
    bits: usize,
}

/// For each variable, the set of events that flip it, or `None` if some event does anything else to it.
fn flipping_events(puzzle: &Puzzle) -> Vec<Option<FixedBitSet>> {
    let mut sets = vec![Some(FixedBitSet::with_capacity(puzzle.events.len())); puzzle.variables.len()];
    for (id, event) in puzzle.events.iter().enumerate() {
        for effect in event {
            match &mut sets[effect.variable] {
                Some(set) if effect.is_flip() => set.insert(id),
                set => *set = None,
            }
        }
    }
    sets
}

/// The variables that a pattern database keeps, and the operators projected onto them.
#[derive(Default)]
pub struct Pattern {
    /// The variable of each bit of a rank.
    variables: Vec<VariableId>,
    /// For each variable of the puzzle, how to read it from a rank, unless it is outside the pattern.
    parities: Vec<Option<Parity>>,
    /// One bitset after another: for each operator, the states in which it is applicable.
    applicable: Vec<BitBlock>,
    effects: Vec<AbstractEffects>,
    /// Whether a variable was left out for lack of bits.
    pub is_truncated: bool,
    /// Whether the projection loses nothing, so that abstract distances are the real ones.
    pub is_exact: bool,
}

impl Pattern {
    /// Gives at most `max_bits` bits to the binary variables, in `variable_order`.
    pub fn new(successors: &SuccessorGenerator, variable_order: &[VariableId], max_bits: usize) -> Self {
        let mut pattern = Self::with_variables(&successors.puzzle, variable_order, max_bits);
        pattern.is_exact = pattern.parities.iter().all(Option::is_some);
        for operator in successors.operators() {
            let applicable = pattern.states_satisfying(operator.conditions);
            pattern.applicable.extend(applicable.unwrap_or_else(|| vec![FULL_BLOCK; pattern.blocks()]));
            let mut projected = AbstractEffects::default();
            for effect in successors.effects(&operator) {
                let Some(bit) = pattern.variables.iter().position(|variable| *variable == effect.variable)
                else {
                    continue;
                };
                if effect.is_flip() {
                    projected.flips |= 1 << bit;
                } else {
                    let relation = BitRelation::new(bit, effect);
                    pattern.is_exact &= relation.is_deterministic();
                    projected.relations.push(relation);
                }
            }
            pattern.effects.push(projected);
        }
        pattern
    }

    /// Gaussian elimination finds the variables whose flipping events are a sum of those of earlier ones.
    fn with_variables(puzzle: &Puzzle, variable_order: &[VariableId], max_bits: usize) -> Self {
        let mut flipping_events = flipping_events(puzzle);
        let mut pattern = Self { parities: vec![None; puzzle.variables.len()], ..Self::default() };
        let mut basis: Vec<BasisVector> = Vec::new();
        for &variable in variable_order {
            if puzzle.variables[variable].values.len() != 2 || puzzle.window == Some(variable) {
                continue;
            }
            let mut remainder = flipping_events[variable].take();
            let mut bits = 0;
            if let Some(events) = &mut remainder {
                for vector in &basis {
                    if events.contains(vector.pivot) {
                        *events ^= &vector.events;
                        bits ^= vector.bits;
                    }
                }
            }
            if remainder.as_ref().is_some_and(FixedBitSet::is_clear) {
                let initial_sum: usize = (pattern.variables.iter().enumerate())
                    .filter(|(bit, _)| bits >> bit & 1 == 1)
                    .map(|(_, term)| puzzle.variables[*term].start)
                    .sum();
                let is_negated = initial_sum % 2 != puzzle.variables[variable].start;
                pattern.parities[variable] = Some(Parity { bits, is_negated });
            } else if pattern.variables.len() < max_bits {
                let own_bit = 1 << pattern.variables.len();
                if let Some(events) = remainder
                    && let Some(pivot) = events.minimum()
                {
                    basis.push(BasisVector { events, pivot, bits: bits | own_bit });
                }
                pattern.parities[variable] = Some(Parity { bits: own_bit, is_negated: false });
                pattern.variables.push(variable);
            } else {
                pattern.is_truncated = true;
            }
        }
        pattern
    }

    /// The length of a bitset. With fewer states than a block has room for, they repeat to fill it.
    pub fn blocks(&self) -> usize {
        1 << self.variables.len().saturating_sub(BLOCK_BITS)
    }

    /// The index in a bitset of a packed state's projection.
    pub fn rank(&self, packer: &StatePacker, state: &[u64]) -> usize {
        self.variables.iter().rev().fold(0, |rank, variable| rank << 1 | packer.value(state, *variable))
    }

    /// The abstract states in which all conditions hold, or `None` if they do not constrain the pattern.
    pub fn states_satisfying(&self, conditions: &[Condition]) -> Option<Vec<BitBlock>> {
        let mut states = None;
        for condition in conditions.iter().filter(|condition| condition.values.len() < 2) {
            let Some(Parity { bits, is_negated }) = self.parities[condition.variable] else { continue };
            let set = states.get_or_insert_with(|| vec![FULL_BLOCK; self.blocks()]);
            for (index, block) in set.iter_mut().enumerate() {
                *block = match condition.values.first() {
                    Some(value) if (*value == 1) != is_negated => {
                        intersection(*block, odd_parity(index, bits))
                    }
                    Some(_) => difference(*block, odd_parity(index, bits)),
                    None => EMPTY_BLOCK,
                };
            }
        }
        states
    }

    /// Adds to `before` the states from which an operator may lead into `after`.
    #[inline(always)]
    pub fn regress(&self, operator: OperatorId, after: &[BitBlock], before: &mut [BitBlock]) {
        let AbstractEffects { flips, relations } = &self.effects[operator as usize];
        let applicable = &self.applicable[operator as usize * after.len()..][..after.len()];
        if !relations.is_empty() {
            let after = relations.iter().fold(after.to_vec(), |states, relation| relation.regress(&states));
            return regress_flips(*flips, applicable, &after, before);
        }
        if *flips != 0 {
            return regress_flips(*flips, applicable, after, before);
        }
        for ((before, after), applicable) in before.iter_mut().zip(after).zip(applicable) {
            *before = union(*before, intersection(*after, *applicable));
        }
    }
}

#[inline(always)]
fn regress_flips(flips: usize, applicable: &[BitBlock], after: &[BitBlock], before: &mut [BitBlock]) {
    for (block, (before, applicable)) in before.iter_mut().zip(applicable).enumerate() {
        *before = union(*before, intersection(flipped(after, block, flips), *applicable));
    }
}
