//! What can keep a game's files from being found.

use std::path::PathBuf;

use miette::Diagnostic;
use thiserror::Error;

/// A part of a game that could not be searched. The rest of it still is.
#[derive(Clone, Debug, Diagnostic, Error, PartialEq, Eq)]
#[diagnostic(severity(Warning))]
pub enum GameWarning {
    #[error("{}: {cause}", file.display())]
    #[diagnostic(help("correct or restore the file; until then the folders that it lists are not searched"))]
    UnreadableList { file: PathBuf, cause: String },

    #[error("{}: it needs Steam app {app}, which is not installed", file.display())]
    #[diagnostic(help(
        "install it (steam://install/{app}), or give its game folder with another --game-dir"
    ))]
    AppNotInstalled { file: PathBuf, app: u32 },

    #[error("{}: the folder `{folder}` of its base game was not found", file.display())]
    #[diagnostic(help("install the base game, or give its game folder with another --game-dir"))]
    BaseGameMissing { file: PathBuf, folder: String },

    #[error("{}: it mounts `{folder}`, which was not found", file.display())]
    #[diagnostic(help("correct the path, or remove the line"))]
    MountMissing { file: PathBuf, folder: String },

    #[error("{}: {cause}", file.display())]
    #[diagnostic(help("verify the game's files in Steam, or copy the archive again with all its parts"))]
    UnreadableArchive { file: PathBuf, cause: String },
}
