//! Classical planning for button-and-door puzzles: states, search and PDDL. This crate knows no map.
//!
//! - A [`Puzzle`] is a planning task as plain data: regions joined by passages, the players, boxes and
//!   weapons in them, and finite-domain state variables that events change. [`reduce()`] simplifies one.
//! - A [`Solver`] finds shortest plans (A* with a pattern database), any plan (greedy best-first search with
//!   the FF heuristic), proofs that there is none, and traps, which are paths into dead ends. Each search has
//!   a [`Budget`].
//! - A [`PuzzleState`] plays a puzzle one [`Step`] at a time, and [`describe_plan`] puts steps into words.
//! - A [`PlanShape`] measures what makes a plan a puzzle's.
//! - A [`PddlTask`] reads and writes a puzzle as PDDL and checks other planners' plans. [`external`] runs
//!   them.
//!
//! Players are cooperative and take one step at a time, and every step costs 1.

mod describe;
pub mod external;
mod measures;
mod model;
mod pddl;
mod placement;
mod quick;
mod reduce;
mod search;
mod state;
mod step;
mod successors;

pub use describe::describe_plan;
pub use measures::PlanShape;
pub use model::{
    BoxStart, Condition, EarlierPress, Effect, Event, EventId, Fact, Formula, Name, Passage, PassageKind,
    Plate, PlayerStart, Precondition, Puzzle, PuzzleControl, PuzzleGoal, RegionId, TimedRun, Tools, Variable,
    VariableId, WeaponStart,
};
pub use pddl::{
    BotsProblem, NamedGoal, NoSuchName, ObjectType, PddlTask, PlanError, Predicate, ProblemFacts,
    TooManyActions,
};
pub use quick::lower_bound;
pub use reduce::{RegionMap, reduce, renumber_regions};
pub use search::{Budget, Choices, Limit, Refutation, SearchResult, Solver, WorkLimit};
pub use state::PuzzleState;
pub use step::{Action, Step};
