//! Why a map gives no level.

use glam::Vec3;
use miette::Diagnostic;
use thiserror::Error;
use waysmith_files::InputError;
use waysmith_level::coordinates;
use waysmith_sim::WorldError;

#[derive(Debug, Error, Diagnostic)]
pub enum GenerateError {
    #[error("the map has no spawn point for {game}")]
    #[diagnostic(help("add one of {classes}, or name another game with --game"))]
    NoSpawn { game: String, classes: String },

    #[error("no player can stand at any spawn point; the first is at {}", coordinates(*.0))]
    #[diagnostic(help("move the spawn points out of walls and hazards, to above a floor"))]
    NoUsableSpawn(Vec3),

    #[error("the reachable floor is larger than {0} square units")]
    #[diagnostic(help("that is twice the engine's whole grid; look for a leak or a damaged brush"))]
    TooMuchFloor(usize),

    #[error(transparent)]
    #[diagnostic(transparent)]
    World(#[from] WorldError),

    /// A mistake in `MAP.toml`.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Config(#[from] InputError),
}
