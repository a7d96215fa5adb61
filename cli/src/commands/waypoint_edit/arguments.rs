//! The command line of `waypoint-edit`.

use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use serde::de::{DeserializeOwned, IntoDeserializer, value};
use waysmith_level::{LinkKind, NodeFlag, Place};

use super::pointer::{Pointer, with_positions_joined};
use crate::options::Shared;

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
pub struct Arguments {
    /// A map (.bsp, .bsp.bz2 or .vmf)
    pub map: PathBuf,
    #[command(subcommand)]
    pub action: Action,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Subcommand)]
pub enum Action {
    /// Put a waypoint on the floor below a place, and link it to its neighbours
    Add(At),
    /// Move a waypoint, and prove its links again
    Move(Between),
    /// Take a waypoint away, and join its neighbours
    Remove(At),
    /// Print the nearest waypoint with its tags and links
    Info(At),
    /// Add a link, if a player makes the move
    Link(Link),
    /// Take a link away
    Unlink {
        #[command(flatten)]
        ends: Between,
        /// The way back too
        #[arg(long)]
        both_ways: bool,
    },
    /// Tag a waypoint, which is added if there is none
    Tag {
        #[command(flatten)]
        at: At,
        /// Such as camper, sniper, stop, weapon, health, button or see-button
        #[arg(value_parser = word::<NodeFlag>)]
        tag: NodeFlag,
        /// Where to look, in degrees [default: as in a line of getpos]
        #[arg(long, num_args = 2, value_names = ["PITCH", "YAW"], allow_negative_numbers = true, action = clap::ArgAction::Set)]
        aim: Vec<f32>,
        /// What to look at; a button is proved to work from the waypoint
        #[arg(long, value_name = "PLACE", allow_hyphen_values = true, conflicts_with = "aim")]
        target: Option<Pointer>,
    },
    /// Take one tag from a waypoint, or all
    Untag {
        #[command(flatten)]
        at: At,
        #[arg(value_parser = word::<NodeFlag>)]
        tag: Option<NodeFlag>,
    },
    /// Say that a loose object can be carried and stood on
    Box {
        #[command(flatten)]
        at: At,
        /// Its length, width and height, if its model is not at hand
        #[arg(long, value_name = "X Y Z", value_parser = three_numbers)]
        size: Option<[f32; 3]>,
    },
    /// Say that it cannot
    NoBox(At),
    /// Keep waypoints and links out of an entity, the space round a position, or a box between two corners
    KeepOut {
        #[command(flatten)]
        at: At,
        /// The opposite corner
        #[arg(allow_hyphen_values = true)]
        to: Option<Pointer>,
        /// How far the region reaches beyond those [default: 64 for one position, and else 0]
        #[arg(long, value_name = "UNITS")]
        radius: Option<f32>,
    },
    /// Give waypoints to floor that no known way leads to
    Seed(At),
    /// Name, join and list areas
    #[command(subcommand)]
    Area(Area),
    /// Print the edits, and what is wrong with any
    List,
    /// Take an edit out of the file
    Forget {
        /// As `list` has it
        number: usize,
    },
    /// Forget the last edit
    Undo,
}

#[derive(Args)]
pub struct At {
    /// An id, a name or a position
    #[arg(allow_hyphen_values = true)]
    pub place: Pointer,
}

#[derive(Args)]
pub struct Between {
    /// An id, a name or a position
    #[arg(allow_hyphen_values = true)]
    pub from: Pointer,
    /// Likewise
    #[arg(allow_hyphen_values = true)]
    pub to: Pointer,
}

#[derive(Args)]
pub struct Link {
    #[command(flatten)]
    pub ends: Between,
    /// The way back too
    #[arg(long)]
    pub both_ways: bool,
    /// walk, crouch, jump, crouch-jump, drop, ladder, swim, teleport or push [default: the plainest that works]
    #[arg(long, value_parser = word::<LinkKind>)]
    pub kind: Option<LinkKind>,
    /// When to jump, from the start of the link
    #[arg(long, value_name = "SECONDS")]
    pub jump_at: Option<f32>,
    /// Hold the sprint key
    #[arg(long)]
    pub sprint: bool,
    /// Whether the way is dark [default: by the map's lighting]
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
pub enum Area {
    /// Give the area at a place a new name, or make it part of the area that has the name
    Set {
        name: String,
        #[command(flatten)]
        at: At,
    },
    /// Give an area another name
    Rename { name: String, new_name: String },
    /// Forget a name of your own, or make any other area part of its neighbour
    Remove { name: String },
    /// Print the areas
    List,
}

/// As `MAP.toml` has it, in any letter case.
fn word<T: DeserializeOwned>(text: &str) -> Result<T, value::Error> {
    T::deserialize(text.to_ascii_lowercase().replace('_', "-").into_deserializer())
}

fn three_numbers(text: &str) -> Result<[f32; 3], String> {
    match text.parse()? {
        Place::Position(numbers) => Ok(numbers.into()),
        Place::Name(_) => Err("give three numbers".into()),
    }
}

impl Arguments {
    /// Options may come after the action too.
    pub fn of_process() -> miette::Result<Self> {
        let command = Self::command().mut_args(|it| if it.is_positional() { it } else { it.global(true) });
        let matches = command.get_matches_from(with_positions_joined(std::env::args_os())?);
        Ok(Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()))
    }
}
