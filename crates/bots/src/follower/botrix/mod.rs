//! The follower that goes by a `.way` as Botrix's bots do.
//!
//! `pack` is the file with the map's doors and buttons bound to it. `aim` turns the view, `steering` takes one link, and
//! `navigator` plans a route and recovers from getting stuck.

mod aim;
mod navigator;
mod pack;
mod steering;

pub use navigator::{DeletedLinks, can_take, travel, try_route};
pub use pack::BotrixPack;
