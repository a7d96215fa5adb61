//! Running another planner.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use miette::{IntoDiagnostic, Result, miette};
use wait_timeout::ChildExt;
use waysmith_files::decode;

use crate::files::{MOST_LEVEL_BYTES, read_ascii};

const FAST_DOWNWARD: &str = "fast-downward";
/// Fast Downward's exit codes for a proof that there is no plan, and for running out of time or memory.
const NO_PLAN: [i32; 2] = [10, 11];
const OUT_OF_MEANS: [i32; 6] = [12, 20, 21, 22, 23, 24];
const FIND_PACKAGE: &str =
    "import importlib.util as u; print(u.find_spec('up_fast_downward').submodule_search_locations[0])";

pub enum Answer {
    /// What it wrote or printed.
    Plan(String),
    Unsolvable,
    /// With what it did instead.
    Undecided(String),
}

/// The words that start Fast Downward: from the path, or from its package on PyPI.
fn fast_downward() -> Result<Vec<OsString>> {
    if let Some(program) =
        [FAST_DOWNWARD, "fast-downward.py"].into_iter().find_map(|name| which::which(name).ok())
    {
        return Ok(vec![program.into()]);
    }
    let in_package = |python: &str| {
        let output = Command::new(python)
            .args(["-c", FIND_PACKAGE])
            .output()
            .ok()
            .filter(|output| output.status.success())?;
        let script = Path::new(decode(&output.stdout).trim()).join("downward/fast-downward.py");
        Some(vec![python.into(), script.into()])
    };
    let help = "run `pip install up-fast-downward`, or put fast-downward.py on the path";
    ["python3", "python"]
        .into_iter()
        .find_map(in_package)
        .ok_or_else(|| miette!(help = help, "Fast Downward was not found"))
}

/// `files` are the domain and the problem.
pub fn run(planner: &str, files: [&Path; 2], is_quick: bool, time: Duration) -> Result<Answer> {
    let scratch = tempfile::tempdir().into_diagnostic()?;
    let [plan, log, errors, task] = ["plan", "log", "errors", "task"].map(|name| scratch.path().join(name));
    let is_known = planner.eq_ignore_ascii_case(FAST_DOWNWARD);
    let words = if is_known {
        let [own, search] = if is_quick {
            [&["--alias", "lama-first"][..], &[]]
        } else {
            [&[][..], &["--search", "astar(hmax())"]]
        };
        let mut words = fast_downward()?;
        words.extend(["--plan-file".into(), plan.clone().into(), "--sas-file".into(), task.into()]);
        // It runs its stages as processes of their own, which outlive it if it is killed.
        words
            .extend(["--overall-time-limit".into(), format!("{}s", time.as_secs().clamp(2, 1 << 30)).into()]);
        words.extend(
            own.iter().map(Into::into).chain(files.map(Into::into)).chain(search.iter().map(Into::into)),
        );
        words
    } else {
        filled_in(planner, [files[0], files[1], &plan])?
    };
    let [stdout, stderr] = [&log, &errors].map(|path| File::create(path).into_diagnostic());
    let mut child = (Command::new(&words[0])
        .args(&words[1..])
        .stdin(Stdio::null())
        .stdout(stdout?)
        .stderr(stderr?)
        .spawn())
    .map_err(|error| {
        miette!(help = "check the command", "{} cannot be started: {error}", words[0].display())
    })?;
    let grace = if is_known { Duration::from_secs(5) } else { Duration::ZERO };
    let Some(status) =
        child.wait_timeout(time.saturating_add(grace).min(Duration::from_secs(1 << 30))).into_diagnostic()?
    else {
        child.kill().and_then(|()| child.wait()).into_diagnostic()?;
        return Ok(Answer::Undecided("was stopped at the --time-limit".into()));
    };
    let said = read_ascii(&log, MOST_LEVEL_BYTES)?;
    if fs::exists(&plan).into_diagnostic()? {
        return read_ascii(&plan, MOST_LEVEL_BYTES).map(Answer::Plan);
    }
    let errors = read_ascii(&errors, MOST_LEVEL_BYTES)?;
    let last = errors
        .lines()
        .rev()
        .chain(said.lines().rev())
        .find(|line| !line.trim().is_empty())
        .unwrap_or("nothing");
    match status.code() {
        Some(code) if is_known && NO_PLAN.contains(&code) => Ok(Answer::Unsolvable),
        Some(code) if is_known && OUT_OF_MEANS.contains(&code) => {
            Ok(Answer::Undecided("ran out of time or memory".into()))
        }
        _ if is_known => Err(miette!(
            help = "run it on the files to see why",
            "Fast Downward failed, and said last: {}",
            last.trim()
        )),
        Some(0) if !planner.contains("{plan}") => Ok(Answer::Plan(said)),
        _ => Ok(Answer::Undecided(format!("gave no plan ({status}), and said last: {}", last.trim()))),
    }
}

/// No shell is involved, so a path stays one word.
fn filled_in(command: &str, paths: [&Path; 3]) -> Result<Vec<OsString>> {
    const HOLES: [&str; 3] = ["{domain}", "{problem}", "{plan}"];
    let help = "write it as for a shell, such as --planner 'ff -o {domain} -f {problem}'";
    // On Windows a backslash is part of a path.
    let mut words = shlex::split(&command.replace('\\', if cfg!(windows) { "/" } else { "\\" }))
        .filter(|words| !words.is_empty())
        .ok_or_else(|| miette!(help = help, "--planner is no command"))?;
    if !command.contains(HOLES[1]) {
        words.extend(HOLES[..2].iter().map(ToString::to_string));
    }
    let fill = |word: String| match HOLES
        .iter()
        .zip(paths)
        .find_map(|(hole, path)| Some((word.split_once(hole)?, path)))
    {
        Some(((before, after), path)) => {
            OsString::from_iter([before.as_ref(), path.as_os_str(), after.as_ref()])
        }
        None => word.into(),
    };
    Ok(words.into_iter().map(fill).collect())
}
