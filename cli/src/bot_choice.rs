//! The value of `--to`: which program's bots a pack is for.

use clap::ValueEnum;
use waysmith_level::PlayerSize;
use waysmith_packs::PackTarget;
use waysmith_packs::nav::Layout;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum BotChoice {
    /// Botrix 1.0, for Half-Life 2: Deathmatch and Team Fortress 2
    Botrix,
    /// The Botrix of 2013, with its puzzle mod
    #[value(name = "botrix-2013")]
    Botrix2013,
    /// RCBot2
    Rcbot2,
    /// The games' own bots
    Nav,
    /// NavBot
    Navbot,
}

impl BotChoice {
    /// `game` is the id of a profile.
    pub fn target(self, game: &str, player: &PlayerSize) -> PackTarget {
        match self {
            Self::Botrix => PackTarget::Botrix,
            Self::Botrix2013 => PackTarget::Botrix2013,
            Self::Rcbot2 => PackTarget::Rcbot2,
            Self::Nav => PackTarget::Nav(Layout::of_game(game, player)),
            Self::Navbot => PackTarget::NavBot,
        }
    }
}
