//! The folder of a task: its domain, its problem and the answers that were found.
//!
//! Other programs count the lines of a plan, so it has no room for a stamp. The domain's last line has its checksum.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use miette::Result;
use waysmith_files::{Loss, Origin, Output, Stamp, decode, hash_of_lines};
use waysmith_planner::PddlTask;

use super::Arguments;
use crate::output;

pub const PLAN: &str = "plan.txt";
pub const TRAP: &str = "trap.txt";
const LIST_OF_ANSWERS: &str = "; Answers beside this file:";

/// By the file's name.
type Checksums = BTreeMap<String, u64>;

pub struct TaskDir<'a> {
    arguments: &'a Arguments,
    pub domain: PathBuf,
    pub problem: PathBuf,
    /// The problem is the input, and was not written.
    pub keeps_problem: bool,
    domain_text: String,
    answers: Checksums,
}

/// An untouched domain that is there already.
struct OldDomain {
    text: String,
    /// Version 0.1 wrote no list.
    answers: Option<Checksums>,
}

impl OldDomain {
    fn read(path: &Path) -> Result<Option<Self>> {
        let Some(bytes) = waysmith_files::existing(path)?.filter(|bytes| Stamp::Pddl.is_intact(bytes)) else {
            return Ok(None);
        };
        let whole = decode(&bytes);
        let body = whole.split_once('\n').unwrap_or_default().1;
        let Some((text, list)) = body.rsplit_once(LIST_OF_ANSWERS) else {
            return Ok(Some(Self { text: body.into(), answers: None }));
        };
        let answers = list.split_whitespace().filter_map(|answer| {
            let (name, checksum) = answer.split_once('=')?;
            Some((name.into(), u64::from_str_radix(checksum, 16).ok()?))
        });
        Ok(Some(Self { text: text.into(), answers: Some(answers.collect()) }))
    }

    fn origin_of(&self, name: &str, answer: &[u8]) -> Origin {
        let text = decode(answer);
        match &self.answers {
            Some(answers) => Origin::ours_if(answers.get(name) == Some(&hash_of_lines(&text))),
            None if text.lines().all(|line| line.starts_with('(') && line.ends_with(')')) => {
                Origin::EarlierRelease
            }
            None => Origin::UNKNOWN,
        }
    }
}

impl<'a> TaskDir<'a> {
    /// Writes the domain and the problem, or nothing if any file is in the way.
    pub fn write(arguments: &'a Arguments, task: &PddlTask) -> Result<Self> {
        let [domain, problem] = ["domain.pddl", "problem.pddl"].map(|name| arguments.output.join(name));
        let is_input =
            same_file::is_same_file(waysmith_files::resolved(&problem), &arguments.input).unwrap_or(false);
        let keeps_problem = is_input && arguments.errand(String::clone).is_none();
        let (old, answers) = (OldDomain::read(&domain)?, Checksums::new());
        let mut this =
            Self { arguments, domain, problem, keeps_problem, domain_text: task.domain(), answers };

        this.pddl(&this.domain).check(None)?;
        let new_problem = Stamp::Pddl.apply(task.problem().as_bytes());
        let is_same_problem = match keeps_problem {
            true => waysmith_files::existing(&this.problem)? == Some(new_problem),
            false => this.pddl(&this.problem).check(Some(&new_problem))? == Loss::NoChange,
        };
        let is_same_task =
            is_same_problem && old.as_ref().is_some_and(|old| old.text.lines().eq(this.domain_text.lines()));

        // An old answer must not pass for one to the new problem, or for the result of this run's search.
        let mut outdated = Vec::new();
        for (name, is_sought) in [(PLAN, arguments.solves()), (TRAP, arguments.traps)] {
            let checksum = old.as_ref().and_then(|old| old.answers.as_ref()?.get(name));
            let is_unlisted = old.as_ref().is_some_and(|old| old.answers.is_none());
            if is_sought || !is_same_task || is_unlisted {
                outdated.push(name);
            } else if let Some(checksum) = checksum {
                this.answers.insert(name.into(), *checksum);
            }
        }
        let with_answer = |name: &str, act: fn(Output) -> Result<()>| {
            let origin =
                |answer: &[u8]| old.as_ref().map_or(Origin::UNKNOWN, |old| old.origin_of(name, answer));
            act(output::to(&arguments.output.join(name), arguments.force).recognised_by(&origin))
        };
        outdated
            .iter()
            .try_for_each(|name| with_answer(name, |answer| Ok(answer.check(None).map(drop)?)))?;
        outdated.iter().try_for_each(|name| with_answer(name, output::remove))?;

        this.write_domain()?;
        if !keeps_problem {
            this.pddl(&this.problem).write(task.problem().as_bytes())?;
        }
        Ok(this)
    }

    pub fn write_answer(&mut self, name: &str, text: &str) -> Result<PathBuf> {
        self.answers.insert(name.into(), hash_of_lines(text));
        self.write_domain()?;
        let path = self.arguments.output.join(name);
        output::to(&path, self.arguments.force).write(text.as_bytes())?;
        Ok(path)
    }

    fn pddl<'p>(&self, path: &'p Path) -> Output<'p> {
        output::to(path, self.arguments.force).stamped(Stamp::Pddl)
    }

    fn write_domain(&self) -> Result<()> {
        let list =
            String::from_iter(self.answers.iter().map(|(name, checksum)| format!(" {name}={checksum:016x}")));
        let list = if list.is_empty() { " none" } else { &list };
        output::write(
            self.pddl(&self.domain),
            format!("{}{LIST_OF_ANSWERS}{list}\n", self.domain_text).as_bytes(),
        )
    }
}
