//! A few entities at a time: their entity I/O is read, and then run.

mod breakables;
mod buttons;
mod controls;
mod doors;
mod logic;
mod movers;
mod random;
mod support;
mod templates;
mod trains;
mod unmodelled;
