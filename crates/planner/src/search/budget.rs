//! Limits on the time, work, memory and states of a search.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

/// The work of generating one successor state and looking it up.
pub(super) const WORK_PER_TRANSITION: usize = 100;

/// How much a search may cost. Only the deadline depends on the machine and its load.
#[derive(Clone, Debug)]
pub struct Budget {
    pub deadline: Option<Instant>,
    /// The limit for all searches together that use this budget or a clone of it.
    pub work: Option<WorkLimit>,
    /// The memory for states, the graph of placements and pattern databases.
    pub bytes: usize,
    /// The number of states that one search may register.
    pub states: usize,
}

/// A shared counter of work, and its limit. Work is counted in units of about a nanosecond, the same on every
/// machine.
#[derive(Clone, Debug)]
pub struct WorkLimit {
    done: Arc<AtomicU64>,
    max: u64,
}

impl WorkLimit {
    pub fn new(max: u64) -> Self {
        Self { done: Arc::default(), max }
    }

    fn done(&self) -> u64 {
        self.done.load(Ordering::Relaxed)
    }
}

/// The part of a [`Budget`] that ran out before a search was finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Time,
    Work,
    Memory,
    States,
}

impl Limit {
    /// The command-line option that raises this limit.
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
    /// A budget with `1 / parts` of the remaining time and work, which leaves the rest for later searches.
    pub fn share(&self, parts: u32) -> Self {
        let now = Instant::now();
        let share = |work: &WorkLimit| {
            let max = work.done() + work.max.saturating_sub(work.done()) / u64::from(parts);
            WorkLimit { max, ..work.clone() }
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

    /// Fails if the work or the time has run out.
    pub fn check_time_and_work(&self) -> Result<(), Limit> {
        if self.work.as_ref().is_some_and(|work| work.done() >= work.max) {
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
            self.check_time_and_work()
        }
    }
}
