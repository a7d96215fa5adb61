//! Why a file could not be read or written.

use std::io;
use std::path::{Path, PathBuf};

use miette::Diagnostic;
use thiserror::Error;

/// A failure to read or write a file. Each path is spelt as the caller gave it.
#[derive(Debug, Error, Diagnostic)]
pub enum FileError {
    #[error("{}: cannot be read: {error}", path.display())]
    #[diagnostic(help("check the path and its permissions"))]
    Unreadable { path: PathBuf, error: io::Error },

    #[error("{}: more than {} MB is too large for its kind", path.display(), max_bytes >> 20)]
    #[diagnostic(help("check that this is the file that you meant"))]
    TooLarge { path: PathBuf, max_bytes: u64 },

    #[error("{}: line {line} is not UTF-8 text", path.display())]
    #[diagnostic(help("save it as UTF-8"))]
    NotUtf8 { path: PathBuf, line: usize },

    #[error("{}: this is not UTF-8 text", path.display())]
    #[diagnostic(help("save it as UTF-8"))]
    NotText { path: PathBuf },

    #[error("{}: this is an input of the command", path.display())]
    #[diagnostic(help("choose another path; not even --force replaces an input"))]
    OutputIsInput { path: PathBuf },

    /// A file is in the way of an output, and is not known to be an untouched one of Waysmith's.
    #[error("{}: {reason}", path.display())]
    #[diagnostic(help("choose another path, or replace it with --force"))]
    Refused { path: PathBuf, reason: String },

    #[error("{}: exists, but cannot be read: {error}", path.display())]
    #[diagnostic(help("check its permissions"))]
    OldOutputUnreadable { path: PathBuf, error: io::Error },

    #[error("{}: cannot be written: {error}", path.display())]
    #[diagnostic(help("check that the folder can be written to and that the disk has room"))]
    Unwritable { path: PathBuf, error: io::Error },

    #[error("{}: cannot be removed: {error}", path.display())]
    #[diagnostic(help("check its permissions"))]
    Unremovable { path: PathBuf, error: io::Error },

    #[error("-: this cannot go to standard output")]
    #[diagnostic(help("name a file or a folder"))]
    StandardOutput,
}

impl FileError {
    /// `reason` follows the path in the message, as in "exists, and is a folder".
    pub fn refused(path: &Path, reason: &str) -> Self {
        Self::Refused { path: path.into(), reason: reason.into() }
    }

    pub fn unwritable(path: &Path, error: io::Error) -> Self {
        Self::Unwritable { path: path.into(), error }
    }

    /// Fails for `-`, which means standard output, and for any path below it.
    pub fn unless_real_path(path: &Path) -> Result<(), Self> {
        if path.starts_with("-") { Err(Self::StandardOutput) } else { Ok(()) }
    }
}
