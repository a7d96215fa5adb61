//! `SPEC.toml` as it is written. The doc comments here are the descriptions in its schema, and `docs/specs.md` is its
//! manual.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;
use waysmith_files::{InputError, TomlKind};
use waysmith_game::Profile;

const SPEC_FILE: TomlKind = TomlKind {
    format: 1,
    top_level_keys: &["format", "game", "goal", "spawns", "boxes"],
    manual: "docs/specs.md",
};
const DEFAULT_GAME: &str = "borzh";
const DEFAULT_ARENA_GAME: &str = "hl2dm";

/// A name, in any letter case, with its place in the file.
pub type SpecName = Spanned<String>;

/// Wraps a value that was generated, and so has no span in a file.
pub fn unspanned<T>(value: T) -> Spanned<T> {
    Spanned::new(0..0, value)
}

/// Exactly two values. Deserialising a plain array would ignore a third.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<T>")]
pub struct Two<T>(pub [T; 2]);

impl<T> TryFrom<Vec<T>> for Two<T> {
    type Error = String;

    fn try_from(all: Vec<T>) -> Result<Self, String> {
        all.try_into().map(Self).map_err(|all: Vec<T>| format!("this takes two values, not {}", all.len()))
    }
}

/// A map to be built: rooms and what is in them, or a `[maze]`, or an `[arena]`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(title = "SPEC.toml")]
pub struct Spec {
    /// The version of this file format: 1.
    pub format: Option<u32>,
    /// The id of a built-in profile. The default is `borzh`, or `hl2dm` for an arena.
    #[schemars(with = "Option<String>")]
    pub game: Option<SpecName>,
    /// The room that every player must get to.
    #[schemars(with = "Option<String>")]
    pub goal: Option<SpecName>,
    /// The rooms, which everything else refers to by name.
    pub rooms: Vec<RoomSpec>,
    /// Where the players start: one spawn for each.
    pub spawns: Vec<ItemSpec>,
    /// The doors. They are numbered from 0 in this order, and a sign above each shows its number.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doors: Vec<DoorSpec>,
    /// The buttons. They are numbered from 0 in this order, and a sign at each shows its number.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub buttons: Vec<ButtonSpec>,
    /// Steps between rooms that take a box to climb.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub walls: Vec<WallSpec>,
    /// Crates to carry and stand on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub boxes: Vec<ItemSpec>,
    /// Weapons and other pickups.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub weapons: Vec<WeaponSpec>,
    /// Generates a random maze, in place of listed rooms and their contents.
    #[schemars(with = "Option<MazeSpec>")]
    pub maze: Option<Spanned<MazeSpec>>,
    /// Generates a random island for two teams, in place of rooms.
    #[schemars(with = "Option<ArenaSpec>")]
    pub arena: Option<Spanned<ArenaSpec>>,
}

/// A room, made of square cells 384 units wide.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoomSpec {
    /// The room's name, of letters, digits, `-` and `_`. Its area in the level is `area-NAME`.
    #[schemars(with = "String")]
    pub name: SpecName,
    /// The column and row of its south-west cell. The default is wherever it fits.
    #[schemars(with = "Option<[i32; 2]>")]
    pub at: Option<Spanned<Two<i32>>>,
    /// Its columns and rows. The default is one cell, or as many in a row as its contents need.
    #[schemars(with = "Option<[i32; 2]>")]
    pub size: Option<Spanned<Two<i32>>>,
}

/// A spawn or a box.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ItemSpec {
    /// The room that it is in.
    #[schemars(with = "String")]
    pub room: SpecName,
}

/// A sliding door between two rooms on one level.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DoorSpec {
    /// The name by which buttons refer to it. The default is `door` and its number.
    #[schemars(with = "Option<String>")]
    pub name: Option<SpecName>,
    /// The two rooms that it joins.
    #[schemars(with = "[String; 2]")]
    pub between: Two<SpecName>,
    /// Whether it is open at the start.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub open: bool,
    /// Whether the use key opens and closes it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_hand: bool,
}

/// A button. It has either a `room` or a `shot_from`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ButtonSpec {
    /// The button's `targetname`. The default is `button` and its number.
    #[schemars(with = "Option<String>")]
    pub name: Option<SpecName>,
    /// The room in which it is pushed.
    #[schemars(with = "Option<String>")]
    pub room: Option<SpecName>,
    /// The only room from which it can be shot. It cannot be pushed.
    #[schemars(with = "Option<String>")]
    pub shot_from: Option<SpecName>,
    /// The doors that it flips between open and closed. One that is named twice is flipped once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub toggles: Vec<SpecName>,
    /// The doors that it opens.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub opens: Vec<SpecName>,
    /// The doors that it closes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub closes: Vec<SpecName>,
    /// Whether it works only once.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub once: bool,
}

