//! The command line of `level-route`.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use waysmith_level::Place;

use crate::options::{MapOptions, ResultFormat};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Search {
    /// One route of plain moves, on a graph that is built during the search
    Graph,
    /// One route that may also take a skilled player's moves; prints their inputs
    Actions,
    /// Lanes, by shortest paths that make their surroundings dearer
    Penalties,
    /// Lanes, by colonies of ants on a grid of the floor
    Ants,
}

/// Finds a route between two places of a map, or the lanes that its teams take
#[derive(Parser)]
#[command(name = "level-route", version)]
pub struct LevelRouteArgs {
    /// A map (.bsp, .bsp.bz2 or .vmf) or its level file
    #[arg(value_name = "MAP")]
    pub input: PathBuf,

    /// An entity's name or class, or a position such as "128 -64 0"
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true, requires = "to", required_unless_present_any = ["lanes", "replay", "search"])]
    pub from: Option<Place>,

    /// The other end, in the same form
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true, requires = "from")]
    pub to: Option<Place>,

    /// Find the distinct ways from each team's spawns to each objective, or between --from and --to
    #[arg(long)]
    pub lanes: bool,

    /// How to search [default: graph, or penalties with --lanes]
    #[arg(long, value_enum, ignore_case = true)]
    pub search: Option<Search>,

    /// Play the inputs in the JSON of an earlier --search actions, and say whether they still work
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "lanes", "search", "output", "format"])]
    pub replay: Option<PathBuf>,

    /// Also draw the result, as a .png or .svg
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// How to print the result
    #[arg(long, value_enum, default_value = "human", ignore_case = true)]
    pub format: ResultFormat,

    /// Replace a picture that someone has made or edited
    #[arg(long)]
    pub force: bool,

    #[command(flatten)]
    pub map_options: MapOptions,
}
