//! Memoised proofs. Later rounds try many moves again, and other threads prove some ahead of time.

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use waysmith_sim::{Medium, Spot};

use crate::position_key::{PositionKey, position_key};

type EndsKey = [(PositionKey, Medium, bool); 2];

/// Results by the two ends of a move, and by a `Key` that holds whatever else decides them.
pub struct ProofMemo<Key, Value>(Mutex<FxHashMap<(EndsKey, Key), Value>>);

impl<Key, Value> Default for ProofMemo<Key, Value> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Eq + Hash, Value: Copy> ProofMemo<Key, Value> {
    /// The lock is not held during `prove`, so two threads may both prove one move.
    pub fn get_or_prove(&self, ends: [&Spot; 2], key: Key, prove: impl FnOnce() -> Value) -> Value {
        let key = (ends.map(|end| (position_key(end.position), end.medium, end.is_low)), key);
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().get(&key) {
            return *known;
        }
        let value = prove();
        *lock().entry(key).or_insert(value)
    }
}
