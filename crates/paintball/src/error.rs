//! Why no match can be played.

use miette::Diagnostic;
use thiserror::Error;

#[derive(Debug, Diagnostic, Error)]
pub enum MatchError {
    #[error("team {0} has no spawns of its own")]
    #[diagnostic(help("a match needs a map with spawns for each of two teams, and a --game that has teams"))]
    NoSpawns(u8),

    #[error("`{name}` is neither a built-in agent nor a program that can be started")]
    #[diagnostic(help("{remedy}"))]
    NoSuchAgent { name: String, remedy: String },
}
