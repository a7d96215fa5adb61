//! The interface for making a batch.

use waysmith_planner::{Budget, Limit, Name, PddlTask, Step, lower_bound};
use xxhash_rust::xxh3::xxh3_64;

use super::bounds::check_feasible;
use super::evaluator::{Evaluator, count_presses};
use super::index::{BatchEntry, BatchIndex, INDEX_FORMAT};
use super::measures::Measures;
use super::playtest::playtest;
use super::progress::BatchProgress;
use super::rejection::{BatchError, Rejection};
use super::request::{BatchRequest, BatchStrategy};
use super::search::{BatchSearch, Proposer, WiringProposer, lane_count};
use super::shard::Shard;
use super::source::{BatchSource, Design, WiringSolver, maze_task};
use super::space::WiringSpace;
use crate::specs::{MazeSource, SpecError};
use crate::wirings::{LayoutGraph, Wiring};

enum PreparedSource<'a> {
    Wirings(WiringSolver<'a>),
    Mazes(&'a MazeSource),
}

/// Finds the wirings or mazes that meet a request, and describes each as a puzzle.
pub struct Batch<'a> {
    source: PreparedSource<'a>,
    request: &'a BatchRequest,
    budget: Budget,
}

impl<'a> Batch<'a> {
    /// The budget's memory is for each search of each puzzle. Its limit on states is replaced by the request's.
    pub fn new(source: BatchSource<'a>, request: &'a BatchRequest, budget: Budget) -> Self {
        let budget = Budget { states: request.state_limit, ..budget };
        let source = match source {
            BatchSource::Wirings(layout) => {
                PreparedSource::Wirings(WiringSolver::new(layout, budget.clone()))
            }
            BatchSource::Mazes(mazes) => PreparedSource::Mazes(mazes),
        };
        Self { source, request, budget }
    }

    /// The positions in the batch, from 0, of the puzzles that a shard writes.
    pub fn positions(&self, shard: Shard) -> Result<Vec<usize>, BatchError> {
        let is_small = match &self.source {
            PreparedSource::Wirings(solver) => WiringSpace::new(solver.layout, self.request)?.is_small(),
            PreparedSource::Mazes(_) => false,
        };
        let lanes = lane_count(self.request, is_small);
        Ok((0..self.request.count).filter(|position| shard.writes(*position, lanes)).collect())
    }

    /// Goes on from `progress` until the shard's positions are filled. `on_round` is called whenever the
    /// progress can be saved. The outer error means that the time ran out, and that the run can be resumed.
    pub fn run(
        &self,
        shard: Shard,
        progress: &mut BatchProgress,
        on_round: impl FnMut(&BatchProgress),
    ) -> Result<Result<(), BatchError>, Limit> {
        match self.proposer() {
            Ok(proposer) => {
                BatchSearch::new(proposer, self.request, &self.budget, shard).run(progress, on_round)
            }
            Err(error) => Ok(Err(error)),
        }
    }

