//! The part of a level that a program's waypoint bots can use.
//!
//! Such bots roam to any waypoint over any link, so a pack must hold nothing that strands them. `links` translates
//! each link or rejects it, `selection` keeps what a bot can reach and return from, and `take_offs` adds a waypoint
//! where each jump leaves the ground.

mod graph;
mod links;
mod selection;
mod take_offs;

pub use graph::{BotAbilities, BotGraph, BotLink, BotNode};
pub use selection::select;
pub use take_offs::add_take_offs;
