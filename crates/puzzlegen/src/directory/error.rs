//! Why a batch cannot be written.

use std::io;
use std::path::{Path, PathBuf};

use miette::Diagnostic;
use thiserror::Error;
use waysmith_files::FileError;
use waysmith_planner::Limit;

use crate::rewirable_map::RewireError;
use crate::specs::SpecError;

pub type Result<T> = std::result::Result<T, BatchDirError>;

#[derive(Debug, Error, Diagnostic)]
pub enum BatchDirError {
    #[error(transparent)]
    #[diagnostic(transparent)]
    Spec(#[from] SpecError),

    #[error(transparent)]
    #[diagnostic(transparent)]
    File(#[from] FileError),

    #[error(transparent)]
    #[diagnostic(transparent)]
    Rewire(#[from] RewireError),

    #[error("{}: another puzzle-gen is writing to it", .0.display())]
    #[diagnostic(help(
        "wait for that to end, or choose another folder; only shards of one batch can share one"
    ))]
    Busy(PathBuf),

    #[error("puzzle {number} cannot be solved again")]
    #[diagnostic(help("raise the {}", limit.flag()))]
    Unsolved { number: usize, limit: Limit },

    #[error(transparent)]
    Json(#[from] serde_json::Error),

    #[error(transparent)]
    Csv(#[from] csv::Error),
}

pub fn unwritable(path: &Path, error: io::Error) -> BatchDirError {
    FileError::unwritable(path, error).into()
}

pub fn unreadable(path: &Path, error: io::Error) -> BatchDirError {
    FileError::Unreadable { path: path.into(), error }.into()
}
