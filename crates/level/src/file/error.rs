//! The version of the format, and the errors of reading it.

use miette::Diagnostic;
use thiserror::Error;

/// The version of the format that this release writes.
pub const FORMAT: u32 = 1;

/// Why a level file cannot be used.
#[derive(Debug, Error, Diagnostic)]
pub enum LevelError {
    #[error("not a valid level file: {0}")]
    #[diagnostic(help("generate it again with waypoint-gen"))]
    Syntax(serde_json::Error),

    #[error("the level file has format {0}, and this release reads format {FORMAT}")]
    #[diagnostic(help("use a later release of Waysmith, or generate the file again with this one"))]
    Format(u32),

    #[error("{list}[{index}] {fault}")]
    #[diagnostic(help("generate the level file again with waypoint-gen"))]
    Invalid { list: &'static str, index: usize, fault: &'static str },
}
