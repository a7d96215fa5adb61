//! The solver against a referee, levels as puzzles, PDDL, and batches.

mod batches;
mod planners;
mod problems;
mod random;
mod referee;
mod scenes;
mod solver;
mod support;
