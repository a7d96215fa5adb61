//! PDDL, in and out.
//!
//! A problem of `bots-domain` is [`facts`]. They are [`read`] from text, or made to [`fit`] a puzzle, and
//! [`classic`] says what they mean. A puzzle that does not fit gets an [`extended`] domain of its own.

mod classic;
mod errand;
mod extended;
pub mod facts;
mod fit;
mod read;
mod read_goal;
mod syntax;
mod text;

pub use classic::Classic;
pub use errand::{NamedGoal, NoSuchName};
use extended::Extended;
use miette::Diagnostic;
use thiserror::Error;
use waysmith_files::InputError;

use crate::{Puzzle, PuzzleState, Step};

/// A puzzle, and the PDDL that says the same.
#[derive(Clone, Debug)]
pub struct PddlTask {
    puzzle: Puzzle,
    /// Or what `bots-domain` cannot express.
    classic: Result<Classic, String>,
}

/// Why a plan does not solve a task.
#[derive(Debug, Error, Diagnostic, PartialEq)]
#[diagnostic(help("check that the planner handles conditional effects, and that it read these files"))]
pub enum PlanError {
    /// A step, counted from 1, and its text.
    #[error("step {0} of the plan cannot be taken: {1}")]
    Impossible(usize, String),
    /// With the number of its steps.
    #[error("the goal is not reached after the plan's {0} steps")]
    Unfinished(usize),
}

impl PddlTask {
    /// From the text of a `bots-domain` problem.
    pub fn read(text: &str) -> Result<Self, InputError> {
        read::read(text).map(|(classic, puzzle)| Self { puzzle, classic: Ok(classic) })
    }

    /// In `bots-domain`, if it fits.
    pub fn of(puzzle: Puzzle) -> Self {
        match fit::facts_of(&puzzle) {
            Ok(facts) => Self::of_facts(facts, &puzzle),
            Err(reason) => Self::extended(puzzle, reason),
        }
    }

    /// With the goal of a puzzle that has the same players and things.
    pub fn of_facts(facts: facts::Facts, model: &Puzzle) -> Self {
        let (classic, puzzle) = Classic::new(facts);
        let puzzle = Puzzle { goal: model.goal.clone(), weapons: model.weapons.clone(), ..puzzle };
        Self { puzzle, classic: Ok(classic) }
    }

    /// In a domain of its own, for this reason.
    pub fn extended(puzzle: Puzzle, reason: String) -> Self {
        Self { puzzle, classic: Err(reason) }
    }

    /// What plans are for.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    pub fn classic(&self) -> Option<&Classic> {
        self.classic.as_ref().ok()
    }

    /// Why it is not in `bots-domain`, if it is not.
    pub fn misfit(&self) -> Option<&str> {
        self.classic.as_ref().err().map(String::as_str)
    }

    /// The text of `domain.pddl`.
    pub fn domain(&self) -> String {
        self.misfit().map_or_else(|| classic::DOMAIN.into(), |reason| Extended(&self.puzzle).domain(reason))
    }

    /// The text of `problem.pddl`.
    pub fn problem(&self) -> String {
        self.classic()
            .map_or_else(|| Extended(&self.puzzle).problem(), |classic| classic.problem(&self.puzzle))
    }

    fn spellings(&self, game: &PuzzleState, step: Step) -> Vec<String> {
        self.classic()
            .map_or_else(|| vec![extended::spelling(game, step)], |classic| classic.spellings(game, step))
    }

    /// Each step as `(action …)`.
    pub fn spell(&self, plan: &[Step]) -> Vec<String> {
        let mut game = PuzzleState::new(&self.puzzle);
        let spelling = |step: &Step| {
            let spelling = self.spellings(&game, *step).into_iter().next();
            game.take(*step);
            spelling
        };
        plan.iter().filter_map(spelling).collect()
    }

    /// Plays a plan as planners print it: `(action …)` or `3: ACTION …` in each line that has a step.
    pub fn replay(&self, text: &str) -> Result<Vec<Step>, PlanError> {
        let (mut game, mut plan) = (PuzzleState::new(&self.puzzle), Vec::new());
        for written in text.lines().filter_map(step_in) {
            let step = game.steps().into_iter().find(|step| self.spellings(&game, *step).contains(&written));
            plan.push(step.ok_or_else(|| PlanError::Impossible(plan.len() + 1, written))?);
            game.take(plan[plan.len() - 1]);
        }
        if game.is_won() { Ok(plan) } else { Err(PlanError::Unfinished(plan.len())) }
    }
}

fn step_in(line: &str) -> Option<String> {
    let line = line.split(';').next()?.trim().to_lowercase();
    let numbered = line
        .trim_start_matches("step")
        .split_once(':')
        .filter(|(number, _)| number.trim().parse::<f32>().is_ok());
    let step = match numbered {
        Some((_, rest)) => rest.trim_start().trim_start_matches('('),
        None => line.strip_prefix('(')?,
    };
    let words = Vec::from_iter(step.split(')').next()?.split_whitespace());
    // FF ends with this where the goal has a choice in it.
    (words != ["reach-goal"]).then(|| format!("({})", words.join(" ")))
}
