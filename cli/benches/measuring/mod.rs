//! What a process costs.

use std::error::Error;
use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use tempfile::NamedTempFile;
use wait4::Wait4;

pub type Outcome<T> = Result<T, Box<dyn Error>>;

/// Of so many runs, the one that took the least CPU time counts.
pub const RUNS: usize = 3;

/// Time and memory include those of the processes that it has started.
pub struct Run {
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    pub megabytes: f64,
    pub stdout: String,
    pub stderr: String,
}

/// Fails unless the exit status is one of these.
pub fn measure(command: &mut Command, statuses: &[i32]) -> Outcome<Run> {
    let start = Instant::now();
    let (output, errors) = (NamedTempFile::new()?, NamedTempFile::new()?);
    let used = command.stdout(output.reopen()?).stderr(errors.reopen()?).spawn()?.wait4()?;
    let wall_seconds = start.elapsed().as_secs_f64();
    let (stdout, stderr) = (read_to_string(output)?, read_to_string(errors)?);
    if !used.status.code().is_some_and(|code| statuses.contains(&code)) {
        return Err(format!("{command:?} ended with {}: {stderr}", used.status).into());
    }
    let cpu_seconds = (used.rusage.utime + used.rusage.stime).as_secs_f64();
    let megabytes = used.rusage.maxrss as f64 / 1e6;
    Ok(Run { cpu_seconds, wall_seconds, megabytes, stdout, stderr })
}

pub fn best_of(command: &mut Command, statuses: &[i32]) -> Outcome<Run> {
    let runs = (0..RUNS).map(|_| measure(command, statuses)).collect::<Outcome<Vec<_>>>()?;
    Ok(runs.into_iter().min_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds)).ok_or("no run")?)
}

pub fn corpus() -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared");
    std::env::var_os("WAYSMITH_CORPUS").map_or_else(beside, PathBuf::from)
}

/// Says how long programs must take turns. Load only ever adds time, so the least of each figure counts, and the turns
/// go on until none of those falls any more.
#[derive(Default)]
pub struct Turns {
    least: Vec<f64>,
    taken: usize,
    since_a_fall: usize,
}

impl Turns {
    const STEADY_FOR: usize = 15;
    const MOST: usize = 100;
    /// A figure has fallen if it is below this share of its least so far.
    const FALL: f64 = 0.99;

    pub fn record(&mut self, figures: &[f64]) {
        self.least.resize(figures.len(), f64::MAX);
        (self.taken, self.since_a_fall) = (self.taken + 1, self.since_a_fall + 1);
        for (least, figure) in self.least.iter_mut().zip(figures) {
            if *figure < Self::FALL * *least {
                self.since_a_fall = 0;
            }
            *least = least.min(*figure);
        }
    }

    pub fn are_enough(&self) -> bool {
        self.since_a_fall >= Self::STEADY_FOR || self.taken >= Self::MOST
    }

    pub fn taken(&self) -> usize {
        self.taken
    }
}

/// In millions of square units.
pub fn floor_of(level: &waysmith_level::Level) -> f64 {
    level.floor.iter().map(|patch| f64::from(patch.size())).sum::<f64>() / 1e6
}
