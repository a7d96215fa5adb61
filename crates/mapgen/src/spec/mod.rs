//! `SPEC.toml` as it is written. The doc comments here are the descriptions in its schema, and `docs/specs.md` is its
//! manual.

mod generators;
mod parts;
mod rewiring;

pub use generators::{ArenaSpec, MazeSpec};
pub use parts::{
    ButtonGroupSpec, ButtonSpec, Clue, DoorSpec, ItemSpec, KeySpec, LiftSpec, OneWaySpec, PlateSpec,
    RoomSpec, SpawnSpec, WallSpec, WeaponSpec, Weight, WindowSpec,
};
pub use rewiring::WirableNames;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;
use waysmith_files::{InputError, TomlKind};
use waysmith_game::Profile;

const SPEC_FILE: TomlKind = TomlKind {
    format: 1,
    top_level_keys: &["format", "game", "goal", "clues", "spawns", "boxes"],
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
    /// How the map shows what each button, key and plate works. By default it does not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clues: Vec<Clue>,
    /// The rooms, which everything else refers to by name.
    pub rooms: Vec<RoomSpec>,
    /// Where the players start: one spawn for each.
    pub spawns: Vec<SpawnSpec>,
    /// The doors. They are numbered from 0 in this order, and a sign above each shows its number.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doors: Vec<DoorSpec>,
    /// The buttons. They are numbered from 0 in this order, and a sign at each shows its number.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub buttons: Vec<ButtonSpec>,
    /// Buttons that must be pressed together.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub button_groups: Vec<ButtonGroupSpec>,
    /// Pressure plates.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub plates: Vec<PlateSpec>,
    /// Keys. A door that one unlocks starts locked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keys: Vec<KeySpec>,
    /// Steps between rooms that take a box to climb.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub walls: Vec<WallSpec>,
    /// Falls from one room into another, too deep to climb back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub drops: Vec<OneWaySpec>,
    /// Ladders between rooms.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ladders: Vec<WallSpec>,
    /// Platforms that rise to another room, and come down again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lifts: Vec<LiftSpec>,
    /// Pads that send a player to another room.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub teleporters: Vec<OneWaySpec>,
    /// Grates between rooms, to see and shoot through.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub windows: Vec<WindowSpec>,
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

impl Spec {
    /// Parses a spec. The names in it are not checked until it is built.
    pub fn from_toml(text: &str) -> Result<Self, InputError> {
        let spec: Self = SPEC_FILE.read(text)?;
        let has_rooms = !spec.spawns.is_empty()
            || spec.goal.is_some()
            || spec.part_counts().iter().any(|(number, _)| *number > 0);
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

    /// How many there are of each kind of part, with the word for one.
    pub fn part_counts(&self) -> [(usize, &'static str); 14] {
        [
            (self.rooms.len(), "room"),
            (self.doors.len(), "door"),
            (self.buttons.len(), "button"),
            (self.walls.len(), "wall"),
            (self.boxes.len(), "box"),
            (self.weapons.len(), "weapon"),
            (self.button_groups.len(), "button group"),
            (self.plates.len(), "plate"),
            (self.keys.len(), "key"),
            (self.drops.len(), "drop"),
            (self.ladders.len(), "ladder"),
            (self.lifts.len(), "lift"),
            (self.teleporters.len(), "teleporter"),
            (self.windows.len(), "window"),
        ]
    }

    /// The seed of its generator, if it has one.
    pub fn seed_mut(&mut self) -> Option<&mut u64> {
        let of_arena = self.arena.as_mut().map(|arena| &mut arena.get_mut().seed);
        self.maze.as_mut().map(|maze| &mut maze.get_mut().seed).or(of_arena)
    }

    /// The profile of its game.
    pub fn profile(&self) -> Result<Profile, InputError> {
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