/// An opening between two rooms, one of them too high to jump to.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WallSpec {
    /// The room at its foot.
    #[schemars(with = "String")]
    pub low: SpecName,
    /// The room at its top.
    #[schemars(with = "String")]
    pub high: SpecName,
}

/// A pickup.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WeaponSpec {
    /// Its class, such as `weapon_crossbow` or `weapon_physcannon`.
    #[schemars(with = "String")]
    pub class: SpecName,
    /// The room that it lies in.
    #[schemars(with = "String")]
    pub room: SpecName,
}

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
    /// The number of doors, each with a button. The default is the fewest that connect all rooms.
    #[schemars(with = "Option<u32>")]
    pub doors: Option<Spanned<u32>>,
    /// The number of walls. The default is 0. Without a box, all of them lead down from the start.
    #[schemars(with = "Option<u32>")]
    pub walls: Option<Spanned<u32>>,
    /// The number of boxes, at most one for each room. The default is 1 if there are walls.
    #[schemars(with = "Option<u32>")]
    pub boxes: Option<Spanned<u32>>,
    /// How many of the buttons must be shot. A room gets at most one such, so there may be fewer. The default is 0.
    #[schemars(with = "Option<u32>")]
    pub shot_buttons: Option<Spanned<u32>>,
    /// The number of players, from 1 to 4. The default is 2.
    #[schemars(with = "Option<u32>")]
    pub players: Option<Spanned<u32>>,
}

/// A random island, the same for both teams.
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
}

impl Spec {
    /// Parses a spec. The names in it are not checked until it is built.
    pub fn from_toml(text: &str) -> Result<Self, InputError> {
        let spec: Self = SPEC_FILE.read(text)?;
        let has_rooms = !(spec.rooms.is_empty()
            && spec.spawns.is_empty()
            && spec.doors.is_empty()
            && spec.buttons.is_empty()
            && spec.walls.is_empty()
            && spec.boxes.is_empty()
            && spec.weapons.is_empty()
            && spec.goal.is_none());
        let conflict = match (&spec.maze, &spec.arena) {
            (Some(maze), None) if has_rooms => maze.span(),
            (maze, Some(arena)) if has_rooms || maze.is_some() => arena.span(),
            _ => return Ok(spec),
        };
        Err(InputError::at(
            conflict,
            "a spec has its own rooms, or a `[maze]`, or an `[arena]`, but only one of these",
            "to change a random maze by hand, write it out with `level-build SPEC.toml -o NEW.toml`",
        ))
    }

    /// The text of a file that reads as this spec.
    pub fn to_toml(&self) -> String {
        toml::to_string(&Self { format: Some(SPEC_FILE.format), ..self.clone() }).expect("a spec is a table")
    }

    /// Whether it asks for anything to be built. An empty text, and some `MAP.toml`s, read as specs that do not.
    pub fn has_content(&self) -> bool {
        !self.rooms.is_empty() || self.maze.is_some() || self.arena.is_some()
    }

    /// The seed of its generator, if it has one.
    pub fn seed_mut(&mut self) -> Option<&mut u64> {
        let of_arena = self.arena.as_mut().map(|arena| &mut arena.get_mut().seed);
        self.maze.as_mut().map(|maze| &mut maze.get_mut().seed).or(of_arena)
    }

    pub(crate) fn profile(&self) -> Result<Profile, InputError> {
        let default =
            unspanned(if self.arena.is_some() { DEFAULT_ARENA_GAME } else { DEFAULT_GAME }.to_owned());
        let game = self.game.as_ref().unwrap_or(&default);
        Profile::named(game.get_ref().trim())
            .map_err(|error| InputError::not_among(game, error.to_string(), &Vec::from_iter(Profile::ids())))
    }
}

/// Checks an optional count against its range. `help` goes with the error.
pub fn checked_count(
    written: Option<&Spanned<u32>>,
    default: u32,
    allowed: std::ops::RangeInclusive<u32>,
    help: &str,
) -> Result<u32, InputError> {
    match written {
        Some(count) if !allowed.contains(count.get_ref()) => {
            let (min, max) = allowed.into_inner();
            let message = if min == max {
                format!("this must be {min}")
            } else {
                format!("this must be from {min} to {max}")
            };
            Err(InputError::at(count.span(), message, help))
        }
        _ => Ok(written.map_or(default, |count| *count.get_ref())),
    }
}
