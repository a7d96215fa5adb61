//! Measuring the time and memory of a process.

use std::error::Error;
use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use tempfile::NamedTempFile;
use wait4::Wait4;

pub type BenchResult<T> = Result<T, Box<dyn Error>>;

/// How many runs [`best_of`] makes.
pub const RUNS: usize = 3;

/// One run of a process. Its time and memory include those of its children.
pub struct Measurement {
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    pub megabytes: f64,
    pub stdout: String,
    pub stderr: String,
}

/// Fails unless the exit status is among `statuses`.
pub fn measure(command: &mut Command, statuses: &[i32]) -> BenchResult<Measurement> {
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
    Ok(Measurement { cpu_seconds, wall_seconds, megabytes, stdout, stderr })
}

/// The run that took the least CPU time.
pub fn best_of(command: &mut Command, statuses: &[i32]) -> BenchResult<Measurement> {
    let runs = (0..RUNS).map(|_| measure(command, statuses)).collect::<BenchResult<Vec<_>>>()?;
    Ok(runs.into_iter().min_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds)).ok_or("no run")?)
}

pub fn corpus() -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared");
    std::env::var_os("WAYSMITH_CORPUS").map_or_else(beside, PathBuf::from)
}

/// Decides how many rounds of interleaved runs a comparison needs. Load only ever adds time, so the minimum of each
/// figure counts, and the rounds go on until no minimum falls any more.
#[derive(Default)]
pub struct Rounds {
    minima: Vec<f64>,
    taken: usize,
    since_last_fall: usize,
}

impl Rounds {
    const STEADY_FOR: usize = 15;
    const MAX: usize = 100;
    /// A figure has fallen if it is below this share of its least so far.
    const FALL: f64 = 0.99;

    pub fn record(&mut self, figures: &[f64]) {
        self.minima.resize(figures.len(), f64::MAX);
        self.taken += 1;
        self.since_last_fall += 1;
        for (minimum, figure) in self.minima.iter_mut().zip(figures) {
            if *figure < Self::FALL * *minimum {
                self.since_last_fall = 0;
            }
            *minimum = minimum.min(*figure);
        }
    }

    pub fn are_enough(&self) -> bool {
        self.since_last_fall >= Self::STEADY_FOR || self.taken >= Self::MAX
    }

    pub fn taken(&self) -> usize {
        self.taken
    }
}

/// The area of the reachable floor, in millions of square units.
pub fn floor_of(level: &waysmith_level::Level) -> f64 {
    level.floor.iter().map(|patch| f64::from(patch.surface_area())).sum::<f64>() / 1e6
}
