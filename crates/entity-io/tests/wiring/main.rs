//! Small circuits, read from entities and then played.

mod controls;
mod logic;
mod movers;
mod random;
mod support;
mod unknowns;
