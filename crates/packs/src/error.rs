//! The errors of reading and of making a pack.

use miette::Diagnostic;
use thiserror::Error;

/// Why a file cannot be read as a pack.
#[derive(Debug, Error, Diagnostic)]
pub enum ReadError {
    #[error("this is not a .way, .rcw or .nav file")]
    #[diagnostic(help("give a file that Botrix, RCBot2 or the game has saved; unpack a .bz2 first"))]
    UnknownFormat,

    #[error("this {0} file has version {1}, which is not known")]
    #[diagnostic(help("versions 1 of .way, 1 to 5 of .rcw, and 4 to 16 of .nav are read"))]
    Version(&'static str, String),

    #[error("the file is cut short or damaged: {what}, at byte {offset}, {fault}")]
    #[diagnostic(help("get another copy of it, or make a new one with pack-export"))]
    Damaged { what: String, offset: u64, fault: String },
}

/// Why no pack can be made from a level or a graph.
#[derive(Debug, Error, Diagnostic)]
pub enum PackError {
    #[error("no spawn leads to a route that the bots can follow")]
    #[diagnostic(help(
        "they use no teleports or jump pads, and Botrix's do not swim; look at the level with level-view"
    ))]
    NoRoute,

    #[error("there is no floor to make a mesh of")]
    #[diagnostic(help("give the map itself, or a graph that lies on its floor"))]
    NoFloor,

    #[error("there are {0} waypoints, and this kind of pack is limited to {1}")]
    #[diagnostic(help("clip off the parts of the map where players are not meant to go"))]
    TooLarge(usize, usize),
}
