//! The variants of the format that different games use.

/// Which game's custom data a mesh has. The file does not name its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// No custom data, as in the SDK and in the meshes that NavBot imports.
    Plain,
    /// Counter-Strike: Source and Global Offensive.
    CounterStrike,
    /// Team Fortress 2.
    TeamFortress,
    /// Left 4 Dead 2. Such meshes are read and repaired, but not generated.
    Left4Dead,
}

impl Layout {
    /// The layout that a game loads, by the id of its profile.
    pub fn of_game(game: &str) -> Self {
        match game {
            "css" | "csgo" => Self::CounterStrike,
            "tf2" => Self::TeamFortress,
            _ => Self::Plain,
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
