//! Simulated bots, which test packs and puzzles by playing them.
//!
//! There are three kinds, and each answers another question.
//!
//! - **Does a pack work for the bots that will use it?** A `follower` goes by a [`LoadedPack`] with the habits of
//!   that pack's bots. [`playtest()`] sends it on many [`Trips`], and [`tried_pack`] has it mend a pack.
//! - **Does a puzzle agree with its map?** `embodied` players go by the level's own links. A [`PlanExecutor`] has them
//!   carry out a plan, and [`roam`] times their ways to weapons and objectives.
//! - **How hard is a puzzle for players who do not know its wiring?** `cooperative` bots work it out by experiment,
//!   and coordinate only by chat. A [`GameRunner`] plays their games.
//!
//! The same seed gives the same result, with any number of threads.

mod cooperative;
mod embodied;
mod follower;

pub use cooperative::{
    ChatLine, Embodiment, Ending, Estimate, GameJudge, GameLoop, GameRecord, GameResult, GameRunner,
    GameSetup, GameSummary, Games, GamesReport, InteractiveGame, Learning, LosingStep, Performance,
    Phrasebook, ReferenceSolution, STEP_LIMIT, Solvability, StepRefusal, TooManyCauses, UnfinishedGame,
    WiringReport, WiringsReport, WorkShare,
};
pub use embodied::{FailureCause, MoveFailure, PlanExecutor, Roaming, SpawnTimes, TakenLink, Traffic, roam};
pub use follower::{
    LoadedPack, MapTrips, MissedObjective, ProblemLink, Reach, RotationReport, Trips, TripsReport,
    Unfinished, can_take, playtest, tried_pack,
};
