//! Finite-domain state variables, conditions on them, and effects that change them.

use super::ids::VariableId;
use super::name::Name;

/// A state variable, such as a door or a counter.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: Name,
    /// The PDDL symbol of each value.
    pub values: Vec<String>,
    /// The initial value, as an index into `values`.
    pub start: usize,
}

/// Holds when a variable has one of the given values.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Condition {
    pub variable: VariableId,
    /// Sorted in ascending order.
    pub values: Vec<usize>,
}

impl Condition {
    pub fn is(variable: VariableId, value: usize) -> Self {
        Self { variable, values: vec![value] }
    }

    /// `values` has the value of every variable.
    pub fn holds(&self, values: &[usize]) -> bool {
        self.values.contains(&values[self.variable])
    }

    fn implies(&self, other: &Self) -> bool {
        self.variable == other.variable && self.values.iter().all(|value| other.values.contains(value))
    }
}

/// What must hold for a step to be taken.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Precondition {
    /// Sorted by variable, with at most one for each.
    pub conditions: Vec<Condition>,
    /// The team that the player must be on.
    pub team: Option<u8>,
}

impl Precondition {
    /// The conjunction with one more condition.
    pub fn and(mut self, condition: &Condition) -> Self {
        match self.conditions.binary_search_by_key(&condition.variable, |own| own.variable) {
            Ok(index) => self.conditions[index].values.retain(|value| condition.values.contains(value)),
            Err(index) => self.conditions.insert(index, condition.clone()),
        }
        self
    }

    pub(crate) fn implies(&self, other: &Self) -> bool {
        other.admits_team(self.team)
            && other.conditions.iter().all(|required| self.conditions.iter().any(|own| own.implies(required)))
    }

    pub(crate) fn admits_team(&self, team: Option<u8>) -> bool {
        self.team.is_none() || self.team == team
    }
}

/// Effects that happen at once: each reads the values from before any of them.
pub type Event = Vec<Effect>;

/// A conditional effect as a look-up table: the new value of one variable for each combination of old values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    pub variable: VariableId,
    /// The variables that the new value depends on, each with the size of its domain.
    pub reads: Vec<(VariableId, usize)>,
    /// The new value in each row. Rows enumerate the values of `reads`, with the last variable changing
    /// fastest.
    pub outcomes: Vec<usize>,
}

impl Effect {
    /// The effect that negates a binary variable.
    pub fn flip(variable: VariableId) -> Self {
        Self { variable, reads: vec![(variable, 2)], outcomes: vec![1, 0] }
    }

    pub(crate) fn is_flip(&self) -> bool {
        self.reads == [(self.variable, 2)] && self.outcomes == [1, 0]
    }

    pub(crate) fn new_value(&self, old_value: impl Fn(VariableId) -> usize) -> usize {
        self.outcomes[self.reads.iter().fold(0, |row, (variable, size)| row * size + old_value(*variable))]
    }

    /// The values that a row stands for, from the last variable to the first.
    pub(crate) fn row(&self, mut row: usize) -> impl Iterator<Item = (VariableId, usize)> {
        self.reads.iter().rev().map(move |(variable, size)| {
            let value = row % size;
            row /= size;
            (*variable, value)
        })
    }

    /// The value that the affected variable has in a row, if the effect reads it.
    pub(crate) fn old_value(&self, row: usize) -> Option<usize> {
        self.row(row).find(|(variable, _)| *variable == self.variable).map(|(_, value)| value)
    }

    /// The rows that may change the variable, each with the new value.
    pub(crate) fn active_rows(&self) -> impl Iterator<Item = (usize, usize)> {
        self.outcomes.iter().copied().enumerate().filter(|(row, new)| self.old_value(*row) != Some(*new))
    }

    /// Whether every row leaves the variable as it is.
    pub fn is_no_op(&self) -> bool {
        self.active_rows().next().is_none()
    }
}
