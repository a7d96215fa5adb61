//! The wiring's values as bits of a state, and each gate as masks over those.

use super::graph::Graph;
use super::store::{Hop, node_of};
use crate::rules::Rules;
use crate::{Condition, Effect, VariableId};

const NODE_BITS: u32 = 32;

#[derive(Clone, Copy)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

impl Field {
    fn get(self, state: &[u64]) -> usize {
        (state[self.word] >> self.shift & self.mask) as usize
    }

    fn set(self, state: &mut [u64], value: usize) {
        state[self.word] = state[self.word] & !(self.mask << self.shift) | (value as u64) << self.shift;
    }
}

#[derive(Default)]
struct Packed {
    /// Each a field and the one value that it must have.
    exact: Vec<(Field, usize)>,
    other_tests: Vec<Condition>,
    flips: Vec<Field>,
    other_changes: Vec<Effect>,
    cleared: Option<Field>,
}

pub struct Switchboard {
    fields: Vec<Field>,
    gates: Vec<Packed>,
    goal: Packed,
    /// With node 0.
    start: Vec<u64>,
}

impl Switchboard {
    pub fn new(rules: &Rules) -> Self {
        let puzzle = &rules.puzzle;
        let (mut fields, mut start, mut used) = (Vec::new(), vec![0], NODE_BITS);
        for variable in &puzzle.variables {
            let bits = variable.values.len().next_power_of_two().ilog2().max(1);
            if used + bits > u64::BITS {
                start.push(0);
                used = 0;
            }
            let field = Field { word: start.len() - 1, shift: used, mask: (1 << bits) - 1 };
            field.set(&mut start, variable.start);
            fields.push(field);
            used += bits;
        }
        let testing = |tests: &[Condition]| {
            let mut packed = Packed::default();
            for test in tests {
                match test.values[..] {
                    [value] => packed.exact.push((fields[test.variable], value)),
                    _ => packed.other_tests.push(test.clone()),
                }
            }
            packed
        };
        let gates = rules.gates().map(|gate| {
            let mut packed = testing(gate.tests);
            packed.cleared = puzzle.window.filter(|_| !gate.keeps_window).map(|window| fields[window]);
            for change in gate.event.into_iter().flat_map(|event| &puzzle.events[event]) {
                if change.is_flip() {
                    packed.flips.push(fields[change.variable]);
                } else {
                    packed.other_changes.push(change.clone());
                }
            }
            packed
        });
        Self { gates: gates.collect(), goal: testing(&puzzle.goal.tests), fields, start }
    }

    pub fn start(&self, node: u32) -> Vec<u64> {
        let mut state = self.start.clone();
        state[0] |= u64::from(node);
        state
    }

    pub fn state(&self, node: u32, values: &[usize]) -> Vec<u64> {
        let mut state = self.start(node);
        self.fields.iter().zip(values).for_each(|(field, value)| field.set(&mut state, *value));
        state
    }

    pub fn value(&self, state: &[u64], variable: VariableId) -> usize {
        self.fields[variable].get(state)
    }

    pub fn values(&self, state: &[u64]) -> Vec<usize> {
        self.fields.iter().map(|field| field.get(state)).collect()
    }

    fn admits(&self, gate: &Packed, state: &[u64]) -> bool {
        gate.exact.iter().all(|(field, value)| field.get(state) == *value)
            && gate.other_tests.iter().all(|test| test.values.contains(&self.value(state, test.variable)))
    }

    pub fn is_goal(&self, graph: &Graph, state: &[u64]) -> bool {
        graph.is_goal(node_of(state)) && self.admits(&self.goal, state)
    }

    /// Writes the state after a hop into `next`, if the wiring allows the hop.
    #[inline]
    pub fn follow(&self, state: &[u64], hop: Hop, next: &mut [u64]) -> bool {
        let gate = &self.gates[hop.gate as usize];
        if !self.admits(gate, state) {
            return false;
        }
        next[0] = state[0] >> NODE_BITS << NODE_BITS | u64::from(hop.node);
        next.iter_mut().zip(state).skip(1).for_each(|(next, word)| *next = *word);
        gate.cleared.into_iter().for_each(|window| window.set(next, 0));
        gate.flips.iter().for_each(|field| next[field.word] ^= 1 << field.shift);
        for change in &gate.other_changes {
            self.fields[change.variable].set(next, change.outcome(|variable| self.value(state, variable)));
        }
        true
    }
}
