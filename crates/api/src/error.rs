//! The errors of this crate. Each message names the file that it is about, and each has a remedy as its help.

use std::path::PathBuf;

use miette::Diagnostic;
use thiserror::Error;
use waysmith_check::RepairError;
use waysmith_files::{FileError, InputError, LocatedError};
use waysmith_game::ProfileError;
use waysmith_level::{Edit, LevelError};
use waysmith_map::{HullsError, MapError};
use waysmith_navgen::GenerateError;
use waysmith_packs::{PackError, ReadError};

/// A result whose error is this crate's [`Error`](enum@Error).
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be opened, generated, checked or changed.
///
/// In every variant, `path` is the file or folder that the error is about, spelt as it was given.
#[derive(Debug, Error, Diagnostic)]
#[expect(missing_docs, reason = "the fields are described once, above")]
pub enum Error {
    /// A file could not be read or written.
    #[error(transparent)]
    #[diagnostic(transparent)]
    File(#[from] FileError),

    /// A map could not be read or parsed.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Map(#[from] MapError),

    /// A `MAP.toml` or a `level-check.toml` has a mistake.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Config(#[from] LocatedError),

    /// A name that the caller gave is unknown or unusable.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Name(#[from] InputError),

    /// The options name a game or a class that does not exist.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Game(#[from] ProfileError),

    /// A profile file is invalid, or a map's game lacks the class that was asked for.
    #[error("{}: {error}", path.display())]
    #[diagnostic(forward(error))]
    Profile { path: PathBuf, error: ProfileError },

    /// A level file is invalid.
    #[error("{}: {error}", path.display())]
    #[diagnostic(forward(error))]
    Level { path: PathBuf, error: LevelError },

    /// A `MAP.hulls` is invalid.
    #[error("{}: {error}", path.display())]
    #[diagnostic(forward(error))]
    Hulls { path: PathBuf, error: HullsError },

    /// A file is not a readable `.way`, `.rcw`, `.nav` or `.smnav`.
    #[error("{}: {error}", path.display())]
    #[diagnostic(forward(error))]
    Graph { path: PathBuf, error: ReadError },

    /// No level can be generated from a map.
    #[error("{}: {error}", path.display())]
    #[diagnostic(forward(error))]
    Generate { path: PathBuf, error: GenerateError },

    /// A place's name does not identify one entity of a map.
    #[error("{}: {error}", path.display())]
    #[diagnostic(forward(error))]
    Place { path: PathBuf, error: InputError },

    /// No pack can be made from this map, or converted from this graph.
    #[error("{}: {error}", path.display())]
    #[diagnostic(forward(error))]
    Export { path: PathBuf, error: PackError },

    /// A graph cannot be repaired.
    #[error("{}: {error}", path.display())]
    #[diagnostic(forward(error))]
    Repair { path: PathBuf, error: RepairError },

    /// A graph has numbers that make no sense, as `damage` describes.
    #[error("{}: the file is damaged: {damage}", path.display())]
    #[diagnostic(help("get another copy, or repair it with `level-check MAP --graph FILE --fix -o NEW`"))]
    DamagedGraph { path: PathBuf, damage: String },

    /// The map or `MAP.toml` at `changed` is not the one that a level file was generated from.
    #[error("{}: it is stale: {} has changed since it was generated", path.display(), changed.display())]
    #[diagnostic(help("run waypoint-gen again, or give the map in place of the level file"))]
    Stale { path: PathBuf, changed: PathBuf },

    /// A level file's map is unchanged, but is now loaded with another profile or other models.
    #[error("{}: it is stale: it was generated with another profile or other models", path.display())]
    #[diagnostic(help("run waypoint-gen again, or give the --game-dir and --profile that it was run with"))]
    OtherSettings { path: PathBuf },

    /// A level file is for `player`, a game and perhaps a class, and the options ask for another.
    #[error("{}: its links were proved for {player}", path.display())]
    #[diagnostic(help("give the map instead, or leave out --game, --profile and --class"))]
    OtherPlayer { path: PathBuf, player: String },

    /// A level file's map, whose file name is `map`, is needed but was not found.
    #[error("{}: its map, {map}, is missing", path.display())]
    #[diagnostic(help("name it with --map, or give the map in place of the level file"))]
    MissingMap { path: PathBuf, map: String },

    /// Two files beside a map have names that differ only in case.
    #[error("{} and {} are both for the same map", .0.display(), .1.display())]
    #[diagnostic(help("remove or rename one"))]
    AmbiguousFiles(PathBuf, PathBuf),

    /// One of the game folders in the options does not exist.
    #[error("--game-dir {}: there is no such folder", path.display())]
    #[diagnostic(help("give the folder that holds gameinfo.txt, such as `Half-Life 2 Deathmatch/hl2mp`"))]
    MissingGameDir { path: PathBuf },

    /// A part of a folder could not be listed. The text names it.
    #[error("{0}")]
    #[diagnostic(help("check the path and its permissions"))]
    UnreadableFolder(String),

    /// A folder was searched for maps in vain.
    #[error("{}: this folder holds no map", path.display())]
    #[diagnostic(help("maps end in .bsp, .bsp.bz2 or .vmf"))]
    NoMaps { path: PathBuf },

    /// A baseline does not exist.
    #[error("--baseline {}: there is no such file or folder", path.display())]
    #[diagnostic(help("check the path"))]
    MissingBaseline { path: PathBuf },

    /// A baseline is neither a map nor a JSON report, for the `reason` that the parser gives.
    #[error("{}: this is not a report of level-check: {reason}", path.display())]
    #[diagnostic(help("write one with `level-check --format json`, or give the older map"))]
    InvalidBaseline { path: PathBuf, reason: String },

    /// A change to a `MAP.toml` could not be made.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Edit(#[from] EditError),
}

/// Why an [`Editor`](crate::Editor) could not try or save a change.
#[derive(Debug, Error, Diagnostic)]
pub enum EditError {
    /// The edit is invalid on any map.
    #[error("{message}")]
    Invalid {
        /// What is wrong.
        message: String,
        /// What to do instead.
        #[help]
        remedy: String,
    },

    /// The file already has this edit, at this position counting from 1, and repeating it would change nothing.
    #[error("{0}: that is edit {1} already")]
    #[diagnostic(help("`list` shows the edits"))]
    Duplicate(Box<Edit>, usize),

    /// The edit to forget does not exist. The file has this many.
    #[error("there is no such edit: the map has {}", waysmith_files::count(*.0, "edit"))]
    #[diagnostic(help("`list` shows the edits"))]
    NoSuchEdit(usize),

    /// An area's new name is in use.
    #[error("another area is named {0}")]
    #[diagnostic(help("`area set` makes one area of two"))]
    AreaNameTaken(String),

    /// The area of this name cannot be removed, because no link joins it to another.
    #[error("{0} has no neighbour to become part of")]
    #[diagnostic(help("keep out of it instead"))]
    IsolatedArea(String),

    /// The file at this path would become too large to read.
    #[error("{}: it would be over 1 MiB", .0.display())]
    #[diagnostic(help("forget some edits"))]
    TooLarge(PathBuf),

    /// Another program has changed the `MAP.toml` of the map of this name since the editor read it.
    #[error("{0}.toml: something else has just changed it")]
    #[diagnostic(help("make the edit again"))]
    ChangedOnDisk(String),
}
