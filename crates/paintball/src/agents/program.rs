//! An agent in another process. A thread does the writing and reading, so that a program that does neither cannot hold
//! up the match.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use wait_timeout::ChildExt;

use super::Mind;
use crate::protocol::{Action, Observation, Start};

const MAX_LINE_BYTES: u64 = 16_384;
/// How much of a bad answer, and of the end of standard error, a message shows.
const SHOWN_CHARS: usize = 120;
const LAST_WORDS_BYTES: usize = 400;
/// A program has this many times as long for its first answer, since it must start up.
const START_UP_FACTOR: u32 = 5;
/// How long a program that has closed its output gets to exit.
const TIME_TO_EXIT: Duration = Duration::from_millis(500);

pub struct ProgramMind {
    process: io::Result<Process>,
    /// The start line, until it is sent with the first turn.
    unsent: Vec<u8>,
    patience: Duration,
}

struct Process {
    child: Child,
    questions: Sender<Vec<u8>>,
    answers: Receiver<Vec<u8>>,
    last_words: Receiver<Vec<u8>>,
}

fn line_of(message: &impl serde::Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("a message has only keys that are text");
    line.push(b'\n');
    line
}

impl ProgramMind {
    pub fn new(program: &Path, arguments: &[String], start: Start) -> Self {
        Self {
            process: Process::spawn(program, arguments),
            unsent: line_of(&start),
            patience: Duration::from_secs_f32(start.rules.answer_seconds),
        }
    }
}

impl Mind for ProgramMind {
    fn act(&mut self, observation: &Observation) -> Result<Action, String> {
        let process = self.process.as_mut().map_err(|error| format!("it cannot be started: {error}"))?;
        let patience = self.patience * if self.unsent.is_empty() { 1 } else { START_UP_FACTOR };
        // If the thread has ended, the wait below says so.
        _ = process.questions.send([std::mem::take(&mut self.unsent), line_of(observation)].concat());
        match process.answers.recv_timeout(patience) {
            Ok(line) => parse(&line),
            Err(RecvTimeoutError::Timeout) => Err(format!(
                "it gave no answer within {} s; end each answer with a newline, and flush it",
                patience.as_secs_f32()
            )),
            Err(RecvTimeoutError::Disconnected) => Err(process.post_mortem()),
        }
    }
}

fn parse(line: &[u8]) -> Result<Action, String> {
    if line.len() as u64 >= MAX_LINE_BYTES {
        return Err(format!("its answer is longer than {MAX_LINE_BYTES} bytes"));
    }
    let text = waysmith_files::decode(line);
    let fault = match serde_json::from_str::<Action>(&text) {
        Ok(action) if action.has_sane_numbers() && text.trim_start().starts_with('{') => return Ok(action),
        Ok(_) => "it must be an object, with numbers of a map's size".into(),
        Err(error) => error.to_string(),
    };
    Err(format!(
        "its answer `{}` is not an action: {fault}",
        String::from_iter(text.trim().chars().take(SHOWN_CHARS))
    ))
}

impl Process {
    fn spawn(program: &Path, arguments: &[String]) -> io::Result<Self> {
        let mut command = Command::new(program);
        let mut child = command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let ((questions, asked), (answered, answers), (said, last_words)) =
            (mpsc::channel(), mpsc::channel(), mpsc::channel());
        if let (Some(input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        {
            std::thread::Builder::new().spawn(move || converse(input, output, &asked, &answered))?;
            std::thread::Builder::new().spawn(move || said.send(end_of(errors)))?;
        }
        Ok(Self { child, questions, answers, last_words })
    }

    fn post_mortem(&mut self) -> String {
        let last_words = self.last_words.recv_timeout(TIME_TO_EXIT).unwrap_or_default();
        let mut reason = match self.child.wait_timeout(TIME_TO_EXIT) {
            Ok(Some(status)) => format!("it ended without an answer ({status})"),
            _ => "it closed its output".into(),
        };
        if let Some(line) = waysmith_files::decode(&last_words).trim().lines().last() {
            reason += &format!(", and its last words were `{line}`");
        }
        reason
    }
}

impl Drop for Process {
    /// The end of its input tells a program that the match is over. One that does not take the hint is killed.
    fn drop(&mut self) {
        self.questions = mpsc::channel().0;
        _ = self.last_words.recv_timeout(TIME_TO_EXIT);
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Ends when either side does.
fn converse(
    mut input: ChildStdin,
    output: ChildStdout,
    questions: &Receiver<Vec<u8>>,
    answers: &Sender<Vec<u8>>,
) {
    let mut output = BufReader::new(output);
    for question in questions {
        // A program that has ended without reading may still have written something that tells why.
        _ = input.write_all(&question);
        let mut line = Vec::new();
        _ = output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
        if line.is_empty() || answers.send(line).is_err() {
            return;
        }
    }
}

fn end_of(errors: ChildStderr) -> Vec<u8> {
    let mut kept = VecDeque::new();
    for byte in BufReader::new(errors).bytes().map_while(Result::ok) {
        if kept.len() == LAST_WORDS_BYTES {
            kept.pop_front();
        }
        kept.push_back(byte);
    }
    kept.into()
}
