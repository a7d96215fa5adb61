//! What searches may cost.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

/// The work of following one edge to a state, and looking that up. A unit takes about a nanosecond.
pub(super) const WORK_OF_AN_EDGE: usize = 100;

/// How much a question may cost. Only the deadline depends on the machine and its load.
#[derive(Clone, Debug)]
pub struct Budget {
    /// When to give up.
    pub deadline: Option<Instant>,
    /// The most work, for all questions together that are asked with this budget or a copy of it.
    pub work: Option<WorkLimit>,
    /// The most memory for states and tables.
    pub bytes: usize,
    /// The most states in one search.
    pub states: usize,
}

/// A count of the work done, and where it must stop.
#[derive(Clone, Debug)]
pub struct WorkLimit {
    done: Arc<AtomicU64>,
    most: u64,
}

impl WorkLimit {
    /// In units that take about a nanosecond each.
    pub fn new(most: u64) -> Self {
        Self { done: Arc::default(), most }
    }

    fn done(&self) -> u64 {
        self.done.load(Ordering::Relaxed)
    }
}

/// The part of a [`Budget`] that ran out, which leaves a question undecided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The deadline.
    Time,
    /// The work.
    Work,
    /// The bytes.
    Memory,
    /// The states.
    States,
}

impl Limit {
    /// The option of the commands that raises it.
    pub const fn flag(self) -> &'static str {
        match self {
            Self::Time => "--time-limit",
            Self::Work => "--work-limit",
            Self::Memory => "--memory-limit",
            Self::States => "--state-limit",
        }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self { deadline: None, work: None, bytes: 1 << 30, states: usize::MAX }
    }
}

impl Budget {
    /// With a part of the time and the work that are left, for a question that others come after.
    pub fn share(&self, parts: u32) -> Self {
        let now = Instant::now();
        let share = |work: &WorkLimit| {
            let most = work.done() + work.most.saturating_sub(work.done()) / u64::from(parts);
            WorkLimit { most, ..work.clone() }
        };
        Self {
            deadline: self.deadline.map(|end| now + end.saturating_duration_since(now) / parts),
            work: self.work.as_ref().map(share),
            ..*self
        }
    }

    pub(super) fn spend(&self, units: usize) {
        if let Some(work) = &self.work {
            work.done.fetch_add(units as u64, Ordering::Relaxed);
        }
    }

    /// Whether there is time and work left.
    pub fn check_effort(&self) -> Result<(), Limit> {
        if self.work.as_ref().is_some_and(|work| work.done() >= work.most) {
            Err(Limit::Work)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Limit::Time)
        } else {
            Ok(())
        }
    }

    pub(super) fn check(&self, states: usize, bytes: usize) -> Result<(), Limit> {
        if states > self.states {
            Err(Limit::States)
        } else if bytes > self.bytes {
            Err(Limit::Memory)
        } else {
            self.check_effort()
        }
    }
}
