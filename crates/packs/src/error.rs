//! The errors of reading and of making a pack.

use miette::Diagnostic;
use thiserror::Error;

use crate::target::PackTarget;

/// Why a file cannot be read as a pack.
#[derive(Debug, Error, Diagnostic)]
pub enum ReadError {
    #[error("this is not a .way, .rcw, .nav or .smnav file")]
    #[diagnostic(help("give a file that Botrix, RCBot2, NavBot or the game has saved; unpack a .bz2 first"))]
    UnknownFormat,

    #[error("this {0} file has version {1}, which is not known")]
    #[diagnostic(help("version 1 of .way and .smnav, 1 to 5 of .rcw, and 4 to 16 of .nav are read"))]
    Version(&'static str, String),

    #[error("the file is cut short or damaged: {what}, at byte {offset}, {fault}")]
    #[diagnostic(help("get another copy of it, or make a new one with pack-export"))]
    Damaged { what: String, offset: u64, fault: String },
}

/// Why no pack can be made from a level or a graph.
#[derive(Debug, Error, Diagnostic)]
pub enum PackError {
    #[error("no spawn leads to a route that the bots can follow")]
    #[diagnostic(help("they go to no far button and fetch no box; look at the level with level-view"))]
    NoRoute,

    #[error("there is no floor to make a mesh of")]
    #[diagnostic(help("give the map itself, or a graph that lies on its floor"))]
    NoFloor,

    #[error("there are {0} waypoints, and this kind of pack is limited to {1}")]
    #[diagnostic(help("clip off the parts of the map where players are not meant to go"))]
    TooLarge(usize, usize),

    #[error("{problem}")]
    #[diagnostic(help("{remedy}"))]
    WrongGame { problem: String, remedy: String },

    #[error("the meshes of Left 4 Dead 2 have data of their own, which cannot be generated")]
    #[diagnostic(help("use nav_generate in the game; if the map is for another game, say so with --game"))]
    UnwrittenLayout,
}

impl PackError {
    /// `choices` are the values of `--to` that do suit the game.
    pub(crate) fn wrong_game(target: PackTarget, game: &str, choices: &[&str]) -> Self {
        let name = target.name();
        let problem = match target {
            PackTarget::Nav(_) => format!("the map is for {game}, which would misread {name}"),
            _ => format!("the map is for {game}, in which {name} does not run"),
        };
        let other_target = match (target, choices) {
            (_, []) => String::new(),
            (PackTarget::Nav(_), _) => "leave out --layout; ".into(),
            _ => format!("use one of --to {}; ", choices.join(", ")),
        };
        Self::WrongGame {
            problem,
            remedy: other_target + "if the map is for another game, say so with --game",
        }
    }
}
