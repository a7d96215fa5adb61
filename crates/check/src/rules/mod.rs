//! A module for each group of rules that share their evidence.

pub mod arrival;
pub mod bounds;
pub mod content;
pub mod doors;
pub mod edits;
pub mod entity_io;
pub mod exits;
pub mod guessed_ends;
pub mod ladders;
pub mod omissions;
pub mod pits;
pub mod progress;
pub mod reach;
pub mod skips;
pub mod spawns;
pub mod teams;
pub mod teleports;
