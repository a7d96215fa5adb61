//! Remembering what came of each attempt. Later rounds, and bolder manners, try many again, and other threads
//! can make them ahead of time.

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use waysmith_sim::{Medium, Spot};

use super::GraphBuilder;

/// With more, too many rehearsals are of tasks that the ones before make needless.
const TASKS_AHEAD: usize = 32;

pub type Bits = [u32; 3];
type Ends = [(Bits, Medium, bool); 2];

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
        let key = (ends.map(|end| (bits(end.position), end.medium, end.is_low)), terms);
        let outcomes = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = outcomes().get(&key).copied();
        known.unwrap_or_else(|| {
            let outcome = attempt();
            *outcomes().entry(key).or_insert(outcome)
        })
    }
}

/// Does tasks in order, and returns those that fail. With threads to spare, the next few are first rehearsed on all of them.
/// A rehearsal makes the attempts that its task is likely to, and says whether there is anything to do. Where there is
/// not, the tasks in between must not change that, so the result is the same without rehearsals.
pub fn in_turn<'t, Task: Sync>(
    draft: &mut GraphBuilder,
    tasks: &'t [Task],
    rehearse: impl Fn(&GraphBuilder, &Task) -> bool + Sync,
    mut perform: impl FnMut(&mut GraphBuilder, &Task) -> bool,
) -> Vec<&'t Task> {
    let mut failed = Vec::new();
    for few in tasks.chunks(TASKS_AHEAD) {
        let is_needed = |task: &&Task| rayon::current_num_threads() == 1 || rehearse(draft, task);
        let needed: Vec<&Task> = few.par_iter().with_max_len(1).filter(is_needed).collect();
        failed.extend(needed.into_iter().filter(|task| !perform(draft, task)));
    }
    failed
}
