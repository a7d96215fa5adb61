//! Bots that solve a puzzle together without knowing which button works which door, after the Botrix thesis
//! (Godin, 2013).
//!
//! A [`GameSetup`] splits a puzzle into the `known_layout`, which every bot is given, and the wiring, which
//! none is. A [`GameLoop`] runs one game. Each `bot` does its own `reasoning`, and nothing passes between
//! bots but lines of `chat`, so a person can take the place of one in an [`InteractiveGame`]. A
//! [`GameRunner`] plays many games, in the map if asked. `difficulty` sums them up, for the bots and for the
//! `baselines` that they are compared with.

mod action;
mod baselines;
mod bot;
mod chat;
mod difficulty;
mod game_loop;
mod interactive;
mod known_layout;
mod reasoning;
mod record;
mod report;
mod runner;
mod setup;
mod statistics;

pub use chat::Phrasebook;
pub use difficulty::{GameJudge, GameSummary, Learning, LosingStep, Performance, WorkShare};
pub use game_loop::{GameLoop, STEP_LIMIT};
pub use interactive::{InteractiveGame, StepRefusal};
pub use record::{ChatLine, Ending, GameRecord, GameResult};
pub use report::{Games, GamesReport, Solvability, UnfinishedGame, WiringReport, WiringsReport};
pub use runner::{Embodiment, GameRunner, ReferenceSolution};
pub use setup::{GameSetup, TooManyCauses};
pub use statistics::Estimate;
