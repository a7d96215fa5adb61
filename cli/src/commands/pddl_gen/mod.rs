//! `pddl-gen`: writes a level as PDDL, with its shortest plan and its shortest route into a dead end.

mod args;
mod extract;
mod folder;
mod solve;
mod task_dir;

use std::process::ExitCode;

pub(super) use args::PddlGenArgs;
use clap::Parser;
use itertools::Itertools;
use miette::Result;
use solve::SolveRun;
use task_dir::TaskDir;
use waysmith_files::count;
use waysmith_planner::{Puzzle, Solver};
use waysmith_puzzle::Optimism;

use crate::console::{self, Status, about};
use crate::reader::Reader;
use crate::specs::{self, SpecFile};
use crate::{puzzles, summary};

pub fn main() -> ExitCode {
    console::exit(run(&PddlGenArgs::parse_from(wild::args_os())))
}

fn run(args: &PddlGenArgs) -> Result<Status> {
    let reader = Reader::new(&args.map_options)?;
    if args.input.is_dir() { folder::run(args, &reader) } else { run_on_file(args, &reader) }
}

fn run_on_file(args: &PddlGenArgs, reader: &Reader) -> Result<Status> {
    let path = &args.input;
    let problem = if specs::is_spec(path) { None } else { args.puzzle_options.read_problem(path)? };
    let (task, level, notes) = match problem {
        Some(mut task) => {
            if let Some(goal) = args.other_goal(str::to_owned) {
                about(path, task.set_goal(&goal))?;
            }
            (task, None, Vec::new())
        }
        None => {
            let level = if specs::is_spec(path) {
                args.map_options.refuse_for_spec(path)?;
                about(path, SpecFile::read(path)?.build()?.level(&specs::name_of(path)))?
            } else {
                reader.map_or_level(path)?.into_level()?
            };
            let (task, doubts) = extract::task_of(args, &level, Optimism::Pessimistic)?;
            let notes = [summary::omissions(&level), puzzles::doubt_lines(&doubts)].concat();
            (task, Some(level), notes)
        }
    };
    let task = if args.strips { about(path, task.into_strips())? } else { task };
    let dir = TaskDir::write(args, &task)?;

    let mut lines = vec![format!("{}: {}", path.display(), describe(task.puzzle()))];
    lines.extend(notes);
    let problem = if dir.keeps_problem { String::new() } else { format!(" and {}", dir.problem.display()) };
    let domain = match task.extended_domain_reason() {
        Some(reason) => format!("an extended domain, because {reason}"),
        None if args.strips => "plain STRIPS".into(),
        None => "bots-domain".into(),
    };
    lines.push(format!("  wrote {}{problem} in {domain}", dir.domain.display()));
    console::say(&lines.join("\n"));
    if !args.solves() {
        return Ok(Status::Done);
    }
    SolveRun { args, dir, budget: args.budget(), solver: Solver::new(task.puzzle()), task, level }.run()
}

fn describe(puzzle: &Puzzle) -> String {
    let controls = puzzle.controls.iter().map(|control| &control.name.symbol).dedup().count();
    let counts = [
        (puzzle.players.len(), "player"),
        (puzzle.regions.len(), "area"),
        (puzzle.passages.len(), "passage"),
        (controls, "control"),
        (puzzle.weapons.len(), "weapon"),
        (puzzle.boxes.len(), "box"),
    ];
    counts.map(|(number, noun)| count(number, noun)).join(", ")
}
