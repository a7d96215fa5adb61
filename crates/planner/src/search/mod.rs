//! State-space search: plans, proofs that there is none, and dead ends.
//!
//! **States.** A state is a node of the [`graph`] of placements together with the values of the variables.
//! The graph grows on demand and does not depend on those values, so all searches and all wirings of a puzzle
//! share it. [`symmetry`] reduction keeps it small. The [`state_packer`] packs a state into a few words, and
//! a [`state_registry`] interns them.
//!
//! **Heuristics.** The delete [`relaxation`] refutes most unsolvable puzzles at once, and gives the FF
//! heuristic. The admissible [`heuristic`] is a [`pattern_database`] over an [`abstraction`] of the graph,
//! computed on [`state_bitset`]s.
//!
//! **Algorithms.** [`astar`] finds shortest plans, [`greedy`] best-first search finds any plan, and
//! [`dead_ends`] uses both. [`helpful`] is for the largest puzzles. [`choices`] and [`forced_trap`] serve the making of puzzles. The [`solver`] is the
//! interface to them all.

mod abstraction;
mod astar;
mod buckets;
mod budget;
mod choices;
mod dead_ends;
mod forced_trap;
mod graph;
mod greedy;
mod helpful;
mod heuristic;
mod pattern_database;
mod relaxation;
mod solver;
mod space;
mod state_bitset;
mod state_packer;
mod state_registry;
mod symmetry;

pub use budget::{Budget, Limit, WorkLimit};
pub use choices::Choices;
pub(crate) use heuristic::distances_to_goal;
pub use solver::{Refutation, SearchResult, Solver};
