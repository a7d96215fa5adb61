//! The programs that packs are made for, and where each looks for its files.

use std::path::{Path, PathBuf};

use waysmith_level::PlayerSize;

use crate::bot_game::BotGame;
use crate::error::PackError;
use crate::formats::nav::Layout;

/// The program that is to load a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackTarget {
    /// Botrix 1.0.
    Botrix,
    /// The Botrix of 2013, with its puzzle mod.
    Botrix2013,
    Rcbot2,
    /// A game's own bots.
    Nav(Layout),
    NavBot,
}

impl PackTarget {
    /// The name that messages use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Botrix => "Botrix",
            Self::Botrix2013 => "Botrix 2013",
            Self::Rcbot2 => "RCBot2",
            Self::NavBot => "NavBot",
            Self::Nav(Layout::Plain) => "a plain .nav",
            Self::Nav(Layout::CounterStrike) => "Counter-Strike's .nav",
            Self::Nav(Layout::TeamFortress) => "Team Fortress 2's .nav",
            Self::Nav(Layout::Left4Dead) => "Left 4 Dead 2's .nav",
        }
    }

    /// Whether its packs are nav meshes, and not waypoints.
    pub const fn is_mesh(self) -> bool {
        matches!(self, Self::Nav(_) | Self::NavBot)
    }

    /// Fails if the program does not run in a game, or if the game would misread the layout. `game` is a profile's id.
    pub fn check_game(self, game: &str, player: &PlayerSize) -> Result<(), PackError> {
        if self.runs(game, player) {
            return Ok(());
        }
        let own_mesh = Self::Nav(Layout::of_game(game, player));
        let others =
            [(Self::Botrix, "botrix"), (Self::Rcbot2, "rcbot2"), (Self::NavBot, "navbot"), (own_mesh, "nav")];
        let choices = others.into_iter().filter(|(other, _)| other.runs(game, player)).map(|(_, name)| name);
        Err(PackError::wrong_game(self, game, &Vec::from_iter(choices)))
    }

    fn runs(self, game: &str, player: &PlayerSize) -> bool {
        let has_plugins = !matches!(game, "csgo" | "l4d2" | "portal" | "gmod");
        match self {
            Self::Botrix => {
                has_plugins && matches!(BotGame::of(player), BotGame::HalfLife | BotGame::TeamFortress)
            }
            Self::Botrix2013 => has_plugins && BotGame::of(player) == BotGame::HalfLife,
            Self::Rcbot2 | Self::NavBot => has_plugins,
            // The games take a plain mesh for an old one of their own.
            Self::Nav(Layout::Plain) => game != "l4d2",
            Self::Nav(layout) => layout == Layout::of_game(game, player),
        }
    }

    /// What messages call a node of its graphs.
    pub const fn noun(self) -> &'static str {
        match self {
            Self::Botrix | Self::Botrix2013 | Self::Rcbot2 => "waypoint",
            Self::Nav(_) | Self::NavBot => "area",
        }
    }

    /// The file name under which the program looks for a map's pack.
    pub fn file_name(self, map: &str) -> String {
        let name = format!("{map}.{}", self.extension());
        match self {
            Self::Botrix | Self::Botrix2013 => name.to_ascii_lowercase(),
            Self::Rcbot2 | Self::Nav(_) | Self::NavBot => name,
        }
    }

    /// The file extension, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Botrix | Self::Botrix2013 => "way",
            Self::Rcbot2 => "rcw",
            Self::Nav(_) => "nav",
            Self::NavBot => "smnav",
        }
    }

    /// The folder in which the program looks for packs, relative to a game's folder. `game` is that folder's name.
    pub fn folder(self, game: impl AsRef<Path>) -> PathBuf {
        match self {
            Self::Botrix | Self::Botrix2013 => ["addons", "botrix", "waypoints"].iter().collect(),
            Self::Rcbot2 => PathBuf::from_iter(["addons", "rcbot2", "waypoints"]).join(game),
            Self::Nav(_) => "maps".into(),
            Self::NavBot => PathBuf::from_iter(["addons", "sourcemod", "data", "navbot"]).join(game),
        }
    }
}
