//! The rooms of a spec, and what lies in and between them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::{SpecName, Two};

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

/// Where a player starts.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpawnSpec {
    /// The player's name in plans and chat. The default is Ada, Bruno and so on.
    #[schemars(with = "Option<String>")]
    pub name: Option<SpecName>,
    /// The room that it is in.
    #[schemars(with = "String")]
    pub room: SpecName,
}

/// A box.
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
    /// The seconds, from 0.5 to 600, after which it closes again. By default it stays open.
    #[schemars(with = "Option<f32>")]
    pub closes_after: Option<Spanned<f32>>,
}

/// A button. It has a `room` or a `shot_from`, or both if a window joins the two.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ButtonSpec {
    /// The button's `targetname`. The default is `button` and its number.
    #[schemars(with = "Option<String>")]
    pub name: Option<SpecName>,
    /// The room in which it is pushed, or in which it is seen through a window.
    #[schemars(with = "Option<String>")]
    pub room: Option<SpecName>,
    /// The room from which it is shot. It cannot be pushed.
    #[schemars(with = "Option<String>")]
    pub shot_from: Option<SpecName>,
    /// The doors that it flips between open and closed. One that is named twice is flipped once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub toggles: Vec<SpecName>,
    /// The doors that it opens, and the lifts that it sends up.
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

/// Buttons that work doors only if all are pressed within half a second.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ButtonGroupSpec {
    /// From 2 to 4 buttons.
    #[schemars(with = "Vec<String>")]
    pub buttons: Spanned<Vec<SpecName>>,
    /// The doors that they flip.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub toggles: Vec<SpecName>,
    /// The doors that they open.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub opens: Vec<SpecName>,
    /// The doors that they close.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub closes: Vec<SpecName>,
}

/// A pressure plate.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlateSpec {
    /// Its `targetname`. The default is `plate` and its number.
    #[schemars(with = "Option<String>")]
    pub name: Option<SpecName>,
    /// The room that it is in.
    #[schemars(with = "String")]
    pub room: SpecName,
    /// The doors that are open while it is weighed down.
    #[schemars(with = "Vec<String>")]
    pub holds: Vec<SpecName>,
    /// What weighs it down. The default is either.
    #[serde(default)]
    pub weight: Weight,
}

/// What weighs a plate down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Weight {
    /// A box or a player.
    #[default]
    #[serde(alias = "Either", alias = "EITHER")]
    Either,
    /// Only a box.
    #[serde(alias = "Box", alias = "BOX")]
    Box,
    /// Only a player.
    #[serde(alias = "Player", alias = "PLAYER")]
    Player,
}

/// A key on a wall. Once a player has taken it, anyone opens its doors with the use key.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KeySpec {
    /// Its `targetname`. The default is `key` and its number.
    #[schemars(with = "Option<String>")]
    pub name: Option<SpecName>,
    /// The room that it is in.
    #[schemars(with = "String")]
    pub room: SpecName,
    /// The doors that are locked until it is taken.
    #[schemars(with = "Vec<String>")]
    pub unlocks: Vec<SpecName>,
}

/// A drop or a teleporter.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OneWaySpec {
    /// The room that it leads from.
    #[schemars(with = "String")]
    pub from: SpecName,
    /// The room that it leads to.
    #[schemars(with = "String")]
    pub to: SpecName,
}

/// A platform that rises when it is sent up, waits, and comes down again.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LiftSpec {
    /// The name by which buttons refer to it. The default is `lift` and its number.
    #[schemars(with = "Option<String>")]
    pub name: Option<SpecName>,
    /// The room that it rests in.
    #[schemars(with = "String")]
    pub low: SpecName,
    /// The room that it rises to.
    #[schemars(with = "String")]
    pub high: SpecName,
    /// Whether it has no button beside it, so that only others send it up.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub remote: bool,
}

/// A grate between two rooms on one level.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WindowSpec {
    /// The two rooms that it joins.
    #[schemars(with = "[String; 2]")]
    pub between: Two<SpecName>,
}

/// A way to show what works a door.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Clue {
    /// The numbers of its doors are over each button, key and plate.
    #[serde(alias = "Signs", alias = "SIGNS")]
    Signs,
    /// Each door has a colour, and so has a patch over what works it.
    #[serde(alias = "Colours", alias = "COLOURS", alias = "colors", alias = "Colors", alias = "COLORS")]
    Colours,
    /// A line in the door's colour leads to it over the floor.
    #[serde(alias = "Lines", alias = "LINES")]
    Lines,
}

/// A wall or a ladder: an opening between two rooms, one of them too high to jump to.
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
