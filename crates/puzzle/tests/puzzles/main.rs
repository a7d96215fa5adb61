//! Levels as puzzles, and both PDDL domains checked by an external planner and validator.

mod extraction;
mod levels;
mod planners;
#[path = "../../../planner/tests/planner/random.rs"]
mod random;
#[expect(dead_code, reason = "the tests of its own crate use the rest")]
#[path = "../../../planner/tests/planner/referee.rs"]
mod referee;
mod scenes;
