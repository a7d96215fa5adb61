//! The games that the bots have rules of their own for.

use waysmith_level::{Level, PlayerSize};

/// A game as the bots tell it from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BotGame {
    /// Half-Life 2: Deathmatch, and every game that is not listed.
    HalfLife,
    TeamFortress,
    CounterStrike,
    DayOfDefeat,
}

impl BotGame {
    /// The game is recognised by its players' size and not by name, so that a user's own profile for it counts too.
    pub fn of(player: &PlayerSize) -> Self {
        if player.width >= 48.0 {
            Self::TeamFortress
        } else if player.standing_height < 72.0 {
            Self::CounterStrike
        } else if player.crouched_height == 45.0 {
            Self::DayOfDefeat
        } else {
            Self::HalfLife
        }
    }

    /// The name of the folder that the level's game is installed in.
    pub(crate) fn folder(level: &Level) -> &'static str {
        match Self::of(&level.player) {
            Self::HalfLife if level.game == "hl1source" => "hl1mp",
            Self::HalfLife => "hl2mp",
            Self::TeamFortress => "tf",
            Self::CounterStrike => "cstrike",
            Self::DayOfDefeat => "dod",
        }
    }
}
