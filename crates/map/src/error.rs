//! Why a map could not be read.

use std::path::{Path, PathBuf};

use miette::Diagnostic;
use thiserror::Error;

/// A file that could not be used, and why.
#[derive(Debug, Error, Diagnostic)]
#[error("{}: {problem}", path.display())]
#[diagnostic(forward(problem))]
pub struct MapError {
    pub path: PathBuf,
    pub problem: MapProblem,
}

/// What can be wrong with a map or with a file that belongs to it.
#[derive(Debug, Error, Diagnostic)]
pub enum MapProblem {
    #[error("cannot be read: {0}")]
    #[diagnostic(help("check the path and its permissions"))]
    Unreadable(std::io::Error),

    #[error("this is a Git LFS pointer, not the map itself")]
    #[diagnostic(help("run `git lfs pull` to fetch the map"))]
    LfsPointer,

    #[error("this is {0}, not a Source map")]
    #[diagnostic(help(
        "give a .bsp or .bsp.bz2 that was compiled for a Source game, or a .vmf that Hammer saved"
    ))]
    NotASourceMap(String),

    #[error("BSP version {0} is not supported")]
    #[diagnostic(help("versions 19 to 21 are; compile the map for a game that uses one of them"))]
    Version(u32),

    #[error("the file is cut short: it has {length} bytes, but {part} ends at byte {needed}")]
    #[diagnostic(help("copy or download it again"))]
    CutShort { part: String, needed: u64, length: usize },

    #[error("{part} is damaged: {detail}")]
    #[diagnostic(help("copy, download or compile it again"))]
    Damaged { part: String, detail: String },

    #[error("line {line} of the entity lump: expected {expected}")]
    #[diagnostic(help("look for a stray quote or brace in an entity's keys"))]
    EntityText { line: usize, expected: &'static str },

    #[error("line {line}{}: {what}", hammer_id.map(|id| format!(", Hammer id {id}")).unwrap_or_default())]
    #[diagnostic(help("{remedy}"))]
    InVmf { line: u32, hammer_id: Option<u32>, what: String, remedy: &'static str },

    #[error("{what} has a coordinate that is not a number within {limit} of 0")]
    #[diagnostic(help("move it into the map, or delete it"))]
    OutsideWorld { what: String, limit: f32 },

    #[error("{what} names `{path}`, which leads out of the game's folder")]
    #[diagnostic(help("give a path within that folder, such as models/crate.mdl"))]
    OutsideGame { what: String, path: String },

    #[error("more than {limit} {what}")]
    #[diagnostic(help("no Source game loads that many; the file is probably damaged"))]
    TooLarge { what: &'static str, limit: usize },
}

impl MapProblem {
    pub(crate) fn damaged(part: impl ToString, detail: impl ToString) -> Self {
        Self::Damaged { part: part.to_string(), detail: detail.to_string() }
    }

    pub(crate) fn check_limit(what: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count > limit { Err(Self::TooLarge { what, limit }) } else { Ok(()) }
    }

    pub(crate) fn in_file(self, path: &Path) -> MapError {
        MapError { path: path.to_owned(), problem: self }
    }
}
