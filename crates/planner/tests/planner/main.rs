//! The solver against a brute-force referee, and PDDL problems as people write them.

mod problems;
mod random;
mod referee;
mod solver;
