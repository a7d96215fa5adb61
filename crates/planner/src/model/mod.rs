//! A planning task as plain data.

mod goal;
mod ids;
mod name;
mod puzzle;
mod tools;
mod variables;

pub use goal::{Fact, Formula, PuzzleGoal};
pub use ids::{EventId, RegionId, VariableId};
pub use name::Name;
pub use puzzle::{
    BoxStart, EarlierPress, Passage, PassageKind, Plate, PlayerStart, Puzzle, PuzzleControl, TimedRun,
    WeaponStart,
};
pub use tools::Tools;
pub use variables::{Condition, Effect, Event, Precondition, Variable};
