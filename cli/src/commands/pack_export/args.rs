//! The command line of `pack-export`.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use waysmith_level::PlayerSize;
use waysmith_packs::PackTarget;
use waysmith_packs::nav::Layout;

use crate::bot_choice::BotChoice;
use crate::options::MapOptions;

/// Writes the waypoint file or nav mesh that a bot loads, called a pack
///
/// Simulated bots try each link in the map, and a link on which they stick or die is mended or left out. The report says
/// if the map is unfit for a rotation with the pack.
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

    /// Convert this .way, .rcw, .nav or .smnav, in place of generating the map's own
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

#[derive(Clone, Copy, ValueEnum)]
pub enum LayoutChoice {
    /// No extra data, as the SDK writes it
    Plain,
    /// Counter-Strike: Source and Global Offensive
    Css,
    /// Team Fortress 2
    Tf2,
}

impl PackExportArgs {
    /// `game` is the id of the level's profile.
    pub fn target(&self, game: &str, player: &PlayerSize) -> PackTarget {
        match self.layout {
            None => self.to.target(game, player),
            Some(LayoutChoice::Plain) => PackTarget::Nav(Layout::Plain),
            Some(LayoutChoice::Css) => PackTarget::Nav(Layout::CounterStrike),
            Some(LayoutChoice::Tf2) => PackTarget::Nav(Layout::TeamFortress),
        }
    }
}
