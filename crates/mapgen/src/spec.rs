//! `SPEC.toml`, as it is written. `docs/specs.md` is its manual.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;
use waysmith_game::Profile;
use waysmith_level::{InputError, TomlKind};

const DIALECT: TomlKind = TomlKind {
    format: 1,
    top_level_keys: &["format", "game", "goal", "spawns", "boxes"],
    manual: "docs/specs.md",
};
const DEFAULT_GAME: &str = "borzh";

/// A name, in any letter case, with its place in the file.
pub type Name = Spanned<String>;

/// A value that no file has a place for.
pub fn unwritten<T>(value: T) -> Spanned<T> {
    Spanned::new(0..0, value)
}

/// Exactly two. A plain array would let a third pass unread.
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
    pub game: Option<Name>,
    /// The room that every player must get to.
    #[schemars(with = "Option<String>")]
    pub goal: Option<Name>,
    /// The rooms. Everything else names them.
    pub rooms: Vec<RoomSpec>,
    /// One for each player.
    pub spawns: Vec<ItemSpec>,
    /// Numbered from 0 in this order, on their signs too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doors: Vec<DoorSpec>,
    /// Numbered from 0 in this order, on their signs too.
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
    /// Draws all of the above by lot.
    #[schemars(with = "Option<MazeSpec>")]
    pub maze: Option<Spanned<MazeSpec>>,
    /// Draws an island for two teams instead.
    #[schemars(with = "Option<ArenaSpec>")]
    pub arena: Option<Spanned<ArenaSpec>>,
}

/// A room, made of square cells 384 units wide.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoomSpec {
    /// Letters, digits, `-` and `_`. Its area is `area-` and this.
    #[schemars(with = "String")]
    pub name: Name,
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
    pub room: Name,
}

/// A sliding door between two rooms on one level.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DoorSpec {
    /// What buttons call it. The default is `door` and its number.
    #[schemars(with = "Option<String>")]
    pub name: Option<Name>,
    /// The two rooms.
    #[schemars(with = "[String; 2]")]
    pub between: Two<Name>,
    /// It is open at the start.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub open: bool,
    /// The use key opens and closes it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_hand: bool,
}

/// A button. It has either a `room` or a `shot_from`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ButtonSpec {
    /// The default is `button` and its number.
    #[schemars(with = "Option<String>")]
    pub name: Option<Name>,
    /// The room in which it is pushed.
    #[schemars(with = "Option<String>")]
    pub room: Option<Name>,
    /// The only room from which it can be shot. It cannot be pushed.
    #[schemars(with = "Option<String>")]
    pub shot_from: Option<Name>,
    /// The doors that it flips between open and closed. One that is named twice is flipped once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub toggles: Vec<Name>,
    /// The doors that it opens.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub opens: Vec<Name>,
    /// The doors that it closes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub closes: Vec<Name>,
    /// It works only once.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub once: bool,
}

/// An opening between two rooms, one of them too high to jump to.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WallSpec {
    /// The room at its foot.
    #[schemars(with = "String")]
    pub low: Name,
    /// The room at its top.
    #[schemars(with = "String")]
    pub high: Name,
}

/// A pickup.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WeaponSpec {
    /// Its class, such as `weapon_crossbow` or `weapon_physcannon`.
    #[schemars(with = "String")]
    pub class: Name,
    /// The room that it lies in.
    #[schemars(with = "String")]
    pub room: Name,
}

/// A random maze that can be finished.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MazeSpec {
    /// The same seed gives the same maze. The default is 0.
    #[serde(default)]
    pub seed: u64,
    /// From 2 to 254.
    #[schemars(with = "u32")]
    pub rooms: Spanned<u32>,
    /// Each has a button. The default is as few as join the rooms.
    #[schemars(with = "Option<u32>")]
    pub doors: Option<Spanned<u32>>,
    /// The default is 0. With no box, all lead down from the start.
    #[schemars(with = "Option<u32>")]
    pub walls: Option<Spanned<u32>>,
    /// At most one for each room. The default is 1 if there are walls.
    #[schemars(with = "Option<u32>")]
    pub boxes: Option<Spanned<u32>>,
    /// How many of the buttons must be shot, as far as they are in different rooms. The default is 0.
    #[schemars(with = "Option<u32>")]
    pub shot_buttons: Option<Spanned<u32>>,
    /// From 1 to 4. The default is 2.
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
    /// Blocks to hide behind on each half, up to 200, as far as there is room. The default is 16.
    #[schemars(with = "Option<u32>")]
    pub cover: Option<Spanned<u32>>,
    /// Spawns for each team, from 1 to 16. The default is 8.
    #[schemars(with = "Option<u32>")]
    pub team_size: Option<Spanned<u32>>,
}

impl Spec {
    /// Reads the text of the file.
    pub fn from_toml(text: &str) -> Result<Self, InputError> {
        let spec: Self = DIALECT.read(text)?;
        let generators = [spec.maze.as_ref().map(Spanned::span), spec.arena.as_ref().map(Spanned::span)];
        let listed =
            [spec.rooms.len(), spec.spawns.len(), spec.doors.len(), spec.buttons.len(), spec.walls.len()];
        let has_rooms =
            listed != [0; 5] || !spec.boxes.is_empty() || !spec.weapons.is_empty() || spec.goal.is_some();
        match (generators, has_rooms) {
            ([Some(_), Some(span)], _) | ([Some(span), _] | [_, Some(span)], true) => Err(InputError::at(
                span,
                "a spec has its own rooms, or a `[maze]`, or an `[arena]`, but only one of these",
                "to change a random maze by hand, write it out with `level-build SPEC.toml -o NEW.toml`",
            )),
            _ => Ok(spec),
        }
    }

    /// The text of a file that reads as this spec.
    pub fn to_toml(&self) -> String {
        toml::to_string(&Self { format: Some(DIALECT.format), ..self.clone() }).expect("a spec is a table")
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
        let default = unwritten(if self.arena.is_some() { "hl2dm" } else { DEFAULT_GAME }.to_owned());
        let game = self.game.as_ref().unwrap_or(&default);
        Profile::named(game.get_ref().trim())
            .map_err(|error| InputError::not_among(game, error.to_string(), &Vec::from_iter(Profile::ids())))
    }
}

/// A count that may be left out.
pub fn within(
    written: Option<&Spanned<u32>>,
    default: u32,
    allowed: std::ops::RangeInclusive<u32>,
    why: &str,
) -> Result<u32, InputError> {
    match written {
        Some(count) if !allowed.contains(count.get_ref()) => {
            let (least, most) = allowed.into_inner();
            let message = if least == most {
                format!("this must be {least}")
            } else {
                format!("this must be from {least} to {most}")
            };
            Err(InputError::at(count.span(), message, why))
        }
        _ => Ok(written.map_or(default, |count| *count.get_ref())),
    }
}
