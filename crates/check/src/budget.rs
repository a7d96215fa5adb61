use std::time::{Duration, Instant};

use waysmith_planner::{Budget, WorkLimit};

/// The limits that all planner searches for one map share.
#[derive(Clone, Copy, Debug)]
pub struct SearchBudget {
    /// By the clock. In a check it starts once the level has been generated.
    pub time: Option<Duration>,
    /// In the units of a [`WorkLimit`].
    pub work: Option<u64>,
    /// The memory of any one search.
    pub bytes: usize,
}

impl Default for SearchBudget {
    /// About 20 seconds of CPU time, and 1 GiB.
    fn default() -> Self {
        Self { time: None, work: Some(20_000_000_000), bytes: 1 << 30 }
    }
}

impl SearchBudget {
    /// Starts the clock.
    pub fn budget(self) -> Budget {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        Budget { deadline, work: self.work.map(WorkLimit::new), bytes: self.bytes, ..Budget::default() }
    }
}
