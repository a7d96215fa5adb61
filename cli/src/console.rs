//! The standard streams, the progress bar and the exit status. Results go to standard output, and all else to standard
//! error.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use miette::{GraphicalReportHandler, GraphicalTheme, IntoDiagnostic, Report, Result, Severity, miette};

/// The exit status of a command.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Done = 0,
    /// The answer is no: a check found an error, a puzzle is unsolvable, or an edit does not fit.
    No = 1,
    CouldNotRun = 2,
    /// The answer is unknown, because a search reached a limit or something is unmodelled.
    Undecided = 3,
}

/// Draws nothing unless standard error is a terminal.
static PROGRESS: LazyLock<ProgressBar> = LazyLock::new(|| ProgressBar::new(1));
static MENTIONED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

pub fn start_progress(maps: usize) {
    let template = if maps == 1 { "{spinner} {wide_msg}" } else { "{bar:24} {pos}/{len} {wide_msg}" };
    PROGRESS.set_length(maps as u64);
    PROGRESS
        .set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
    if io::stderr().is_terminal() {
        PROGRESS.enable_steady_tick(Duration::from_millis(120));
    }
}

pub fn show_activity(activity: String) {
    PROGRESS.set_message(activity);
}

pub fn count_one_done() {
    PROGRESS.inc(1);
}

/// Names from maps must not be able to drive the terminal.
fn printable(text: &str) -> String {
    without_ci_commands(&text.replace(|letter: char| letter.is_control() && letter != '\n', "?"))
}

/// CI runners obey a line of a log that begins with `::`, or that has `##[` or `##vso[` in it.
pub fn without_ci_commands(text: &str) -> String {
    let defused = |line: &str| {
        if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line.into() }
    };
    String::from_iter(text.split_inclusive('\n').map(defused))
        .replace("##[", "## [")
        .replace("##vso[", "## vso[")
}

/// Writes a message to standard error.
pub fn say(text: &str) {
    // A closed pipe is no reason to stop writing files.
    PROGRESS.suspend(|| _ = writeln!(io::stderr(), "{}", printable(text)));
}

/// Writes lines of a result to standard output.
pub fn answer(lines: &[String]) -> Result<()> {
    print(String::from_iter(lines.iter().map(|line| printable(line) + "\n")))
}

pub fn json(result: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(result).into_diagnostic()? + "\n")
}

/// Writes bytes to standard output unchanged. A closed pipe is not a failure, but a full disk is.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    match PROGRESS.suspend(|| io::stdout().write_all(bytes.as_ref()).and_then(|()| io::stdout().flush())) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(miette!(help = "check that the disk has room", "the answer cannot be written: {error}"))
        }
        _ => Ok(()),
    }
}

/// Whether standard output takes colours. On Windows, asking also switches them on.
pub fn has_colours() -> bool {
    anstream::AutoStream::auto(io::stdout()).current_choice() == anstream::ColorChoice::AlwaysAnsi
}

/// Whether this is the first time in the run that a topic comes up.
pub fn is_first_mention(topic: &str) -> bool {
    MENTIONED.lock().is_ok_and(|mut mentioned| mentioned.insert(topic.into()))
}

/// Prints a warning or a note, unless the same one has been printed before.
pub fn warn_once(report: &Report) {
    let text = describe(report);
    if is_first_mention(&text) {
        let label = if report.severity() == Some(Severity::Advice) { "note" } else { "warning" };
        say(&format!("{label}: {text}"));
    }
}

pub fn report_error(report: &Report) {
    say(&format!("error: {}", describe(report)));
}

/// An error's message with its help and, if it points into a file, the line that it is about.
pub fn describe(report: &Report) -> String {
    if report.source_code().is_some() {
        let handler = GraphicalReportHandler::new_themed(GraphicalTheme::none());
        let mut text = String::new();
        _ = handler.without_cause_chain().with_wrap_lines(false).render_report(&mut text, report.as_ref());
        return text.trim().trim_start_matches("x ").into();
    }
    let help = report.help().map(|help| format!("\n  help: {help}")).unwrap_or_default();
    report.chain().join(": ") + &help
}

/// Prefixes an error with the file that it is about.
pub fn about<T>(path: &Path, result: Result<T, impl Into<Report>>) -> Result<T> {
    result.map_err(|error| error.into().wrap_err(path.display().to_string()))
}

/// Ends a command, and prints its error if it has one.
pub fn exit(outcome: Result<Status>) -> ExitCode {
    PROGRESS.finish_and_clear();
    ExitCode::from(outcome.inspect_err(report_error).unwrap_or(Status::CouldNotRun) as u8)
}
