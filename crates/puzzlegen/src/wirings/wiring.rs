//! An assignment of doors to buttons.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An assignment of doors to buttons. Doors are given by their numbers, from 0, and in ascending order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Wiring {
    /// For each button, the doors that it flips.
    pub toggles: Vec<Vec<usize>>,
    /// The doors that are open at the start.
    pub open: Vec<usize>,
}

impl Wiring {
    /// The doors that start open and that no button flips. Players would never notice them.
    pub(crate) fn idle_open_doors(&self) -> impl Iterator<Item = usize> {
        self.open.iter().copied().filter(|door| !self.toggles.iter().any(|doors| doors.contains(door)))
    }
}
