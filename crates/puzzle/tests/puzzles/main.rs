//! The solver against a referee, levels as puzzles, PDDL, batches, and bots that play them.

mod batches;
mod planners;
mod playing;
mod problems;
mod random;
mod referee;
mod scenes;
mod solver;
mod support;
mod thesis;
