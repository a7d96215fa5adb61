//! The command line of `level-view`.

use std::path::PathBuf;

use clap::{ArgGroup, Parser};

use crate::bot_choice::BotChoice;
use crate::options::{CheckLimits, MapOptions};

/// Draws a level: from above as a picture, or in 3D as a page in which it can also be edited
#[derive(Parser)]
#[command(name = "level-view", version, group(ArgGroup::new("played").multiple(true)))]
pub struct LevelViewArgs {
    /// A map (.bsp, .bsp.bz2 or .vmf) or a level file (.json)
    pub input: PathBuf,

    /// A .html page that works offline, or a .png or .svg picture
    #[arg(short, long, value_name = "FILE", required_unless_present = "edit")]
    pub output: Option<PathBuf>,

    /// Serve the page on localhost as an editor; its edits are saved in MAP.toml
    #[arg(long, conflicts_with_all = ["output", "diagram", "map", "force"])]
    pub edit: bool,

    /// The port for --edit [default: any that is free]
    #[arg(long, value_name = "PORT", requires = "edit", conflicts_with = "output")]
    pub port: Option<u16>,

    /// Draw the areas as a diagram, with their doors, buttons and boxes
    #[arg(long, conflicts_with_all = ["graph", "min_height", "max_height", "size"])]
    pub diagram: bool,

    /// Show this .way, .rcw, .nav or .smnav: over the level on a page, or in its place in a picture. Given a map, show its
    /// audit too
    #[arg(long, value_name = "FILE")]
    pub graph: Option<PathBuf>,

    /// Show the pack that pack-export would write for this bot, as --graph would, with the places where its simulated
    /// bots stick
    #[arg(long, value_name = "BOT", ignore_case = true, conflicts_with_all = ["graph", "diagram", "edit"])]
    pub to: Option<BotChoice>,

    /// Put a game of bot-playtest on the page, with its chat
    #[arg(long, conflicts_with = "diagram", group = "played")]
    pub playtest: bool,

    /// Put a match of bot-match between these two agents on the page
    #[arg(long = "match", value_name = "A,B", conflicts_with_all = ["diagram", "edit"], group = "played")]
    pub agents: Option<String>,

    /// The rules of that match
    #[arg(long, value_name = "FILE", requires = "agents")]
    pub rules: Option<PathBuf>,

    /// The seed of that game or match
    #[arg(long, value_name = "N", default_value_t = 1, requires = "played")]
    pub seed: u64,

    /// The map that a level file was made from, which a page and --to need [default: the one beside it]
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,

    /// Leave out what is lower than this
    #[arg(long, value_name = "Z", allow_negative_numbers = true)]
    pub min_height: Option<f32>,

    /// Leave out what is higher than this, to see under roofs
    #[arg(long, value_name = "Z", allow_negative_numbers = true)]
    pub max_height: Option<f32>,

    /// The length of the longer side of the level in a picture
    #[arg(long, value_name = "PIXELS", default_value_t = 1600, value_parser = clap::value_parser!(u32).range(200..=8000))]
    pub size: u32,

    /// Replace an output that someone has made or edited
    #[arg(long)]
    pub force: bool,

    #[command(flatten)]
    pub limits: CheckLimits,

    #[command(flatten)]
    pub map_options: MapOptions,
}
