//! The tables that stand for a random map.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;

/// A random maze that can be finished.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MazeSpec {
    /// The same seed gives the same maze. The default is 0.
    #[serde(default)]
    pub seed: u64,
    /// The number of rooms, from 2 to 254.
    #[schemars(with = "u32")]
    pub rooms: Spanned<u32>,
    /// The number of doors. The default is the fewest that connect all rooms.
    #[schemars(with = "Option<u32>")]
    pub doors: Option<Spanned<u32>>,
    /// The number of walls. The default is 0. Without a box, all of them lead down from the start.
    #[schemars(with = "Option<u32>")]
    pub walls: Option<Spanned<u32>>,
    /// The number of boxes, at most one for each room. The default is 1 if there are walls, and one for each plate if
    /// there is one player.
    #[schemars(with = "Option<u32>")]
    pub boxes: Option<Spanned<u32>>,
    /// How many of the buttons must be shot. A room gets at most one such, so there may be fewer. The default is 0.
    #[schemars(with = "Option<u32>")]
    pub shot_buttons: Option<Spanned<u32>>,
    /// How many of the doors a plate holds open. The default is 0.
    #[schemars(with = "Option<u32>")]
    pub plates: Option<Spanned<u32>>,
    /// How many of the doors close again. The default is 0.
    #[schemars(with = "Option<u32>")]
    pub timed_doors: Option<Spanned<u32>>,
    /// How many of the doors take a key. The default is 0.
    #[schemars(with = "Option<u32>")]
    pub keys: Option<Spanned<u32>>,
    /// How many of the doors open for buttons that all players press together. The default is 0.
    #[schemars(with = "Option<u32>")]
    pub button_groups: Option<Spanned<u32>>,
    /// How many of the doors have their button behind a window. The default is 0.
    #[schemars(with = "Option<u32>")]
    pub windows: Option<Spanned<u32>>,
    /// The number of one-way drops. The default is 0.
    #[schemars(with = "Option<u32>")]
    pub drops: Option<Spanned<u32>>,
    /// The number of ladders. The default is 0.
    #[schemars(with = "Option<u32>")]
    pub ladders: Option<Spanned<u32>>,
    /// The number of lifts. The default is 0.
    #[schemars(with = "Option<u32>")]
    pub lifts: Option<Spanned<u32>>,
    /// The number of teleporters. The default is 0.
    #[schemars(with = "Option<u32>")]
    pub teleporters: Option<Spanned<u32>>,
    /// The number of players, from 1 to 4. The default is 2.
    #[schemars(with = "Option<u32>")]
    pub players: Option<Spanned<u32>>,
}

/// A random island. By default it is the same for both teams.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ArenaSpec {
    /// The same seed gives the same island. The default is 0.
    pub seed: u64,
    /// The width of the map, from 3,072 to 12,288, rounded up to 512. The default is 5,120.
    #[schemars(with = "Option<u32>")]
    pub size: Option<Spanned<u32>>,
    /// The most that hills rise above the sea, from 64 to 1,024. The default is 320.
    #[schemars(with = "Option<u32>")]
    pub height: Option<Spanned<u32>>,
    /// The number of blocks to hide behind on each half, up to 200. There are fewer if space runs out. The default
    /// is 16.
    #[schemars(with = "Option<u32>")]
    pub cover: Option<Spanned<u32>>,
    /// Spawns for each team, from 1 to 16. The default is 8.
    #[schemars(with = "Option<u32>")]
    pub team_size: Option<Spanned<u32>>,
    /// How much higher the first team's half is, up to 512. The default is 0.
    #[schemars(with = "Option<u32>")]
    pub high_ground: Option<Spanned<u32>>,
    /// Only the first team's half has cover.
    pub one_sided_cover: bool,
}
