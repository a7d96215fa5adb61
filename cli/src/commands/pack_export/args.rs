//! The command line of `pack-export`.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use waysmith_packs::PackTarget;
use waysmith_packs::nav::Layout;

use crate::options::MapOptions;

/// Writes the waypoint file or nav mesh that a bot loads, called a pack
#[derive(Parser)]
#[command(name = "pack-export", version)]
pub struct PackExportArgs {
    /// Maps (.bsp, .bsp.bz2 or .vmf), level files (.json), or folders of either
    #[arg(value_name = "INPUT", required = true)]
    pub inputs: Vec<PathBuf>,

    /// The bot that will load the pack
    #[arg(long, value_name = "BOT", ignore_case = true)]
    pub to: BotChoice,

    /// Which game's extra data a nav mesh has [default: that of the map's game, or with --graph that of the mesh]
    #[arg(long, value_name = "GAME", ignore_case = true)]
    pub layout: Option<LayoutChoice>,

    /// Convert this .way, .rcw or .nav, in place of generating the map's own
    #[arg(long, value_name = "FILE")]
    pub graph: Option<PathBuf>,

    /// The pack; for folders or several inputs, a folder [default: the name that the bot looks for, in the current folder]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,

    /// Put the pack where the bot looks for it in this game's folder, such as hl2mp or tf
    #[arg(long, value_name = "GAME_DIR", conflicts_with = "output")]
    pub install: Option<PathBuf>,

    /// Replace a pack that was made or edited by hand, and skip no input; with --install, keep a backup
    #[arg(long)]
    pub force: bool,

    #[command(flatten)]
    pub map_options: MapOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum BotChoice {
    /// Botrix 1.0, for Half-Life 2: Deathmatch and Team Fortress 2
    Botrix,
    /// The Botrix of 2013, with its puzzle mod
    #[value(name = "botrix-2013")]
    Botrix2013,
    /// RCBot2
    Rcbot2,
    /// The games' own bots, and NavBot
    Nav,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LayoutChoice {
    /// No extra data, as the SDK writes it and NavBot imports it
    Plain,
    /// Counter-Strike: Source and Global Offensive
    Css,
    /// Team Fortress 2
    Tf2,
}

impl PackExportArgs {
    /// `game` is the id of the level's profile.
    pub fn target(&self, game: &str) -> PackTarget {
        match (self.to, self.layout) {
            (BotChoice::Botrix, _) => PackTarget::Botrix,
            (BotChoice::Botrix2013, _) => PackTarget::Botrix2013,
            (BotChoice::Rcbot2, _) => PackTarget::Rcbot2,
            (BotChoice::Nav, None) => PackTarget::Nav(Layout::of_game(game)),
            (BotChoice::Nav, Some(LayoutChoice::Plain)) => PackTarget::Nav(Layout::Plain),
            (BotChoice::Nav, Some(LayoutChoice::Css)) => PackTarget::Nav(Layout::CounterStrike),
            (BotChoice::Nav, Some(LayoutChoice::Tf2)) => PackTarget::Nav(Layout::TeamFortress),
        }
    }
}
