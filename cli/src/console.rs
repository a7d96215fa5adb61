//! The standard streams and the exit status.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use miette::{GraphicalReportHandler, GraphicalTheme, Report};

/// How a command ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Done = 0,
    No = 1,
    CouldNotRun = 2,
    Undecided = 3,
}

/// Draws nothing unless standard error is a terminal.
static PROGRESS: LazyLock<ProgressBar> = LazyLock::new(|| ProgressBar::new(1));
static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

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
    let plain = |line: &str| match line.trim_start().starts_with("::") {
        true => line.replacen("::", ": :", 1),
        false => line.into(),
    };
    String::from_iter(text.split_inclusive('\n').map(plain))
        .replace("##[", "## [")
        .replace("##vso[", "## vso[")
}

pub fn say(text: &str) {
    // A closed pipe is no reason to stop writing files.
    PROGRESS.suspend(|| _ = writeln!(io::stderr(), "{}", printable(text)));
}

/// Results go to standard output. A reader that has had enough is no failure, but a full disk is.
pub fn answer(lines: &[String]) -> miette::Result<()> {
    print(String::from_iter(lines.iter().map(|line| printable(line) + "\n")))
}

pub fn json(answer: &impl serde::Serialize) -> miette::Result<()> {
    print(waysmith_check::formats::json(answer))
}

/// On Windows, asking also switches them on.
pub fn has_colours() -> bool {
    anstream::AutoStream::auto(io::stdout()).current_choice() == anstream::ColorChoice::AlwaysAnsi
}

/// For what is safe as it is.
pub fn print(bytes: impl AsRef<[u8]>) -> miette::Result<()> {
    match PROGRESS.suspend(|| io::stdout().write_all(bytes.as_ref()).and_then(|()| io::stdout().flush())) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(miette::miette!(
            help = "check that the disk has room",
            "the answer cannot be written: {error}"
        )),
        _ => Ok(()),
    }
}

/// True the first time that a topic comes up in this run.
pub fn is_first_mention(topic: &str) -> bool {
    SAID.lock().is_ok_and(|mut said| said.insert(topic.into()))
}

pub fn warn_once(report: &Report) {
    let words = in_words(report);
    if is_first_mention(&words) {
        say(&format!("warning: {words}"));
    }
}

pub fn complain(report: &Report) {
    say(&format!("error: {}", in_words(report)));
}

pub fn in_words(report: &Report) -> String {
    if report.source_code().is_some() {
        let handler = GraphicalReportHandler::new_themed(GraphicalTheme::none());
        let mut text = String::new();
        _ = handler.without_cause_chain().with_wrap_lines(false).render_report(&mut text, report.as_ref());
        return text.trim().trim_start_matches("x ").into();
    }
    let causes: Vec<String> = report.chain().map(ToString::to_string).collect();
    let remedy = report.help().map(|help| format!("\n  help: {help}")).unwrap_or_default();
    causes.join(": ") + &remedy
}

/// `Ok(false)` stands for failures that have been reported already.
pub fn exit(outcome: miette::Result<bool>) -> ExitCode {
    exit_with(outcome.map(|is_done| if is_done { Status::Done } else { Status::CouldNotRun }))
}

pub fn exit_with(outcome: miette::Result<Status>) -> ExitCode {
    PROGRESS.finish_and_clear();
    ExitCode::from(outcome.inspect_err(complain).unwrap_or(Status::CouldNotRun) as u8)
}
