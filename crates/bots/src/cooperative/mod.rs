//! Players who solve a puzzle together without knowing its wiring, after the Botrix thesis (Godin, 2013).
//!
//! A [`Setting`] parts a puzzle into an `known_layout`, which every `bot` has, and the secrets, which none has. A [`Table`] runs
//! one game. Each bot has its own `mind`, and all that passes between them is `chat`. A person takes a [`Seat`].
//! `difficulty` sums up many games, beside those of the `baselines`.

mod baselines;
mod bot;
mod chat;
mod deed;
mod difficulty;
mod known_layout;
mod mind;
mod record;
mod report;
mod seat;
mod setting;
mod statistics;
mod table;

pub use chat::Phrasebook;
pub use difficulty::{GameJudge, GameSummary, Learning, LosingStep, Performance, WorkShare};
pub use record::{ChatLine, Ending, GameRecord};
pub use report::{Games, GamesReport, Solvability, UnfinishedGame, WiringReport, WiringsReport};
pub use seat::{InteractiveGame, StepRefusal};
pub use setting::{GameSetup, TooManyCauses};
pub use statistics::Estimate;
pub use table::GameLoop;

/// The steps after which a game is given up, unless the user says otherwise.
pub const STEP_LIMIT: usize = 2000;
