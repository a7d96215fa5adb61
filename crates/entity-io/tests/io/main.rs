//! A few entities at a time: their entity I/O is read, and then run.

mod controls;
mod logic;
mod movers;
mod random;
mod support;
mod unmodelled;
