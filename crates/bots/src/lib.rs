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
mod embodied;
mod playtest;
mod trip;

pub use body::can_take;
pub use chart::LoadedPack;
pub use cooperative::{
    ChatLine, Embodiment, Ending, Estimate, GameJudge, GameLoop, GameRecord, GameResult, GameRunner,
    GameSetup, GameSummary, Games, GamesReport, InteractiveGame, Learning, LosingStep, Performance,
    Phrasebook, ReferenceSolution, STEP_LIMIT, Solvability, StepRefusal, TooManyCauses, UnfinishedGame,
    WiringReport, WiringsReport, WorkShare,
};
pub use embodied::{MoveFailure, PlanExecutor, Roaming, SpawnTimes, Traffic, roam};
pub use playtest::{ProblemLink, Trips, TripsReport, Unfinished, playtest};