    /// Fails if it is plain that nothing meets the request.
    fn proposer(&self) -> Result<Proposer<'_>, BatchError> {
        match &self.source {
            PreparedSource::Wirings(solver) => {
                let (layout, space) = (solver.layout, WiringSpace::new(solver.layout, self.request)?);
                check_feasible(layout, self.request, &self.budget)?;
                Ok(Proposer::Wirings(WiringProposer {
                    layout,
                    solver,
                    space,
                    graph: LayoutGraph::new(layout),
                }))
            }
            PreparedSource::Mazes(mazes)
                if mazes.generator.players() == 1
                    && (self.request.cooperation || self.request.all_players) =>
            {
                Err(BatchError::Impossible(Rejection::Cooperation, "there is only one player".into()))
            }
            PreparedSource::Mazes(mazes) => Ok(Proposer::Mazes(mazes)),
        }
    }

    /// A hash that is equal for runs that make the same puzzles.
    fn fingerprint(&self) -> String {
        // For draws, the tries only decide when to give up.
        let tries = if self.request.strategy == BatchStrategy::Draw { 0 } else { self.request.tries };
        let request =
            serde_json::to_string(&BatchRequest { tries, ..self.request.clone() }).unwrap_or_default();
        let source = match &self.source {
            PreparedSource::Wirings(WiringSolver { layout, .. }) => {
                let task = layout.task(&Wiring {
                    toggles: vec![Vec::new(); layout.buttons.len()],
                    open: layout.open.clone(),
                });
                task.domain() + &task.problem()
            }
            PreparedSource::Mazes(mazes) => mazes.text.clone(),
        };
        format!("{:016x}", xxh3_64((source + &request).as_bytes()))
    }

    /// The index of this batch, with no puzzles yet.
    pub fn index(&self) -> BatchIndex {
        let symbols = |names: &[Name]| names.iter().map(|name| name.symbol.clone()).collect();
        let (buttons, doors) = match &self.source {
            PreparedSource::Wirings(WiringSolver { layout, .. }) => {
                (symbols(&layout.buttons), symbols(&layout.doors))
            }
            PreparedSource::Mazes(_) => Default::default(),
        };
        let (fingerprint, request) = (self.fingerprint(), self.request.clone());
        BatchIndex { format: INDEX_FORMAT, fingerprint, request, buttons, doors, puzzles: Vec::new() }
    }

    pub fn task(&self, design: &Design) -> Result<PddlTask, SpecError> {
        match (&self.source, design) {
            (PreparedSource::Wirings(solver), Design::Wiring(wiring)) => Ok(solver.layout.task(wiring)),
            _ => maze_task(design.spec().unwrap_or_default()),
        }
    }

    /// Solves a design again, and returns its entry in the index. `task` is its own.
    pub fn entry(
        &self,
        position: usize,
        design: &Design,
        task: &PddlTask,
        wants_trap: bool,
    ) -> Result<BatchEntry, Limit> {
        let digits = self.request.count.to_string().len().max(4);
        let stem = format!("puzzle-{:0digits$}", position + 1);
        let mut entry = BatchEntry {
            number: position + 1,
            problem: format!("{stem}.pddl"),
            domain: if task.bots_problem().is_some() {
                "domain.pddl".into()
            } else {
                format!("{stem}.domain.pddl")
            },
            played: self.request.played.and_then(|played| playtest(task.puzzle(), played.games)),
            spec: design.spec().map(str::to_owned),
            ..BatchEntry::default()
        };
        if let (PreparedSource::Wirings(solver), Design::Wiring(wiring)) = (&self.source, design) {
            let layout = solver.layout;
            entry.wiring = layout.format_wiring(wiring);
            entry.named_wiring = layout.format_named_wiring(wiring);
            entry.wires = wiring.clone();
            let to_pddl = |steps: &[Step]| task.plan_to_pddl(&layout.steps_for(task, steps));
            solver.with(wiring, |evaluator| self.add_solution(&mut entry, evaluator, to_pddl, wants_trap))?;
        } else {
            let evaluator = &mut Evaluator::new(task.puzzle(), self.budget.clone());
            self.add_solution(&mut entry, evaluator, |steps| task.plan_to_pddl(steps), wants_trap)?;
        }
        Ok(entry)
    }

    fn add_solution(
        &self,
        entry: &mut BatchEntry,
        evaluator: &mut Evaluator,
        to_pddl: impl Fn(&[Step]) -> Vec<String>,
        wants_trap: bool,
    ) -> Result<(), Limit> {
        // A puzzle that has been begun is finished, or a short time limit would allow none.
        evaluator.budget.deadline = None;
        let quick = self.request.quick;
        let Some(plan) = evaluator.plan(quick)? else {
            entry.explorable = Some(evaluator.count_explorable()?);
            return Ok(());
        };
        let Evaluator { solver, budget, .. } = evaluator;
        let choices = if quick { None } else { solver.choices(&plan, budget).ok() };
        entry.steps = Some(plan.len());
        entry.min_steps = quick.then(|| lower_bound(solver.puzzle()));
        entry.presses = Some(count_presses(&plan));
        entry.measures = Some(Measures::of(solver.puzzle(), &plan, choices));
        entry.plan = Some(to_pddl(&plan));
        if wants_trap && let Ok(trap) = solver.trap(budget) {
            entry.has_trap = Some(trap.is_some());
            entry.trap = trap.as_deref().map(to_pddl);
        }
        Ok(())
    }
}
