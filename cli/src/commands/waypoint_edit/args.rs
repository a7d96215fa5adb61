//! The command line of `waypoint-edit`.

use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use serde::de::{DeserializeOwned, IntoDeserializer, value};
use waysmith_level::{LinkKind, NodeFlag, Place};

use super::place_arg::{PlaceArg, join_positions};
use crate::options::MapOptions;

/// Changes a map's waypoints, in a way that survives a recompile
///
/// Each edit is tried on the map and then saved in MAP.toml, which every command reads. A PLACE is a waypoint's id,
/// an entity's name, x y z, or the line that the game's getpos prints, in quotes.
///
/// The exit status is 0 when it is done, 1 if the edit does not fit the map, and 2 if it could not be tried.
#[derive(Parser)]
#[command(
    name = "waypoint-edit",
    version,
    subcommand_value_name = "ACTION",
    subcommand_help_heading = "Actions"
)]
pub struct WaypointEditArgs {
    /// A map (.bsp, .bsp.bz2 or .vmf)
    pub map: PathBuf,
    #[command(subcommand)]
    pub action: EditAction,
    #[command(flatten)]
    pub map_options: MapOptions,
}

#[derive(Subcommand)]
pub enum EditAction {
    /// Put a waypoint on the floor below a place, and link it to its neighbours
    Add(OnePlace),
    /// Move a waypoint, and prove its links again
    Move(TwoPlaces),
    /// Take a waypoint away, and join its neighbours
    Remove(OnePlace),
    /// Print the nearest waypoint with its tags and links
    Info(OnePlace),
    /// Add a link, if a player makes the move
    Link(LinkArgs),
    /// Take a link away
    Unlink {
        #[command(flatten)]
        ends: TwoPlaces,
        /// Also in the opposite direction
        #[arg(long)]
        both_ways: bool,
    },
    /// Tag a waypoint, which is added if there is none
    Tag {
        #[command(flatten)]
        at: OnePlace,
        /// Such as camper, sniper, stop, weapon, health, button or see-button
        #[arg(value_parser = parse_keyword::<NodeFlag>)]
        tag: NodeFlag,
        /// Where to look, in degrees [default: as in a line of getpos]
        #[arg(long, num_args = 2, value_names = ["PITCH", "YAW"], allow_negative_numbers = true, action = clap::ArgAction::Set)]
        aim: Vec<f32>,
        /// What to look at; a button is proved to work from the waypoint
        #[arg(long, value_name = "PLACE", allow_hyphen_values = true, conflicts_with = "aim")]
        target: Option<PlaceArg>,
    },
    /// Take one tag from a waypoint, or all
    Untag {
        #[command(flatten)]
        at: OnePlace,
        #[arg(value_parser = parse_keyword::<NodeFlag>)]
        tag: Option<NodeFlag>,
    },
    /// Say that a loose object can be carried and stood on
    Box {
        #[command(flatten)]
        at: OnePlace,
        /// Its length, width and height, if its model is not at hand
        #[arg(long, value_name = "X Y Z", value_parser = parse_size)]
        size: Option<[f32; 3]>,
    },
    /// Say that a loose object cannot be carried and stood on
    NoBox(OnePlace),
    /// Keep waypoints and links out of an entity, the space around a position, or a box between two corners
    KeepOut {
        #[command(flatten)]
        at: OnePlace,
        /// The opposite corner
        #[arg(allow_hyphen_values = true)]
        to: Option<PlaceArg>,
        /// How far the region reaches beyond those [default: 64 for one position, and else 0]
        #[arg(long, value_name = "UNITS")]
        radius: Option<f32>,
    },
    /// Give waypoints to floor that no known route leads to
    Seed(OnePlace),
    /// Name, join and list areas
    #[command(subcommand)]
    Area(AreaAction),
    /// Print the edits, and what is wrong with any
    List,
    /// Take an edit out of the file
    Forget {
        /// Its number, as `list` prints it
        number: usize,
    },
    /// Forget the last edit
    Undo,
}

#[derive(Args)]
pub struct OnePlace {
    /// An id, a name or a position
    #[arg(allow_hyphen_values = true)]
    pub place: PlaceArg,
}

#[derive(Args)]
pub struct TwoPlaces {
    /// An id, a name or a position
    #[arg(allow_hyphen_values = true)]
    pub from: PlaceArg,
    /// An id, a name or a position
    #[arg(allow_hyphen_values = true)]
    pub to: PlaceArg,
}

#[derive(Args)]
pub struct LinkArgs {
    #[command(flatten)]
    pub ends: TwoPlaces,
    /// Also in the opposite direction
    #[arg(long)]
    pub both_ways: bool,
    /// walk, crouch, jump, crouch-jump, drop, ladder, swim, teleport or push [default: the simplest that works]
    #[arg(long, value_parser = parse_keyword::<LinkKind>)]
    pub kind: Option<LinkKind>,
    /// When to jump, from the start of the link
    #[arg(long, value_name = "SECONDS")]
    pub jump_at: Option<f32>,
    /// Hold the sprint key
    #[arg(long)]
    pub sprint: bool,
    /// Whether bots need a flashlight on the link [default: by the map's lighting]
    #[arg(long, value_name = "true|false", hide_possible_values = true)]
    pub flashlight: Option<bool>,
    /// Keep it even if the move fails
    #[arg(long)]
    pub force: bool,
    /// A door that must be open for a forced link
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true, requires = "force")]
    pub door: Option<Place>,
}

#[derive(Subcommand)]
pub enum AreaAction {
    /// Give the area at a place a new name, or make it part of the area that has the name
    Set {
        name: String,
        #[command(flatten)]
        at: OnePlace,
    },
    /// Give an area another name
    Rename { name: String, new_name: String },
    /// Forget a name of your own, or make any other area part of its neighbour
    Remove { name: String },
    /// Print the areas
    List,
}

/// Parses a keyword of `MAP.toml`, in any letter case.
fn parse_keyword<T: DeserializeOwned>(text: &str) -> Result<T, value::Error> {
    T::deserialize(text.to_ascii_lowercase().replace('_', "-").into_deserializer())
}

fn parse_size(text: &str) -> Result<[f32; 3], String> {
    match text.parse()? {
        Place::Position(numbers) => Ok(numbers.into()),
        Place::Name(_) => Err("give three numbers".into()),
    }
}

impl WaypointEditArgs {
    /// Parses the process's arguments. Options may come after the action too, and positions need no quotes.
    pub fn of_process() -> miette::Result<Self> {
        let command =
            Self::command().mut_args(|arg| if arg.is_positional() { arg } else { arg.global(true) });
        let matches = command.get_matches_from(join_positions(std::env::args_os())?);
        Ok(Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()))
    }
}
