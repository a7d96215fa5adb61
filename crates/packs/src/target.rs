//! The programs that packs are made for, and where each looks for its files.

use std::path::{Path, PathBuf};

use crate::formats::nav::Layout;

/// The program that is to load a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackTarget {
    /// Botrix 1.0.
    Botrix,
    /// The Botrix of 2013, with its puzzle mod.
    Botrix2013,
    Rcbot2,
    /// A game's own bots, or NavBot.
    Nav(Layout),
}

impl PackTarget {
    /// The name that messages use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Botrix => "Botrix",
            Self::Botrix2013 => "Botrix 2013",
            Self::Rcbot2 => "RCBot2",
            Self::Nav(Layout::Plain) => "a plain .nav",
            Self::Nav(Layout::CounterStrike) => "Counter-Strike's .nav",
            Self::Nav(Layout::TeamFortress) => "Team Fortress 2's .nav",
            Self::Nav(Layout::Left4Dead) => "Left 4 Dead 2's .nav",
        }
    }

    /// What messages call a node of its graphs.
    pub const fn noun(self) -> &'static str {
        match self {
            Self::Botrix | Self::Botrix2013 | Self::Rcbot2 => "waypoint",
            Self::Nav(_) => "area",
        }
    }

    /// The file name under which the program looks for a map's pack.
    pub fn file_name(self, map: &str) -> String {
        let name = format!("{map}.{}", self.extension());
        match self {
            Self::Botrix | Self::Botrix2013 => name.to_ascii_lowercase(),
            Self::Rcbot2 | Self::Nav(_) => name,
        }
    }

    /// The file extension, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Botrix | Self::Botrix2013 => "way",
            Self::Rcbot2 => "rcw",
            Self::Nav(_) => "nav",
        }
    }

    /// The folder in which the program looks for packs, relative to a game's folder. `game` is that folder's name.
    pub fn folder(self, game: impl AsRef<Path>) -> PathBuf {
        match self {
            Self::Botrix | Self::Botrix2013 => ["addons", "botrix", "waypoints"].iter().collect(),
            Self::Rcbot2 => PathBuf::from_iter(["addons", "rcbot2", "waypoints"]).join(game),
            Self::Nav(_) => "maps".into(),
        }
    }
}
