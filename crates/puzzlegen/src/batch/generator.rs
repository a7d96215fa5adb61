//! The interface for making a batch.

use std::collections::BTreeMap;

use waysmith_planner::{Budget, Limit, PddlTask, SearchResult, Step};
use xxhash_rust::xxh3::xxh3_64;

use super::bounds::check_feasible;
use super::evaluator::{EvaluatorPool, count_presses};
use super::index::{BatchEntry, BatchIndex, INDEX_FORMAT};
use super::playtest::playtest;
use super::progress::BatchProgress;
use super::rejection::BatchError;
use super::request::{BatchRequest, BatchStrategy};
use super::search::{WiringSearch, lane_count};
use super::shard::Shard;
use super::space::WiringSpace;
use crate::wirings::{PuzzleLayout, Wiring};

/// Finds the wirings of a layout that meet a request, and describes each as a puzzle.
pub struct Batch<'a> {
    layout: &'a PuzzleLayout,
    request: &'a BatchRequest,
    evaluators: EvaluatorPool<'a>,
}

impl<'a> Batch<'a> {
    /// The budget's memory is for each search of each wiring. Its limit on states is replaced by the
    /// request's.
    pub fn new(layout: &'a PuzzleLayout, request: &'a BatchRequest, budget: Budget) -> Self {
        let budget = Budget { states: request.state_limit, ..budget };
        Self { layout, request, evaluators: EvaluatorPool::new(layout, budget) }
    }

    /// Finds a shortest plan for any wiring of the layout, whether or not it meets the request.
    pub fn solve(&self, wiring: &Wiring) -> Result<SearchResult, Limit> {
        self.evaluators.with(|evaluator| evaluator.solve(wiring))
    }

    /// The positions in the batch, from 0, of the puzzles that a shard writes.
    pub fn positions(&self, shard: Shard) -> Result<Vec<usize>, BatchError> {
        let lanes = lane_count(self.request, &WiringSpace::new(self.layout, self.request)?);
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
        match self.feasible_space() {
            Ok(space) => WiringSearch::new(self.layout, self.request, &self.evaluators, space, shard)
                .run(progress, on_round),
            Err(error) => Ok(Err(error)),
        }
    }

    fn feasible_space(&self) -> Result<WiringSpace, BatchError> {
        let space = WiringSpace::new(self.layout, self.request)?;
        check_feasible(self.layout, self.request, &self.evaluators.budget)?;
        Ok(space)
    }

    /// A hash that is equal for runs that make the same puzzles.
    fn fingerprint(&self) -> String {
        // For draws, the tries only decide when to give up.
        let tries = if self.request.strategy == BatchStrategy::Draw { 0 } else { self.request.tries };
        let request =
            serde_json::to_string(&BatchRequest { tries, ..self.request.clone() }).unwrap_or_default();
        let unwired =
            Wiring { toggles: vec![Vec::new(); self.layout.buttons.len()], open: self.layout.open.clone() };
        let task = self.layout.task(&unwired);
        format!("{:016x}", xxh3_64([task.domain(), task.problem(), request].concat().as_bytes()))
    }

    /// The index of this batch, with no puzzles yet.
    pub fn index(&self) -> BatchIndex {
        BatchIndex {
            format: INDEX_FORMAT,
            fingerprint: self.fingerprint(),
            request: self.request.clone(),
            buttons: self.layout.buttons.iter().map(|button| button.symbol.clone()).collect(),
            doors: self.layout.doors.iter().map(|door| door.symbol.clone()).collect(),
            puzzles: Vec::new(),
        }
    }

    /// Solves a wiring again, and returns its entry in the index and its PDDL task.
    pub fn entry(
        &self,
        position: usize,
        wiring: &Wiring,
        wants_trap: bool,
    ) -> Result<(BatchEntry, PddlTask), Limit> {
        let task = self.layout.task(wiring);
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
            wiring: self.layout.format_wiring(wiring),
            wires: wiring.clone(),
            steps: None,
            presses: None,
            plan: None,
            explorable: None,
            has_trap: None,
            trap: None,
            played: None,
            maps: BTreeMap::new(),
        };
        let to_pddl = |steps: &[Step]| task.plan_to_pddl(&self.layout.steps_for(&task, steps));
        self.evaluators.with(|evaluator| {
            // A puzzle that has been begun is finished, or a short time limit would allow none.
            evaluator.budget.deadline = None;
            let Some(plan) = evaluator.solve(wiring)?.plan() else {
                entry.explorable = Some(evaluator.count_explorable(wiring)?);
                return Ok(());
            };
            entry.steps = Some(plan.len());
            entry.presses = Some(count_presses(&plan));
            entry.plan = Some(to_pddl(&plan));
            let budget = evaluator.budget.clone();
            if wants_trap && let Ok(trap) = evaluator.solver_for(wiring).trap(&budget) {
                entry.has_trap = Some(trap.is_some());
                entry.trap = trap.as_deref().map(to_pddl);
            }
            Ok(())
        })?;
        entry.played = self.request.played.and_then(|played| playtest(task.puzzle(), played.games));
        Ok((entry, task))
    }
}
