//! `pddl-gen`: a level as PDDL, with its shortest plan and its traps.

mod solution;
mod task_dir;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use miette::{Result, miette};
use solution::Solution;
use task_dir::TaskDir;
use waysmith_level::Level;
use waysmith_planner::{NamedGoal, PddlTask, Puzzle, Solver};
use waysmith_puzzle::{Doubt, ExtractOptions, LevelPuzzle, Optimism};

use crate::console::{self, Status};
use crate::files::about;
use crate::input::Reader;
use crate::options::{EffortLimits, Shared};
use crate::puzzles::{self, Solving};
use crate::summary::count;

/// The default of `--work-limit`.
const USUAL_WORK: f64 = 60.0;

/// Writes a level as PDDL, and solves it
#[derive(Parser)]
#[command(name = "pddl-gen", version)]
pub(super) struct Arguments {
    /// A map (.bsp, .bsp.bz2, .vmf), a level file, or a PDDL problem of bots-domain
    input: PathBuf,

    /// The folder for domain.pddl, problem.pddl, plan.txt and trap.txt
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// Find a shortest plan, write it to plan.txt, and print it in plain words
    #[arg(long)]
    solve: bool,

    /// Solve, and settle for any plan; for levels that are too large for the shortest
    #[arg(long)]
    quick: bool,

    /// Solve, and also find a shortest way to lose the goal for good
    #[arg(long)]
    traps: bool,

    /// Solve with another planner, and replay its plan: `fast-downward`, or a command with {domain},
    /// {problem} and {plan}
    #[arg(long, value_name = "COMMAND")]
    planner: Option<String>,

    /// In place of the level's goal: every player is in this area
    #[arg(long, value_name = "AREA", group = "errand")]
    goal: Option<String>,

    /// In place of the level's goal: some box lies in this area
    #[arg(long, value_name = "AREA", group = "errand")]
    goal_box: Option<String>,

    /// In place of the level's goal: someone is at this button, and someone at either side of this door
    #[arg(long, value_names = ["BUTTON", "DOOR"], num_args = 2, group = "errand", action = clap::ArgAction::Set)]
    goal_test: Vec<String>,

    #[command(flatten)]
    limits: EffortLimits,

    #[command(flatten)]
    solving: Solving,

    /// Replace files that someone has written or edited
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    shared: Shared,
}

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    console::exit_with(run(&Arguments::parse_from(wild::args_os())))
}

fn run(arguments: &Arguments) -> Result<Status> {
    let (reader, path) = (Reader::new(&arguments.shared)?, &arguments.input);
    let (task, level, notes) = match arguments.solving.problem(path)? {
        Some(mut task) => {
            arguments
                .errand(|area| area.clone())
                .map(|errand| about(path, task.pursue(&errand)))
                .transpose()?;
            (task, None, Vec::new())
        }
        None => {
            let level = reader.input(path)?.into_level()?;
            let (task, doubts) = arguments.task_of(&level, Optimism::Cautious)?;
            let notes = [crate::summary::omissions(&level), puzzles::doubt_lines(&doubts)].concat();
            (task, Some(level), notes)
        }
    };
    let kind =
        task.misfit().map_or("bots-domain".into(), |reason| format!("an extended domain, because {reason}"));
    let folder = TaskDir::write(arguments, &task)?;
    let problem =
        if folder.keeps_problem { String::new() } else { format!(" and {}", folder.problem.display()) };
    let written = format!("  wrote {}{problem} in {kind}", folder.domain.display());
    console::say(
        &[vec![format!("{}: {}", path.display(), contents(task.puzzle()))], notes, vec![written]]
            .concat()
            .join("\n"),
    );
    if !arguments.solves() {
        return Ok(Status::Done);
    }
    let budget = arguments.limits.or_work(USUAL_WORK, &arguments.solving.memory).budget();
    Solution { arguments, folder, solver: Solver::new(task.puzzle()), task, level, budget }.find()
}

fn contents(puzzle: &Puzzle) -> String {
    let mut controls = Vec::from_iter(puzzle.controls.iter().map(|control| &control.name.symbol));
    controls.dedup();
    let counts = [
        (puzzle.players.len(), "player"),
        (puzzle.regions.len(), "area"),
        (puzzle.passages.len(), "passage"),
        (controls.len(), "control"),
        (puzzle.weapons.len(), "weapon"),
        (puzzle.boxes.len(), "box"),
    ];
    counts.map(|(number, noun)| count(number, noun)).join(", ")
}

impl Arguments {
    fn solves(&self) -> bool {
        self.solve || self.quick || self.traps || self.planner.is_some()
    }

    fn errand(&self, mut symbol: impl FnMut(&String) -> String) -> Option<NamedGoal> {
        match (&self.goal, &self.goal_box, self.goal_test.as_slice()) {
            (Some(area), ..) => Some(NamedGoal::Gather(symbol(area))),
            (_, Some(area), _) => Some(NamedGoal::BringBox(symbol(area))),
            (.., [button, door]) => Some(NamedGoal::Watch { button: button.clone(), door: door.clone() }),
            _ => None,
        }
    }

    fn task_of(&self, level: &Level, outlook: Optimism) -> Result<(PddlTask, Vec<Doubt>)> {
        let reading = ExtractOptions {
            players: self.solving.players(),
            outlook,
            keeps_boxes: self.goal_box.is_some(),
            ..ExtractOptions::default()
        };
        let mut model = about(&self.input, LevelPuzzle::of(level, reading))?;
        // Several areas of a level may have become one of the puzzle.
        let errand = self.errand(|name| {
            let is_it = |own: &str| {
                [own, waysmith_level::Area::short(own)].iter().any(|own| own.eq_ignore_ascii_case(name))
            };
            let area = level.areas.iter().position(|area| is_it(&area.name));
            area.map_or(name, |area| &model.region_for(level, area).symbol).clone()
        });
        if errand.is_none() && level.goal.is_none() {
            let areas = Vec::from_iter(level.areas.iter().take(3).map(|area| area.name.as_str())).join(", ");
            let help = format!("give `goal` in the map's MAP.toml, or --goal with an area such as {areas}");
            return Err(miette!(help = help, "{}: the level has no goal", self.input.display()));
        }
        model.puzzle.goal.tests.retain(|_| errand.is_none());
        let mut task = PddlTask::of(model.puzzle);
        errand.map(|errand| about(&self.input, task.pursue(&errand))).transpose()?;
        Ok((task, model.doubts))
    }
}
