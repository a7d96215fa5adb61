//! The output folder: a domain, a problem, and the answers that were found for them, `plan.txt` and `trap.txt`.
//!
//! Other programs count the lines of a plan, so an answer has no room for a stamp. Its checksum is listed on the
//! domain's last line instead.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use miette::Result;
use waysmith_files::{Loss, Origin, OutputFile, Stamp, decode, existing, hash_of_lines, resolved};
use waysmith_planner::PddlTask;

use super::args::PddlGenArgs;
use crate::output;

pub const PLAN: &str = "plan.txt";
pub const TRAP: &str = "trap.txt";
const ANSWERS_PREFIX: &str = "; Answers beside this file:";

/// By file name.
type Checksums = BTreeMap<String, u64>;

pub struct TaskDir<'a> {
    args: &'a PddlGenArgs,
    pub domain: PathBuf,
    pub problem: PathBuf,
    /// The problem is the command's input, and is not written.
    pub keeps_problem: bool,
    domain_text: String,
    answers: Checksums,
}

/// An untouched domain that an earlier run has written.
struct OldDomain {
    text: String,
    /// `None` for version 0.1, which wrote no list.
    answers: Option<Checksums>,
}

impl OldDomain {
    fn read(path: &Path) -> Result<Option<Self>> {
        let Some(bytes) = existing(path)?.filter(|bytes| Stamp::Pddl.is_intact(bytes)) else {
            return Ok(None);
        };
        let stamped = decode(&bytes);
        let (_stamp, body) = stamped.split_once('\n').unwrap_or_default();
        let Some((text, list)) = body.rsplit_once(ANSWERS_PREFIX) else {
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
    /// Writes the domain and the problem, and removes outdated answers. If any file is in the way, nothing is changed.
    pub fn write(args: &'a PddlGenArgs, task: &PddlTask) -> Result<Self> {
        let [domain, problem] = ["domain.pddl", "problem.pddl"].map(|name| args.output.join(name));
        let is_input = same_file::is_same_file(resolved(&problem), &args.input).unwrap_or(false);
        let keeps_problem = is_input && !args.strips && args.other_goal(str::to_owned).is_none();
        let old = OldDomain::read(&domain)?;
        let mut dir = Self {
            args,
            domain,
            problem,
            keeps_problem,
            domain_text: task.domain(),
            answers: Checksums::new(),
        };

        dir.pddl_output(&dir.domain).check(None)?;
        let problem_text = task.problem();
        let stamped_problem = Stamp::Pddl.apply(problem_text.as_bytes());
        let is_same_problem = if keeps_problem {
            existing(&dir.problem)? == Some(stamped_problem)
        } else {
            dir.pddl_output(&dir.problem).check(Some(&stamped_problem))? == Loss::NoChange
        };
        dir.clear_answers(old.as_ref(), is_same_problem)?;
        dir.write_domain()?;
        if !keeps_problem {
            output::write(dir.pddl_output(&dir.problem), problem_text.as_bytes())?;
        }
        Ok(dir)
    }

    /// An old answer must not pass for one to a new task, or for the result of this run's search. Those that still
    /// hold stay listed.
    fn clear_answers(&mut self, old: Option<&OldDomain>, is_same_problem: bool) -> Result<()> {
        let same_task = old.filter(|old| is_same_problem && old.text.lines().eq(self.domain_text.lines()));
        let mut outdated = Vec::new();
        for (name, is_sought) in [(PLAN, self.args.solves()), (TRAP, self.args.traps)] {
            match same_task.and_then(|old| old.answers.as_ref()) {
                Some(answers) if !is_sought => {
                    if let Some(checksum) = answers.get(name) {
                        self.answers.insert(name.into(), *checksum);
                    }
                }
                _ => {
                    let origin =
                        move |bytes: &[u8]| old.map_or(Origin::UNKNOWN, |old| old.origin_of(name, bytes));
                    outdated.push((self.args.output.join(name), origin));
                }
            }
        }
        for (path, origin) in &outdated {
            output::to(path, self.args.force).recognised_by(origin).check(None)?;
        }
        for (path, origin) in &outdated {
            output::remove(output::to(path, self.args.force).recognised_by(origin))?;
        }
        Ok(())
    }

    /// The checksum is written first, so that no kill leaves an answer that the next run takes for someone's work.
    pub fn write_answer(&mut self, name: &str, text: &str) -> Result<PathBuf> {
        self.answers.insert(name.into(), hash_of_lines(text));
        self.write_domain()?;
        let path = self.args.output.join(name);
        output::write(output::to(&path, self.args.force), text.as_bytes())?;
        Ok(path)
    }

    fn pddl_output<'p>(&self, path: &'p Path) -> OutputFile<'p> {
        output::to(path, self.args.force).stamped(Stamp::Pddl)
    }

    fn write_domain(&self) -> Result<()> {
        let list =
            String::from_iter(self.answers.iter().map(|(name, checksum)| format!(" {name}={checksum:016x}")));
        let list = if list.is_empty() { " none" } else { &list };
        let text = format!("{}{ANSWERS_PREFIX}{list}\n", self.domain_text);
        output::write(self.pddl_output(&self.domain), text.as_bytes())
    }
}
