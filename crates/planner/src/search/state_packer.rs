//! Packs a state into 64-bit words, and applies operators to packed states.
//!
//! The low half of the first word is the node in the graph of placements. Each variable follows in a bit
//! field that does not cross a word.

use super::graph::{PlacementGraph, PlacementId, PlacementTransition};
use crate::model::{Condition, Effect, VariableId};
use crate::successors::SuccessorGenerator;

const NODE_BITS: u32 = PlacementId::BITS;

pub fn node_of(state: &[u64]) -> PlacementId {
    state[0] as PlacementId
}

#[derive(Clone, Copy)]
struct BitField {
    word: usize,
    shift: u32,
    mask: u64,
}

impl BitField {
    fn get(self, state: &[u64]) -> usize {
        (state[self.word] >> self.shift & self.mask) as usize
    }

    fn set(self, state: &mut [u64], value: usize) {
        state[self.word] = state[self.word] & !(self.mask << self.shift) | (value as u64) << self.shift;
    }
}

/// An operator with its common cases, single values and flips, compiled to bit fields.
#[derive(Default)]
struct PackedOperator {
    required_values: Vec<(BitField, usize)>,
    other_conditions: Vec<Condition>,
    flips: Vec<BitField>,
    other_effects: Vec<Effect>,
    /// The time window, if the operator closes it.
    closed_window: Option<BitField>,
}

impl PackedOperator {
    fn with_conditions(conditions: &[Condition], fields: &[BitField]) -> Self {
        let mut packed = Self::default();
        for condition in conditions {
            match condition.values[..] {
                [value] => packed.required_values.push((fields[condition.variable], value)),
                _ => packed.other_conditions.push(condition.clone()),
            }
        }
        packed
    }
}

/// A packer is valid for one wiring of a puzzle.
pub struct StatePacker {
    fields: Vec<BitField>,
    words: usize,
    operators: Vec<PackedOperator>,
    /// The goal's conditions, as an operator without effects.
    goal: PackedOperator,
}

impl StatePacker {
    pub fn new(successors: &SuccessorGenerator) -> Self {
        let puzzle = &successors.puzzle;
        let mut fields = Vec::with_capacity(puzzle.variables.len());
        let (mut word, mut shift) = (0, NODE_BITS);
        for variable in &puzzle.variables {
            let bits = variable.values.len().next_power_of_two().ilog2().max(1);
            if shift + bits > u64::BITS {
                word += 1;
                shift = 0;
            }
            fields.push(BitField { word, shift, mask: (1 << bits) - 1 });
            shift += bits;
        }
        let operators = successors.operators().map(|operator| {
            let mut packed = PackedOperator::with_conditions(operator.conditions, &fields);
            if !operator.keeps_window {
                packed.closed_window = puzzle.window.map(|window| fields[window]);
            }
            for effect in successors.effects(&operator) {
                if effect.is_flip() {
                    packed.flips.push(fields[effect.variable]);
                } else {
                    packed.other_effects.push(effect.clone());
                }
            }
            packed
        });
        let goal = PackedOperator::with_conditions(&puzzle.goal.conditions, &fields);
        Self { operators: operators.collect(), goal, fields, words: word + 1 }
    }

    pub fn pack(&self, node: PlacementId, values: impl Iterator<Item = usize>) -> Vec<u64> {
        let mut state = vec![0; self.words];
        state[0] = u64::from(node);
        for (field, value) in self.fields.iter().zip(values) {
            field.set(&mut state, value);
        }
        state
    }

    pub fn value(&self, state: &[u64], variable: VariableId) -> usize {
        self.fields[variable].get(state)
    }

    pub fn values(&self, state: &[u64]) -> Vec<usize> {
        self.fields.iter().map(|field| field.get(state)).collect()
    }

    fn is_applicable(&self, operator: &PackedOperator, state: &[u64]) -> bool {
        let holds = |condition: &Condition| condition.values.contains(&self.value(state, condition.variable));
        operator.required_values.iter().all(|(field, value)| field.get(state) == *value)
            && operator.other_conditions.iter().all(holds)
    }

    pub fn is_goal(&self, graph: &PlacementGraph, state: &[u64]) -> bool {
        graph.is_goal(node_of(state)) && self.is_applicable(&self.goal, state)
    }

    /// Writes the successor state into `next`. Returns false if the transition's operator is not applicable.
    #[inline]
    pub fn try_apply(&self, state: &[u64], transition: PlacementTransition, next: &mut [u64]) -> bool {
        let operator = &self.operators[transition.operator as usize];
        if !self.is_applicable(operator, state) {
            return false;
        }
        next[0] = state[0] >> NODE_BITS << NODE_BITS | u64::from(transition.node);
        for (next, word) in next[1..].iter_mut().zip(&state[1..]) {
            *next = *word;
        }
        if let Some(window) = operator.closed_window {
            window.set(next, 0);
        }
        for field in &operator.flips {
            next[field.word] ^= 1 << field.shift;
        }
        for effect in &operator.other_effects {
            self.fields[effect.variable].set(next, effect.new_value(|variable| self.value(state, variable)));
        }
        true
    }
}
