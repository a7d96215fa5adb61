//! Reading and writing PDDL.
//!
//! There are two domains. `bots-domain` is fixed, and covers mazes whose buttons flip doors. A problem in it
//! is a set of [`facts`], which are [`read`] from text or which [`encode`] a puzzle, and [`bots_domain`]
//! gives them their meaning. Any other puzzle gets an [`extended`] domain of its own. Either can be written in plain
//! [`strips`] instead. A [`task`] hides the difference.

mod bots_domain;
mod encode;
mod extended;
mod facts;
mod named_goal;
mod own_symbols;
mod read;
mod read_goal;
mod scope;
mod strips;
mod syntax;
mod task;
mod text;

pub use bots_domain::BotsProblem;
pub use facts::{ObjectType, Predicate, ProblemFacts};
pub use named_goal::{NamedGoal, NoSuchName};
pub use strips::TooManyActions;
pub use task::{PddlTask, PlanError};
