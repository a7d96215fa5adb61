//! Batches against a brute-force referee, and games on rewired versions of the thesis maze.

mod batches;
#[expect(dead_code, reason = "the tests of its own crate use the rest")]
#[path = "../../../puzzle/tests/puzzles/levels.rs"]
mod levels;
#[path = "../../../bots/tests/bots/maze.rs"]
mod maze;
mod mechanics;
#[expect(dead_code, reason = "the tests of its own crate use the rest")]
#[path = "../../../planner/tests/planner/referee.rs"]
mod referee;
mod thesis;
