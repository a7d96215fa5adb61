//! Bots with bodies, which the movement tick moves.
//!
//! The reference follower goes by a `.way` file as Botrix's bots do. A [`Chart`] is the file as Botrix holds it once the map
//! has started. `body` takes one link, `trip` plans a route and copes with getting stuck, and [`playtest()`] runs many trips
//! and sums them up.
//!
//! A `walker` goes by the level itself. A [`Troupe`] of them takes a puzzle's steps, and others [`roam`].

mod body;
mod chart;
mod playtest;
mod roaming;
mod trip;
mod troupe;
mod walker;

pub use body::can_take;
pub use chart::Chart;
pub use playtest::{Playtest, Snag, Trips, Unfinished, playtest};
pub use roaming::{Roaming, Spawn, Traffic, roam};
pub use troupe::Troupe;
pub use walker::Mishap;
