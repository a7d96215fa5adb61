//! Running an external planner on PDDL files: Fast Downward, or any command.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use miette::Diagnostic;
use tempfile::TempDir;
use thiserror::Error;
use wait_timeout::ChildExt;
use waysmith_files::{FileError, Inputs, decode};

/// The name by which [`run_planner`] knows Fast Downward.
pub const FAST_DOWNWARD: &str = "fast-downward";
/// Fast Downward's exit codes for a proof that there is no plan.
const UNSOLVABLE: [i32; 2] = [10, 11];
/// Fast Downward's exit codes for an incomplete search, and for running out of time or memory.
const OUT_OF_RESOURCES: [i32; 6] = [12, 20, 21, 22, 23, 24];
/// How long Fast Downward gets to stop by itself after its time limit.
const GRACE: Duration = Duration::from_secs(5);
const MAX_SECONDS: u64 = 1 << 30;
const MAX_OUTPUT_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanQuality {
    /// A shortest plan, by `astar(hmax())`.
    Optimal,
    /// A shortest plan, by `astar(lmcut())`, which is faster but takes only STRIPS.
    OptimalStrips,
    /// Any plan, by `lama-first`.
    Satisficing,
}

#[derive(Debug)]
pub enum PlannerAnswer {
    /// What the planner wrote or printed. [`PddlTask::replay`](crate::PddlTask::replay) checks it.
    Plan(String),
    Unsolvable,
    /// What the planner did instead, worded to follow "the planner".
    Undecided(String),
}

#[derive(Debug, Error, Diagnostic)]
pub enum ExternalPlannerError {
    #[error("Fast Downward was not found")]
    #[diagnostic(help("run `pip install up-fast-downward`, or put fast-downward.py on the path"))]
    NotFound,
    #[error("--planner is not a command")]
    #[diagnostic(help("write it as for a shell, such as --planner 'ff -o {{domain}} -f {{problem}}'"))]
    InvalidCommand,
    #[error("{} cannot be started: {error}", program.display())]
    #[diagnostic(help("check the command"))]
    NotStarted { program: OsString, error: io::Error },
    #[error("Fast Downward failed, and said last: {0}")]
    #[diagnostic(help("run it on the files to see why"))]
    Failed(String),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    #[diagnostic(transparent)]
    Output(#[from] FileError),
}

/// Runs [`FAST_DOWNWARD`], or else a command line in which `{domain}`, `{problem}` and `{plan}` stand for
/// paths. `files` are the domain and the problem. Only Fast Downward heeds `quality`.
pub fn run_planner(
    planner: &str,
    files: [&Path; 2],
    quality: PlanQuality,
    time_limit: Duration,
) -> Result<PlannerAnswer, ExternalPlannerError> {
    let scratch = ScratchDir(tempfile::tempdir()?);
    let is_fast_downward = planner.eq_ignore_ascii_case(FAST_DOWNWARD);
    let (command, timeout) = if is_fast_downward {
        let outputs =
            ["--plan-file".into(), scratch.plan().into(), "--sas-file".into(), scratch.path("task").into()];
        (
            FastDownward::find()?.command(&outputs, files, quality, time_limit),
            time_limit.saturating_add(GRACE),
        )
    } else {
        (user_command(planner, [files[0], files[1], &scratch.plan()])?, time_limit)
    };
    let Some(status) = scratch.run(command, timeout)? else {
        return Ok(PlannerAnswer::Undecided("was stopped at the --time-limit".into()));
    };
    let stdout = scratch.read("stdout")?;
    if fs::exists(scratch.plan())? {
        return Ok(PlannerAnswer::Plan(scratch.read("plan")?));
    }
    let stderr = scratch.read("stderr")?;
    let last_line = stdout.lines().chain(stderr.lines()).map(str::trim).rfind(|line| !line.is_empty());
    let last_line = last_line.unwrap_or("nothing");
    match status.code() {
        Some(code) if is_fast_downward && UNSOLVABLE.contains(&code) => Ok(PlannerAnswer::Unsolvable),
        Some(code) if is_fast_downward && OUT_OF_RESOURCES.contains(&code) => {
            Ok(PlannerAnswer::Undecided("ran out of time or memory".into()))
        }
        _ if is_fast_downward => Err(ExternalPlannerError::Failed(last_line.into())),
        Some(0) if !planner.contains("{plan}") => Ok(PlannerAnswer::Plan(stdout)),
        _ => Ok(PlannerAnswer::Undecided(format!("gave no plan ({status}), and said last: {last_line}"))),
    }
}

/// An installation of Fast Downward.
pub struct FastDownward {
    program: PathBuf,
    /// The driver script, if `program` is Python.
    script: Option<PathBuf>,
}

impl FastDownward {
    /// Looks on the path, and then for the Python package `up-fast-downward`.
    pub fn find() -> Result<Self, ExternalPlannerError> {
        for name in [FAST_DOWNWARD, "fast-downward.py"] {
            if let Ok(program) = which::which(name) {
                return Ok(Self { program, script: None });
            }
        }
        let locate = "import importlib.util as u; print(u.find_spec('up_fast_downward').submodule_search_locations[0])";
        for python in ["python3", "python"] {
            if let Ok(output) = Command::new(python).args(["-c", locate]).output()
                && output.status.success()
            {
                let script = Path::new(decode(&output.stdout).trim()).join("downward/fast-downward.py");
                return Ok(Self { program: python.into(), script: Some(script) });
            }
        }
        Err(ExternalPlannerError::NotFound)
    }

