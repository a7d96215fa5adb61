//! Remembering what came of each attempt. Later rounds, and bolder manners, try many again.

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::footing::{Medium, Spot};

pub type Bits = [u32; 3];
type Ends = [(Bits, Medium); 2];

pub fn bits(point: Vec3) -> Bits {
    point.to_array().map(f32::to_bits)
}

/// Outcomes, by the two ends and by whatever else decides them.
pub struct Attempts<Terms, Outcome>(Mutex<FxHashMap<(Ends, Terms), Outcome>>);

impl<Terms, Outcome> Default for Attempts<Terms, Outcome> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Terms: Eq + Hash, Outcome: Copy> Attempts<Terms, Outcome> {
    pub fn outcome(&self, ends: [&Spot; 2], terms: Terms, attempt: impl FnOnce() -> Outcome) -> Outcome {
        let key = (ends.map(|end| (bits(end.position), end.medium)), terms);
        *self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(attempt)
    }
}
