//! The command line of `pddl-gen`.

use std::path::PathBuf;

use clap::Parser;
use waysmith_planner::{Budget, NamedGoal};

use crate::options::{EffortLimits, MapOptions};
use crate::puzzles::PuzzleOptions;

const DEFAULT_WORK_LIMIT: f64 = 60.0;

/// Writes a level as PDDL, and solves it
#[derive(Parser, Clone)]
#[command(name = "pddl-gen", version)]
pub struct PddlGenArgs {
    /// A map (.bsp, .bsp.bz2, .vmf), a level file, a spec (.toml), a PDDL problem of bots-domain, or a folder of those
    pub input: PathBuf,

    /// The folder for domain.pddl, problem.pddl, plan.txt and trap.txt; for a folder of inputs, each gets one in it
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,

    /// Write plain typed STRIPS, for planners that take no more; plans are as long as without it
    #[arg(long)]
    pub strips: bool,

    /// Find a shortest plan, write it to plan.txt, and print it in plain words
    #[arg(long)]
    pub solve: bool,

    /// Solve, and settle for any plan; for levels that are too large for the shortest
    #[arg(long)]
    pub quick: bool,

    /// Solve, and also find the shortest sequence of steps after which the goal cannot be reached
    #[arg(long)]
    pub traps: bool,

    /// Solve with another planner, and replay its plan: `fast-downward`, or a command with {domain},
    /// {problem} and {plan}
    #[arg(long, value_name = "COMMAND")]
    pub planner: Option<String>,

    /// In place of the level's goal: every player is in this area
    #[arg(long, value_name = "AREA", group = "other_goal")]
    pub goal: Option<String>,

    /// In place of the level's goal: some box lies in this area
    #[arg(long, value_name = "AREA", group = "other_goal")]
    pub goal_box: Option<String>,

    /// In place of the level's goal: someone is at this button, and someone at either side of this door
    #[arg(long, value_names = ["BUTTON", "DOOR"], num_args = 2, group = "other_goal", action = clap::ArgAction::Set)]
    pub goal_test: Vec<String>,

    #[command(flatten)]
    pub limits: EffortLimits,

    #[command(flatten)]
    pub puzzle_options: PuzzleOptions,

    /// Replace files that someone has written or edited
    #[arg(long)]
    pub force: bool,

    #[command(flatten)]
    pub map_options: MapOptions,
}

impl PddlGenArgs {
    pub fn solves(&self) -> bool {
        self.solve || self.quick || self.traps || self.planner.is_some()
    }

    /// Its time counts from now.
    pub fn budget(&self) -> Budget {
        self.limits.budget_or(DEFAULT_WORK_LIMIT, &self.puzzle_options.memory).budget()
    }

    /// The goal that takes the place of the input's, if one is given. `symbol_of` translates an area's name to PDDL.
    pub fn other_goal(&self, mut symbol_of: impl FnMut(&str) -> String) -> Option<NamedGoal> {
        match (&self.goal, &self.goal_box, self.goal_test.as_slice()) {
            (Some(area), ..) => Some(NamedGoal::Gather(symbol_of(area))),
            (_, Some(area), _) => Some(NamedGoal::BringBox(symbol_of(area))),
            (.., [button, door]) => Some(NamedGoal::Watch { button: button.clone(), door: door.clone() }),
            _ => None,
        }
    }
}
