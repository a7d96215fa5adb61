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

/// A ratio with little margin fails only if it is this many times worse than its goal, since a shared host's load moves it.
pub const NOISE: f64 = 4.0 / 3.0;

/// In millions of square units.
pub fn floor_of(level: &waysmith_level::Level) -> f64 {
    level.floor.iter().map(|patch| f64::from(patch.size())).sum::<f64>() / 1e6
}
