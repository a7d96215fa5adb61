//! Small maps with one fault each, and generated mazes that are broken on purpose.

mod audits;
mod causes;
mod geometry;
mod limits;
mod mazes;
mod mutations;
mod places;
mod progression;
mod referee;
mod support;
mod traps;
mod wiring;
