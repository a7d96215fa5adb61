//! What the puzzles of a batch are made from, and what tells one from another.

use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use waysmith_mapgen::{MazeDraw, Spec};
use waysmith_planner::{Budget, Limit, PddlTask, SearchResult};
use waysmith_puzzle::ExtractOptions;

use super::evaluator::{Candidate, Evaluation, Evaluator};
use super::rejection::Rejection;
use super::request::BatchRequest;
use super::solution::Solution;
use crate::specs::{MazeSource, SpecError, SpecMap};
use crate::wirings::{PuzzleLayout, Wiring};

#[derive(Clone, Copy)]
pub enum BatchSource<'a> {
    Wirings(&'a PuzzleLayout),
    Mazes(&'a MazeSource),
}

/// One puzzle of a source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Design {
    Wiring(Wiring),
    /// The text of its spec, which is empty if no maze was found. `draw` serves only to vary it.
    Maze {
        spec: String,
        draw: MazeDraw,
    },
}

impl Design {
    pub fn wiring(&self) -> Option<&Wiring> {
        if let Self::Wiring(wiring) = self { Some(wiring) } else { None }
    }

    pub fn spec(&self) -> Option<&str> {
        if let Self::Maze { spec, .. } = self { Some(spec) } else { None }
    }
}

pub fn maze_task(spec: &str) -> Result<PddlTask, SpecError> {
    SpecMap::build(&Spec::from_toml(spec)?)?.task("maze", ExtractOptions::default())
}

pub fn evaluate_maze(text: &str, request: &BatchRequest, budget: &Budget) -> Result<Evaluation, Limit> {
    budget.check_time_and_work()?;
    let (Ok(spec), Ok(task)) = (Spec::from_toml(text), maze_task(text)) else {
        return Ok(Evaluation::hopeless(Rejection::NoMaze));
    };
    let of_kind = |kind: &'static str, count: usize| (0..count).map(move |number| format!("{kind}{number}"));
    let buttons =
        Vec::from_iter(of_kind("button", spec.buttons.len()).chain(of_kind("key", spec.keys.len())));
    let candidate = Candidate {
        buttons: buttons.iter().map(String::as_str).collect(),
        playable: &|| task.puzzle().clone(),
        solution: Solution::in_maze,
    };
    Evaluator::new(task.puzzle(), budget.clone()).evaluate(request, &candidate)
}

/// Solves wirings of one layout. It lends evaluators to threads, so that their solvers' caches are reused.
pub struct WiringSolver<'a> {
    pub(super) layout: &'a PuzzleLayout,
    budget: Budget,
    idle: Mutex<Vec<Evaluator>>,
}

impl<'a> WiringSolver<'a> {
    /// The budget's memory and states are for each search of each wiring.
    pub fn new(layout: &'a PuzzleLayout, budget: Budget) -> Self {
        Self { layout, budget, idle: Mutex::default() }
    }

    pub(super) fn with<T>(&self, wiring: &Wiring, work: impl FnOnce(&mut Evaluator) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut evaluator =
            spare.unwrap_or_else(|| Evaluator::new(self.layout.puzzle(), self.budget.clone()));
        self.layout.wire(&mut evaluator.solver, wiring);
        let result = work(&mut evaluator);
        idle().push(evaluator);
        result
    }

    /// Finds a shortest plan.
    pub fn solve(&self, wiring: &Wiring) -> Result<SearchResult, Limit> {
        self.with(wiring, |evaluator| evaluator.solver.shortest_plan(&evaluator.budget))
    }

    pub(super) fn evaluate(&self, wiring: &Wiring, request: &BatchRequest) -> Result<Evaluation, Limit> {
        if wiring.idle_open_doors().next().is_some() {
            return Ok(Evaluation::hopeless(Rejection::OpenDoors));
        }
        let candidate = Candidate {
            buttons: self.layout.buttons.iter().map(|button| button.symbol.as_str()).collect(),
            playable: &|| self.layout.task(wiring).puzzle().clone(),
            solution: Solution::in_layout,
        };
        self.with(wiring, |evaluator| evaluator.evaluate(request, &candidate))
    }
}
