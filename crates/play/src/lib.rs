//! Players who solve a puzzle together without knowing its wiring, after the Botrix thesis (Godin, 2013).
//!
//! A [`Setting`] parts a puzzle into an `atlas`, which every `bot` has, and the secrets, which none has. A [`Table`] runs
//! one game. Each bot has its own `mind`, and all that passes between them is `chat`. A person takes a [`Seat`].
//! `difficulty` sums up many games, beside those of the `baselines`.

mod atlas;
mod baselines;
mod bot;
mod chat;
mod deed;
mod difficulty;
mod mind;
mod record;
mod report;
mod seat;
mod setting;
mod statistics;
mod table;

pub use chat::Phrasebook;
pub use difficulty::{Learning, Performance, Referee, Share, Summary, Trap, played};
pub use record::{Ending, Line, Record};
pub use report::{Failure, Games, Report, Verdict, Wired, WiredGames};
pub use seat::{Refusal, Seat};
pub use setting::{Setting, TooManyCauses};
pub use statistics::Estimate;
pub use table::Table;

/// The steps after which a game is given up, unless the user says otherwise.
pub const STEP_LIMIT: usize = 2000;
