//! Problems that a file causes its loader.

use itertools::Itertools;

/// A problem that the program which loads a file would have with it.
#[derive(Clone, Debug, PartialEq)]
pub struct PackFault {
    /// The program refuses the file, misreads it or crashes, or its bots stand still.
    pub is_severe: bool,
    /// The numbers in the file make no sense, so that it cannot be converted or followed.
    pub is_corrupt: bool,
    /// The problem and its consequence. Baselines identify findings by this text, so it must not be reworded.
    pub message: String,
    /// The ids of the waypoints or areas that have it. Empty for a problem of the whole file.
    pub ids: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FaultLevel {
    Corrupt,
    Severe,
    Minor,
}

#[derive(Default)]
pub struct FaultList(Vec<PackFault>);

impl FaultList {
    /// Adds a fault of the whole file.
    pub fn add(&mut self, level: FaultLevel, message: impl Into<String>) {
        self.push(level, message.into(), Vec::new());
    }

    /// Adds a fault of some waypoints or areas, unless there are none.
    pub fn add_for(&mut self, ids: impl IntoIterator<Item = u32>, level: FaultLevel, message: &str) {
        let ids = ids.into_iter().dedup().collect_vec();
        if !ids.is_empty() {
            self.push(level, message.into(), ids);
        }
    }

    fn push(&mut self, level: FaultLevel, message: String, ids: Vec<u32>) {
        self.0.push(PackFault {
            is_severe: level != FaultLevel::Minor,
            is_corrupt: level == FaultLevel::Corrupt,
            message,
            ids,
        });
    }

    pub fn into_vec(self) -> Vec<PackFault> {
        self.0
    }
}
