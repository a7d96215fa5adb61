//! States, search and PDDL.

pub mod external;
mod game;
mod goal;
mod model;
pub mod pddl;
pub mod reduce;
mod rules;
mod search;
mod words;

pub use game::PuzzleState;
pub use goal::{Fact, Formula, PuzzleGoal};
pub use model::{
    BoxStart, Condition, Effect, Event, EventId, Name, Passage, PassageKind, Plate, PlayerStart,
    Precondition, Puzzle, PuzzleControl, RegionId, TimedRun, Tools, Variable, VariableId, WeaponStart,
};
pub use pddl::{NamedGoal, NoSuchName, PddlTask, PlanError};
pub use rules::{Action, Step};
pub use search::{Budget, Limit, Refutation, SearchResult, Solver, WorkLimit};
pub use words::tell;
