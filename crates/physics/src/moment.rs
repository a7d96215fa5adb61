//! The dynamic entities at one moment of a running simulation, some of them between two states.

use glam::Vec3;

use crate::dynamics::{DynamicId, StateSet, When};

/// The state of every dynamic entity, where a [`StateAssignment`](crate::StateAssignment) holds only a few.
#[derive(Clone, Default)]
pub struct Moment {
    /// By dynamic entity. One that is sliding is in no state.
    pub states: Vec<StateSet>,
    pub sliding: Vec<Sliding>,
}

/// A dynamic entity, with all that it carries, shifted from where one of its states has it.
#[derive(Clone, Copy)]
pub struct Sliding {
    pub dynamic: DynamicId,
    pub states: StateSet,
    pub offset: Vec3,
}

impl Sliding {
    /// Whether a part that is there `when` slides along. `others` gives the states of other dynamic entities.
    pub(crate) fn carries(&self, when: &When, others: impl Fn(DynamicId) -> StateSet) -> bool {
        let states = |owner: DynamicId| if owner == self.dynamic { self.states } else { others(owner) };
        when.iter().flatten().any(|(owner, _)| *owner == self.dynamic)
            && when.iter().flatten().all(|(owner, needed)| states(*owner) & needed != 0)
    }
}
