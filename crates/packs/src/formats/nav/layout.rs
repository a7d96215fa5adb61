//! The variants of the format that different games use.

use waysmith_level::PlayerSize;

use crate::bot_game::BotGame;

/// Which game's custom data a mesh has. The file does not name its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// No custom data, as in the SDK.
    Plain,
    /// Counter-Strike: Source and Global Offensive.
    CounterStrike,
    /// Team Fortress 2.
    TeamFortress,
    /// Left 4 Dead 2. Such meshes are read and repaired, but not generated.
    Left4Dead,
}

impl Layout {
    /// The layout that a game loads, by the id of its profile and the size of its players.
    pub fn of_game(game: &str, player: &PlayerSize) -> Self {
        match (game, BotGame::of(player)) {
            ("l4d2", _) => Self::Left4Dead,
            ("csgo", _) | (_, BotGame::CounterStrike) => Self::CounterStrike,
            (_, BotGame::TeamFortress) => Self::TeamFortress,
            (_, BotGame::HalfLife | BotGame::DayOfDefeat) => Self::Plain,
        }
    }

    pub(super) fn subversion(self) -> u32 {
        match self {
            Self::Plain | Self::Left4Dead => 0,
            Self::CounterStrike => 1,
            Self::TeamFortress => 2,
        }
    }
}
