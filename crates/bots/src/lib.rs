//! Bots with bodies, which the movement tick moves.
//!
//! The reference follower goes by a `.way` file as Botrix's bots do. A [`Chart`] is the file as Botrix holds it once the map
//! has started. `body` takes one link, `trip` plans a route and copes with getting stuck, and [`playtest()`] runs many trips
//! and sums them up.
//!
//! A `walker` goes by the level itself. A [`Troupe`] of them takes a puzzle's steps, and others [`roam`].

mod body;
mod chart;
mod cooperative;
mod game_runner;
mod plan_executor;
mod playtest;
mod roaming;
mod trip;
mod walker;

pub use body::can_take;
pub use chart::LoadedPack;
pub use cooperative::{
    ChatLine, Ending, Estimate, GameJudge, GameLoop, GameRecord, GameSetup, GameSummary, Games, GamesReport,
    InteractiveGame, Learning, LosingStep, Performance, Phrasebook, STEP_LIMIT, Solvability, StepRefusal,
    TooManyCauses, UnfinishedGame, WiringReport, WiringsReport, WorkShare,
};
pub use game_runner::{Embodiment, GameResult, GameRunner, ReferenceSolution};
pub use plan_executor::PlanExecutor;
pub use playtest::{ProblemLink, Trips, TripsReport, Unfinished, playtest};
pub use roaming::{Roaming, SpawnTimes, Traffic, roam};
pub use walker::MoveFailure;
