//! Things that the user should know, but that stop nothing.

use std::path::PathBuf;

use miette::Diagnostic;
use thiserror::Error;
use waysmith_map::GameWarning;

/// A doubt about the input. A [`Loader`](crate::Loader) collects these.
#[derive(Debug, Error, Diagnostic)]
pub enum Warning {
    /// A part of the game's files could not be read, so models or materials may be missing.
    #[error(transparent)]
    #[diagnostic(transparent)]
    GameFiles(GameWarning),

    /// This game folder of the options seems to hold no content.
    #[error(
        "--game-dir {} has neither VPK archives nor a models or materials folder on its search paths",
        .0.display()
    )]
    #[diagnostic(severity(Warning))]
    EmptyGameDir(PathBuf),

    /// A level file of version 0.1 records too little to tell whether its map or its options have changed.
    #[error(
        "{}: it may be stale: version 0.1 may have made it with other options, or from another version of {}; to be sure, run waypoint-gen again",
        level.display(),
        map.display()
    )]
    #[diagnostic(severity(Advice))]
    PossiblyStale {
        /// The level file.
        level: PathBuf,
        /// The map that it was compared with.
        map: PathBuf,
    },

    /// This baseline covers none of the maps that are being checked.
    #[error("{} has none of these maps, so every finding is new", .0.display())]
    #[diagnostic(severity(Warning))]
    UnrelatedBaseline(PathBuf),
}
