//! A level as a state space.
//!
//! A [`Puzzle`] is plain data. It is read from a `bots-domain` problem or taken from a level, and a [`Task`]
//! pairs it with the PDDL that says the same. A [`Solver`] finds plans and traps, and a [`Game`] plays them.

mod director;
mod extract;
pub mod leaves;
mod passage_kind;
mod replay;

pub use director::PlanMapper;
pub use extract::{Doubt, ExtractOptions, LevelPuzzle, NoStart, Optimism, is_proved_unsolvable};
pub use leaves::first_leaves;
pub use passage_kind::passage_kind;
pub use replay::{Replay, ReplayLink, ReplayStep};
