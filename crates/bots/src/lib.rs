//! The reference follower: a bot that goes by a `.way` file as Botrix's do, moved by the movement tick.
//!
//! A [`Chart`] is the file as Botrix holds it once the map has started. `body` takes one link, `trip` plans a route and
//! copes with getting stuck, and [`playtest()`] runs many trips and sums them up.

mod body;
mod chart;
mod playtest;
mod trip;

pub use body::can_take;
pub use chart::Chart;
pub use playtest::{Failures, Playtest, Snag, Trips, playtest};
