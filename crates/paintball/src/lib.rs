//! Matches between two teams of agents, after the game PaintBol.
//!
//! A [`Field`] is a level with the collision of its map. In each turn of a match, every player's [`Agent`] gets an
//! [`Observation`] of what that player sees and hears, and answers with an [`Action`]. All attacks of a turn take effect
//! together, and then all players move. A [`Series`] plays many matches and sums them up in a [`MatchReport`].

mod agents;
mod attacks;
mod body;
mod error;
mod field;
mod game;
mod protocol;
mod record;
mod report;
mod rules;
mod senses;
mod series;
mod tally;

pub use agents::Agent;
pub use error::MatchError;
pub use field::Field;
pub use protocol::{Action, Observation, Start};
pub use record::MatchRecord;
pub use report::{HEAT_CELL, HeatCell, MatchReport, Results};
pub use rules::Rules;
pub use series::Series;
