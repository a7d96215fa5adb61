//! A puzzle together with its PDDL, and plans in both forms.

use miette::Diagnostic;
use thiserror::Error;
use waysmith_files::InputError;

use super::bots_domain::{self, BotsProblem};
use super::extended::{self, ExtendedWriter};
use super::facts::ProblemFacts;
use super::named_goal::{NamedGoal, NoSuchName};
use super::strips::{StripsTask, TooManyActions};
use super::{encode, read};
use crate::model::Puzzle;
use crate::state::PuzzleState;
use crate::step::Step;

/// A puzzle, and the PDDL domain and problem that mean the same.
#[derive(Clone, Debug)]
pub struct PddlTask {
    puzzle: Puzzle,
    encoding: PddlEncoding,
}

#[derive(Clone, Debug)]
enum PddlEncoding {
    BotsDomain(Box<BotsProblem>),
    Extended { reason: String },
    Strips(Box<StripsTask>),
}

/// Why a plan does not solve a task.
#[derive(Debug, Error, Diagnostic, PartialEq)]
#[diagnostic(help("check that the planner handles conditional effects, and that it read these files"))]
pub enum PlanError {
    /// Has the number of the step, from 1, and its text.
    #[error("step {0} of the plan cannot be taken: {1}")]
    Impossible(usize, String),
    /// The plan ends before the goal. Holds its number of steps.
    #[error("the goal is not reached after the plan's {0} steps")]
    Unfinished(usize),
}

impl PddlTask {
    /// Parses a `bots-domain` problem.
    pub fn read(text: &str) -> Result<Self, InputError> {
        let (problem, puzzle) = read::read(text)?;
        Ok(Self { puzzle, encoding: PddlEncoding::BotsDomain(Box::new(problem)) })
    }

    /// Encodes a puzzle in `bots-domain` if it can, which renumbers its passages and controls, and otherwise
    /// in an extended domain.
    pub fn of(puzzle: Puzzle) -> Self {
        match encode::encode(&puzzle) {
            Ok(facts) => Self::of_facts(facts, &puzzle),
            Err(reason) => Self::extended(puzzle, reason),
        }
    }

    /// The `bots-domain` task with these facts, and with the goal of `original`, which has the same players
    /// and items.
    pub fn of_facts(facts: ProblemFacts, original: &Puzzle) -> Self {
        let (problem, puzzle) = BotsProblem::new(facts);
        let puzzle = Puzzle { goal: original.goal.clone(), weapons: original.weapons.clone(), ..puzzle };
        Self { puzzle, encoding: PddlEncoding::BotsDomain(Box::new(problem)) }
    }

    /// Encodes a puzzle in an extended domain. `reason` says what `bots-domain` cannot express.
    pub fn extended(puzzle: Puzzle, reason: String) -> Self {
        Self { puzzle, encoding: PddlEncoding::Extended { reason } }
    }

    /// The same puzzle, with the same goal, in plain typed STRIPS.
    pub fn into_strips(self) -> Result<Self, TooManyActions> {
        Ok(Self { encoding: PddlEncoding::Strips(Box::new(StripsTask::of(&self.puzzle)?)), ..self })
    }

    /// The puzzle that the steps of this task's plans refer to.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// Returns `None` for a task in another domain.
    pub fn bots_problem(&self) -> Option<&BotsProblem> {
        match &self.encoding {
            PddlEncoding::BotsDomain(problem) => Some(problem),
            PddlEncoding::Extended { .. } | PddlEncoding::Strips(_) => None,
        }
    }

    /// What `bots-domain` cannot express, if the task is in an extended domain.
    pub fn extended_domain_reason(&self) -> Option<&str> {
        match &self.encoding {
            PddlEncoding::BotsDomain(_) | PddlEncoding::Strips(_) => None,
            PddlEncoding::Extended { reason } => Some(reason),
        }
    }

    /// Replaces the goal.
    pub fn set_goal(&mut self, goal: &NamedGoal) -> Result<(), NoSuchName> {
        self.puzzle.goal = goal.resolve(&self.puzzle, self.bots_problem().map(BotsProblem::facts))?;
        Ok(())
    }

    /// The text of `domain.pddl`.
    pub fn domain(&self) -> String {
        match &self.encoding {
            PddlEncoding::BotsDomain(_) => bots_domain::DOMAIN.into(),
            PddlEncoding::Extended { reason } => ExtendedWriter { puzzle: &self.puzzle }.domain(reason),
            PddlEncoding::Strips(task) => task.domain(&self.puzzle),
        }
    }

    /// The text of `problem.pddl`.
    pub fn problem(&self) -> String {
        match &self.encoding {
            PddlEncoding::BotsDomain(problem) => problem.text(&self.puzzle),
            PddlEncoding::Extended { .. } => ExtendedWriter { puzzle: &self.puzzle }.problem(),
            PddlEncoding::Strips(task) => task.problem(&self.puzzle),
        }
    }

    /// Every ground action that stands for a step in a state.
    fn ground_actions(&self, state: &PuzzleState, step: Step) -> Vec<String> {
        match &self.encoding {
            PddlEncoding::BotsDomain(problem) => problem.ground_actions(state, step),
            PddlEncoding::Extended { .. } => vec![extended::ground_action(state, step)],
            PddlEncoding::Strips(task) => task.ground_actions(state, step),
        }
    }

    /// Writes each step of a plan as a ground action, `(name argument …)`.
    pub fn plan_to_pddl(&self, plan: &[Step]) -> Vec<String> {
        let mut state = PuzzleState::new(&self.puzzle);
        let mut actions = Vec::new();
        for &step in plan {
            actions.extend(self.ground_actions(&state, step).into_iter().next());
            state.apply(step);
        }
        actions
    }

    /// Parses and validates a plan as planners print it. A line with a step is `(action …)` or `3: ACTION …`,
    /// and other lines are ignored.
    pub fn replay(&self, text: &str) -> Result<Vec<Step>, PlanError> {
        let mut state = PuzzleState::new(&self.puzzle);
        let mut plan = Vec::new();
        for action in text.lines().filter_map(parse_plan_line) {
            let matches = |step: &Step| self.ground_actions(&state, *step).contains(&action);
            let Some(step) = state.applicable_steps().into_iter().find(matches) else {
                return Err(PlanError::Impossible(plan.len() + 1, action));
            };
            state.apply(step);
            plan.push(step);
        }
        if state.is_goal() { Ok(plan) } else { Err(PlanError::Unfinished(plan.len())) }
    }
}

/// The ground action in a line, in lower case and with single spaces.
fn parse_plan_line(line: &str) -> Option<String> {
    let line = line.split(';').next()?.trim().to_lowercase();
    let action = match line.trim_start_matches("step").split_once(':') {
        Some((number, rest)) if number.trim().parse::<f32>().is_ok() => {
            rest.trim_start().trim_start_matches('(')
        }
        _ => line.strip_prefix('(')?,
    };
    let words = Vec::from_iter(action.split(')').next()?.split_whitespace());
    // FF appends this artificial action when the goal is disjunctive.
    if words == ["reach-goal"] {
        return None;
    }
    Some(format!("({})", words.join(" ")))
}
