//! Small maps with one fault each, and generated mazes that are broken on purpose.

mod audits;
mod causes;
mod dead_ends;
mod devices;
mod doubts;
mod ends;
mod entity_io;
mod geometry;
mod mazes;
mod modifiers;
mod mutations;
mod objects;
mod places;
mod players;
mod playthrough;
mod progression;
mod proofs;
mod random_rows;
mod referee;
mod support;
mod survival;
mod timing;
mod traps;
mod witness;
