//! The part of a level that a program's waypoint bots can use.
//!
//! Such bots roam to any waypoint over any link, so a pack must hold nothing that strands them. `links` translates
//! each link or rejects it, and `selection` keeps what a bot can reach and return from. `variants` lists the ways in
//! which a link can be written, and `shaping` adds the waypoints that lead a bot through each move, with `falls` for
//! those in the air.

mod falls;
mod graph;
mod links;
mod selection;
mod shaping;
mod variants;

pub use falls::Flight;
pub use graph::{BotAbilities, BotGraph, BotLink, BotNode, pack_links};
pub use selection::select;
pub use shaping::{insert_node, shape_links};
pub use variants::{Variant, is_tagged_by_edit};
