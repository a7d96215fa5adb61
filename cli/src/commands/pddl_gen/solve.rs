//! Solving a task with the built-in planner or another one, and reporting the verdict.

use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;
use miette::Result;
use waysmith_files::count;
use waysmith_level::Level;
use waysmith_planner::external::{PlanQuality, PlannerAnswer, run_planner};
use waysmith_planner::{Budget, PddlTask, PlanError, Refutation, SearchResult, Solver, Step, describe_plan};
use waysmith_puzzle::{Optimism, is_proved_unsolvable};

use super::args::PddlGenArgs;
use super::extract::task_of;
use super::task_dir::{PLAN, TRAP, TaskDir};
use crate::console::{self, Status};

const MAX_AREAS_SHOWN: usize = 8;
/// Another planner's work cannot be counted, so it always has a time limit.
const DEFAULT_EXTERNAL_TIME: Duration = Duration::from_secs(60);

pub struct SolveRun<'a> {
    pub args: &'a PddlGenArgs,
    pub dir: TaskDir<'a>,
    pub task: PddlTask,
    /// The level that the task was extracted from, unless the input is a problem.
    pub level: Option<Level>,
    pub solver: Solver,
    pub budget: Budget,
}

fn conclude(status: Status, verdict: &str) -> Result<Status> {
    console::say(&format!("  {verdict}"));
    Ok(status)
}

impl SolveRun<'_> {
    pub fn run(mut self) -> Result<Status> {
        match &self.args.planner {
            Some(planner) => self.run_external(planner),
            None => self.run_built_in(),
        }
    }

    fn run_built_in(&mut self) -> Result<Status> {
        let (result, plan_name, alternative) = if self.args.quick {
            (self.solver.quick_plan(&self.budget), "this plan, which may not be the shortest,", "")
        } else {
            (
                self.solver.shortest_plan(&self.budget),
                "the shortest plan",
                ", or settle for any plan with --quick",
            )
        };
        match result {
            Ok(SearchResult::Solvable(plan)) => self.with_plan(&plan, plan_name),
            Ok(SearchResult::Unsolvable(refutation)) => self.without_plan(&self.explain(refutation)),
            Err(limit) => conclude(
                Status::Undecided,
                &format!("unknown at the {}; raise it{alternative}", limit.flag()),
            ),
        }
    }

    fn run_external(&mut self, planner: &str) -> Result<Status> {
        let time = self.args.limits.time_limit.unwrap_or(DEFAULT_EXTERNAL_TIME);
        let quality = match (self.args.quick, self.args.strips) {
            (true, _) => PlanQuality::Satisficing,
            (false, true) => PlanQuality::OptimalStrips,
            (false, false) => PlanQuality::Optimal,
        };
        match run_planner(planner, [&self.dir.domain, &self.dir.problem], quality, time)? {
            PlannerAnswer::Plan(text) => match self.task.replay(&text) {
                Err(PlanError::Unfinished(0)) => {
                    conclude(Status::Undecided, "unknown: the planner gave no plan")
                }
                plan => self.with_plan(&plan?, "the planner's plan replays to the goal, and"),
            },
            PlannerAnswer::Unsolvable => self.without_plan("the planner has proved that there is no plan"),
            PlannerAnswer::Undecided(what) => {
                conclude(Status::Undecided, &format!("unknown: the planner {what}"))
            }
        }
    }

    fn with_plan(&mut self, plan: &[Step], plan_name: &str) -> Result<Status> {
        let path = self.write_steps(plan, PLAN)?;
        let steps = count(plan.len(), "step");
        console::say(&format!("  solvable: {plan_name} has {steps}; wrote {}", path.display()));
        if self.args.traps { self.find_trap() } else { Ok(Status::Done) }
    }

    /// Writes steps to a file as PDDL, and prints them in plain words.
    fn write_steps(&mut self, steps: &[Step], file: &str) -> Result<PathBuf> {
        let text = String::from_iter(self.task.plan_to_pddl(steps).into_iter().map(|step| step + "\n"));
        let path = self.dir.write_answer(file, &text)?;
        let sentences = describe_plan(self.task.puzzle(), steps).into_iter().zip(1..);
        console::answer(
            &sentences.map(|(sentence, number)| format!("{number:>3}. {sentence}")).collect_vec(),
        )?;
        Ok(path)
    }

    fn find_trap(&mut self) -> Result<Status> {
        match self.solver.trap(&self.budget) {
            Ok(None) => conclude(Status::Done, "no trap: whatever players do, they can still finish"),
            Ok(Some(steps)) => {
                console::answer(&["\nThe goal is lost for good after the last of these steps:".into()])?;
                let path = self.write_steps(&steps, TRAP)?;
                let steps = count(steps.len(), "step");
                conclude(
                    Status::Done,
                    &format!("trap: the shortest way into one has {steps}; wrote {}", path.display()),
                )
            }
            Err(limit) => conclude(
                Status::Undecided,
                &format!("whether there is a trap is unknown at the {}", limit.flag()),
            ),
        }
    }

    fn explain(&self, refutation: Refutation) -> String {
        match refutation {
            Refutation::Exhausted => "every state that might lead to the goal was tried".into(),
            Refutation::Relaxed => self
                .unreachable_areas()
                .unwrap_or_else(|| "the goal is out of reach even if no step undoes anything".into()),
        }
    }

    /// Names the areas that the most confined player cannot get to even in the delete relaxation, if there are any.
    fn unreachable_areas(&self) -> Option<String> {
        let (puzzle, reach) = (self.task.puzzle(), self.solver.relaxed_reachability());
        let reached_count = |regions: &[bool]| regions.iter().filter(|is_reached| **is_reached).count();
        let (player, reached) =
            puzzle.players.iter().zip(&reach).min_by_key(|(_, regions)| reached_count(regions))?;
        let unreached = puzzle.regions.iter().zip(reached).filter(|(_, is_reached)| !**is_reached);
        let areas = unreached.map(|(region, _)| &region.symbol).collect_vec();
        if areas.is_empty() {
            return None;
        }
        let shown = areas.iter().take(MAX_AREAS_SHOWN).join(", ");
        let more = if areas.len() > MAX_AREAS_SHOWN { " and more" } else { "" };
        Some(format!("even if no step undid anything, {} would not get to {shown}{more}", player.name))
    }

    /// A level is unsolvable only if its optimistic task, in which everything unmodelled helps, has no plan either.
    fn without_plan(&self, reason: &str) -> Result<Status> {
        if let Some(level) = &self.level {
            let (optimistic, doubts) = task_of(self.args, level, Optimism::Optimistic)?;
            if is_proved_unsolvable(optimistic.puzzle(), &doubts, &self.budget) != Ok(true) {
                let doubt = if doubts.is_empty() {
                    "a very fast player may be in time for what closes again"
                } else {
                    "what is not modelled may help"
                };
                return conclude(Status::Undecided, &format!("unknown: {reason}, but {doubt}"));
            }
        }
        conclude(Status::No, &format!("unsolvable: {reason}"))
    }
}