    /// The command that solves a domain and a problem. Unless `driver_options` say otherwise, it writes its
    /// plan to `sas_plan` in the working directory.
    pub fn command(
        &self,
        driver_options: &[OsString],
        files: [&Path; 2],
        quality: PlanQuality,
        time_limit: Duration,
    ) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.script).args(driver_options);
        // The driver runs its stages as processes of their own, which would outlive it if it were killed.
        command.arg("--overall-time-limit").arg(format!("{}s", time_limit.as_secs().clamp(2, MAX_SECONDS)));
        match quality {
            PlanQuality::Optimal => command.args(files).args(["--search", "astar(hmax())"]),
            PlanQuality::OptimalStrips => command.args(files).args(["--search", "astar(lmcut())"]),
            PlanQuality::Satisficing => command.args(["--alias", "lama-first"]).args(files),
        };
        command
    }
}

/// Splits a command line and fills in its placeholders. No shell is involved, so a path stays one word.
fn user_command(line: &str, paths: [&Path; 3]) -> Result<Command, ExternalPlannerError> {
    const PLACEHOLDERS: [&str; 3] = ["{domain}", "{problem}", "{plan}"];
    // On Windows a backslash is part of a path.
    let mut words = shlex::split(&line.replace('\\', if cfg!(windows) { "/" } else { "\\" }))
        .filter(|words| !words.is_empty())
        .ok_or(ExternalPlannerError::InvalidCommand)?;
    if !line.contains("{problem}") {
        words.extend(["{domain}".into(), "{problem}".into()]);
    }
    let fill_in = |word: &String| {
        for (placeholder, path) in PLACEHOLDERS.iter().zip(paths) {
            if let Some((before, after)) = word.split_once(placeholder) {
                return OsString::from_iter([before.as_ref(), path.as_os_str(), after.as_ref()]);
            }
        }
        word.into()
    };
    let mut command = Command::new(fill_in(&words[0]));
    command.args(words[1..].iter().map(fill_in));
    Ok(command)
}

/// A temporary directory for a planner's outputs.
struct ScratchDir(TempDir);

impl ScratchDir {
    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn plan(&self) -> PathBuf {
        self.path("plan")
    }

    fn read(&self, name: &str) -> Result<String, FileError> {
        Inputs::default().read_ascii(&self.path(name), MAX_OUTPUT_BYTES)
    }

    /// Runs a command with its output in the files `stdout` and `stderr`. Returns `None` if it had to be
    /// killed.
    fn run(
        &self,
        mut command: Command,
        timeout: Duration,
    ) -> Result<Option<ExitStatus>, ExternalPlannerError> {
        command.stdin(Stdio::null());
        command.stdout(File::create(self.path("stdout"))?).stderr(File::create(self.path("stderr"))?);
        let mut child = command.spawn().map_err(|error| ExternalPlannerError::NotStarted {
            program: command.get_program().into(),
            error,
        })?;
        let status = child.wait_timeout(timeout.min(Duration::from_secs(MAX_SECONDS)))?;
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        Ok(status)
    }
}
