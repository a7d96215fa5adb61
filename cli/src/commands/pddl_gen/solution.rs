//! Solving a task, and telling the verdict.

use std::path::PathBuf;
use std::time::Duration;

use miette::Result;
use waysmith_level::Level;
use waysmith_planner::external::{PlanQuality, PlannerAnswer, run_planner};
use waysmith_planner::{Budget, PddlTask, PlanError, Refutation, SearchResult, Solver, Step, tell};
use waysmith_puzzle::{Optimism, is_proved_unsolvable};

use super::Arguments;
use super::task_dir::{PLAN, TRAP, TaskDir};
use crate::console::{self, Status};
use crate::puzzles;
use crate::summary::count;

const MOST_AREAS_SHOWN: usize = 8;
/// Its work cannot be counted.
const TIME_OF_ANOTHER_PLANNER: Duration = Duration::from_secs(60);

pub struct Solution<'a> {
    pub arguments: &'a Arguments,
    pub folder: TaskDir<'a>,
    pub task: PddlTask,
    pub level: Option<Level>,
    pub solver: Solver,
    pub budget: Budget,
}

fn conclude(status: Status, text: &str) -> Result<Status> {
    console::say(&format!("  {text}"));
    Ok(status)
}

impl Solution<'_> {
    pub fn find(mut self) -> Result<Status> {
        let Arguments { quick, limits, .. } = self.arguments;
        let (plan, kind) = if let Some(planner) = &self.arguments.planner {
            let time = limits.time_limit.unwrap_or(TIME_OF_ANOTHER_PLANNER);
            let quality = if *quick { PlanQuality::Satisficing } else { PlanQuality::Optimal };
            match run_planner(planner, [&self.folder.domain, &self.folder.problem], quality, time)? {
                PlannerAnswer::Plan(text) => match self.task.replay(&text) {
                    Err(PlanError::Unfinished(0)) => {
                        return conclude(Status::Undecided, "unknown: the planner gave no plan");
                    }
                    plan => (plan?, "the planner's plan replays to the goal, and"),
                },
                PlannerAnswer::Unsolvable => {
                    return self.without_plan("the planner has proved that there is no plan".into());
                }
                PlannerAnswer::Undecided(what) => {
                    return conclude(Status::Undecided, &format!("unknown: the planner {what}"));
                }
            }
        } else {
            match if *quick { self.solver.quick(&self.budget) } else { self.solver.shortest(&self.budget) } {
                Ok(SearchResult::Solvable(plan)) => (
                    plan,
                    if *quick { "this plan, which may not be the shortest," } else { "the shortest plan" },
                ),
                Ok(SearchResult::Unsolvable(proof)) => return self.without_plan(self.reason(proof)),
                Err(limit) => {
                    let other = if *quick { "" } else { ", or settle for any plan with --quick" };
                    return conclude(
                        Status::Undecided,
                        &format!("unknown at the {}; raise it{other}", limit.flag()),
                    );
                }
            }
        };
        let path = self.report(&plan, PLAN)?;
        console::say(&format!(
            "  solvable: {kind} has {}; wrote {}",
            count(plan.len(), "step"),
            path.display()
        ));
        if self.arguments.traps { self.find_trap() } else { Ok(Status::Done) }
    }

    fn report(&mut self, steps: &[Step], file: &str) -> Result<PathBuf> {
        let path = self.folder.write_answer(file, &puzzles::plan_text(&self.task.spell(steps)))?;
        let sentences = tell(self.task.puzzle(), steps).into_iter().zip(1..);
        console::answer(&Vec::from_iter(
            sentences.map(|(sentence, number)| format!("{number:>3}. {sentence}")),
        ))?;
        Ok(path)
    }

    fn find_trap(&mut self) -> Result<Status> {
        match self.solver.trap(&self.budget) {
            Ok(None) => conclude(Status::Done, "no trap: whatever players do, they can still finish"),
            Ok(Some(steps)) => {
                console::answer(&["\nThe goal is lost for good after the last of these steps:".into()])?;
                let path = self.report(&steps, TRAP)?;
                conclude(
                    Status::Done,
                    &format!(
                        "trap: the shortest way into one has {}; wrote {}",
                        count(steps.len(), "step"),
                        path.display()
                    ),
                )
            }
            Err(limit) => conclude(
                Status::Undecided,
                &format!("whether there is a trap is unknown at the {}", limit.flag()),
            ),
        }
    }

    fn reason(&self, proof: Refutation) -> String {
        let (puzzle, reach) = (self.task.puzzle(), self.solver.may_reach());
        let barred = puzzle
            .players
            .iter()
            .zip(&reach)
            .min_by_key(|(_, own)| own.iter().filter(|is_reached| **is_reached).count());
        let barred = barred.map(|(player, own)| {
            let areas = puzzle.regions.iter().zip(own).filter(|(_, is_reached)| !**is_reached);
            (&player.name, Vec::from_iter(areas.map(|(area, _)| area.symbol.as_str())))
        });
        match (proof, barred) {
            (Refutation::Exhausted, _) => "every state that might lead to the goal was tried".into(),
            (Refutation::Relaxed, Some((player, areas))) if !areas.is_empty() => {
                let more = if areas.len() > MOST_AREAS_SHOWN { " and more" } else { "" };
                format!(
                    "even if no step undid anything, {player} would not get to {}{more}",
                    areas[..areas.len().min(MOST_AREAS_SHOWN)].join(", ")
                )
            }
            (Refutation::Relaxed, _) => "the goal is out of reach even if no step undoes anything".into(),
        }
    }

    /// A level is unsolvable only if nothing that is left out of its puzzle could help.
    fn without_plan(&self, reason: String) -> Result<Status> {
        let hopeful =
            self.level.as_ref().map(|level| self.arguments.task_of(level, Optimism::Hopeful)).transpose()?;
        let still_open = hopeful
            .filter(|(task, doubts)| is_proved_unsolvable(task.puzzle(), doubts, &self.budget) != Ok(true));
        let doubt = still_open.map(|(_, doubts)| {
            if doubts.is_empty() {
                "a very fast player may be in time for what closes again"
            } else {
                "what is not modelled may help"
            }
        });
        match doubt {
            Some(doubt) => conclude(Status::Undecided, &format!("unknown: {reason}, but {doubt}")),
            None => conclude(Status::No, &format!("unsolvable: {reason}")),
        }
    }
}
