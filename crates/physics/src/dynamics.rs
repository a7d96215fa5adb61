//! Dynamic entities: those whose collision or trigger depends on their state, such as a door or a trigger
//! that can be disabled.
//!
//! One collider holds their solids for every state, and a [`StateAssignment`] says which of those are
//! present.

use std::collections::{BTreeMap, BTreeSet};

use waysmith_map::{Bounds, Entity, Placement};

use crate::triggers::TriggerEffects;

/// An index into [`DynamicLayout::dynamics`].
pub type DynamicId = u16;
/// A set of one dynamic entity's states, with a bit for each. An entity can be put in several states at once,
/// and then has the solids of all of them.
pub type StateSet = u16;

/// The states of one dynamic entity, and what it can be to a player.
#[derive(Clone, Copy, Debug)]
pub struct Dynamic {
    /// All its states.
    pub every: StateSet,
    /// Its state when the map starts.
    pub start: StateSet,
    /// The states in which it is out of the way, or its start state if there are none.
    pub clear: StateSet,
    /// It never helps a player, as a floor, a ladder or a teleport can.
    pub only_obstructs: bool,
    /// It has no trigger, ladder or water, so it only matters to a hull that hits it.
    pub is_only_solid: bool,
}

/// The states of those dynamic entities that a world does not override.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BaseStates {
    /// Clear for those that only obstruct, and the start state for the others.
    Usual,
    /// [`Dynamic::start`].
    Start,
    /// [`Dynamic::clear`].
    Clear,
    /// [`Dynamic::every`], so that space which is free here is always free.
    Every,
    /// None, so that only what never changes is left.
    Absent,
}

impl Dynamic {
    #[inline]
    pub fn on(&self, base: BaseStates) -> StateSet {
        match (base, self.only_obstructs) {
            (BaseStates::Clear, _) | (BaseStates::Usual, true) => self.clear,
            (BaseStates::Start | BaseStates::Usual, _) => self.start,
            (BaseStates::Every, _) => self.every,
            (BaseStates::Absent, _) => 0,
        }
    }

    /// Each of its states, as a set of one.
    pub fn each(&self) -> impl Iterator<Item = StateSet> + use<> {
        (0..self.every.count_ones()).map(|index| 1 << index)
    }
}

/// A set of states for each of a few dynamic entities. It is stored inline, since the generator copies many.
///
/// It serves both to put entities in states, and to say in which states a move works.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StateAssignment {
    /// Sorted by entity.
    entries: [(DynamicId, StateSet); Self::CAPACITY],
    count: u8,
}

impl StateAssignment {
    /// The most entities that an assignment can name.
    const CAPACITY: usize = 8;
    pub const EMPTY: Self = Self { entries: [(0, 0); Self::CAPACITY], count: 0 };

    /// Each entity that it names with its states, in the order of their ids.
    pub fn entries(&self) -> &[(DynamicId, StateSet)] {
        &self.entries[..usize::from(self.count)]
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The states of one entity, if the assignment names it.
    #[inline]
    pub fn get(&self, dynamic: DynamicId) -> Option<StateSet> {
        self.entries().iter().find(|(named, _)| *named == dynamic).map(|(_, states)| *states)
    }

    /// Sets the states of one entity. `None` if the assignment is full.
    pub fn with(mut self, dynamic: DynamicId, states: StateSet) -> Option<Self> {
        let count = usize::from(self.count);
        let place = self.entries().binary_search_by_key(&dynamic, |(named, _)| *named);
        if let Err(place) = place {
            self.entries.get_mut(place..=count)?.rotate_right(1);
            self.count += 1;
        }
        self.entries[place.unwrap_or_else(|place| place)] = (dynamic, states);
        Some(self)
    }

    /// The conjunction of two requirements. Entities beyond the capacity are left out.
    pub fn and(self, other: &Self) -> Self {
        other.entries().iter().fold(self, |both, (dynamic, theirs)| {
            both.with(*dynamic, both.get(*dynamic).unwrap_or(StateSet::MAX) & theirs).unwrap_or(both)
        })
    }

    /// Whether everything that meets this requirement also meets the other.
    pub fn implies(&self, other: &Self) -> bool {
        other
            .entries()
            .iter()
            .all(|(dynamic, theirs)| self.get(*dynamic).is_some_and(|ours| ours & !theirs == 0))
    }
}

/// A later entry for the same entity replaces an earlier one. Entities beyond the capacity are left out.
impl FromIterator<(DynamicId, StateSet)> for StateAssignment {
    fn from_iter<I: IntoIterator<Item = (DynamicId, StateSet)>>(entries: I) -> Self {
        entries
            .into_iter()
            .fold(Self::EMPTY, |all, (dynamic, states)| all.with(dynamic, states).unwrap_or(all))
    }
}

/// One place where an entity can be.
#[derive(Clone, Copy, Debug)]
pub struct Appearance {
    pub placement: Placement,
    /// The states that put it there: at most two conditions, from its own state, its parent's and the
    /// player's team.
    pub when: [Option<(DynamicId, StateSet)>; 2],
}

/// Which of a map's entities are dynamic, and where each is in each state.
#[derive(Clone, Debug, Default)]
pub struct DynamicLayout {
    pub dynamics: Vec<Dynamic>,
    /// By the index of the entity. One that is not listed is always where the map has it.
    pub appearances: BTreeMap<usize, Vec<Appearance>>,
    /// Regions that count as deadly, so that nothing is planned in them.
    pub forbidden: Vec<Bounds>,
    /// The indices of the hazards that moves may lead through, at their cost in health.
    pub passable_hazards: BTreeSet<usize>,
    /// What triggers do through their outputs, by the index of the entity.
    pub wired_effects: BTreeMap<usize, TriggerEffects>,
    /// The states in which falls do no damage, anywhere in the map.
    pub fall_filter: Option<(DynamicId, StateSet)>,
}

impl DynamicLayout {
    /// The appearances of the entity with this index.
    pub fn appearances_of(&self, index: usize, entity: &Entity) -> Vec<Appearance> {
        let stored = || vec![Appearance { placement: entity.placement(), when: [None; 2] }];
        self.appearances.get(&index).cloned().unwrap_or_else(stored)
    }
}

/// Up to two conditions on dynamic entities, which must both hold.
pub(crate) type When = [Option<(DynamicId, StateSet)>; 2];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_assignment_is_the_same_in_any_order_and_has_a_capacity() {
        let of = |dynamics: &[DynamicId]| {
            dynamics
                .iter()
                .try_fold(StateAssignment::EMPTY, |assignment, dynamic| assignment.with(*dynamic, 1))
        };
        assert_eq!(of(&[5, 1, 3, 1]), of(&[1, 3, 5]));
        assert!(of(&[8, 7, 6, 5, 4, 3, 2, 1, 4]).is_some() && of(&[8, 7, 6, 5, 4, 3, 2, 1, 0]).is_none());
    }

    #[test]
    fn a_stricter_assignment_implies_a_looser_one() {
        let (open, either) =
            (StateAssignment::EMPTY.with(0, 0b01).unwrap(), StateAssignment::EMPTY.with(0, 0b11).unwrap());
        assert!(open.implies(&either) && open.implies(&StateAssignment::EMPTY));
        assert!(!either.implies(&open) && !StateAssignment::EMPTY.implies(&either));
    }
}
