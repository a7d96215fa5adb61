//! The follower of packs, and cooperating bots in a map and without one.

#[path = "../../../puzzle/tests/puzzles/levels.rs"]
mod levels;
mod maze;
mod playing;
#[path = "../../../planner/tests/planner/random.rs"]
mod random;
#[expect(dead_code, reason = "the tests of its own crate use the rest")]
#[path = "../../../planner/tests/planner/referee.rs"]
mod referee;
#[expect(dead_code, reason = "the tests of its own crate use the rest")]
#[path = "../../../puzzle/tests/puzzles/scenes.rs"]
mod scenes;
mod trips;
