//! What became of the edits in `MAP.toml`.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::defaults::is_default;
use crate::position::coordinates;

/// The outcome of one edit in `MAP.toml`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EditOutcome {
    /// A description of the edit. Its wording may change.
    pub edit: String,
    /// The positions at which it acted, or was meant to. For a region, these are its lowest and its highest corner.
    #[schemars(with = "Vec<[f32; 3]>")]
    pub places: Vec<Vec3>,
    /// Why it failed, if it did.
    #[serde(default, skip_serializing_if = "is_default")]
    pub misfit: Option<EditFailure>,
    /// If only one direction of a two-way link fails, the positions at which that direction begins and ends.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "Option<[[f32; 3]; 2]>")]
    pub failed_way: Option<[Vec3; 2]>,
    /// Descriptions of the tags and routes that the level lacks because of the edit. Their wording may change.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lost: Vec<String>,
}

/// Why an edit failed. It then has no effect, unless the reason is `forced`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum EditFailure {
    /// No entity has the given name.
    NoEntity,
    /// Entities in different places have the given name.
    SharedName,
    /// No player can stand at the given place.
    NoFloor,
    /// No route to the given floor is known.
    Unreached,
    /// The place is too near to another waypoint.
    Occupied,
    /// A spawn or the goal would be left without a waypoint.
    Needed,
    /// The simulated player cannot make the move.
    Unproved,
    /// The simulated player cannot make the move, and the link is kept because the edit has `force`.
    Forced,
    /// There is no door that opens at the place given as `door`.
    NoDoor,
    /// The button given as `target` cannot be activated from the waypoint.
    OutOfReach,
    /// There is no physics object at the given place.
    NoObject,
    /// The object's model was not found, and the edit gives no `size`.
    NoShape,
    /// There is no waypoint at the given place.
    NoWaypoint,
    /// There is no link between the given places.
    NoLink,
    /// The waypoint does not have the given tag.
    NoTag,
    /// The region touches no floor that players can reach.
    Remote,
}

impl EditOutcome {
    /// If the edit failed, a message that says why, and the remedy.
    pub fn problem(&self) -> Option<(String, &'static str)> {
        let failure = self.misfit?;
        let [message, mut remedy] = failure.message_and_remedy();
        let Some([from, to]) = self.failed_way.map(|ends| ends.map(coordinates)) else {
            return Some((message.into(), remedy));
        };
        if failure == EditFailure::Unproved {
            remedy = "link only the way that works; forcing the link keeps the other unproved";
        }
        Some((format!("{message}: the way from {from} to {to} fails, and the other way works"), remedy))
    }

    /// If the edit failed, the remedy and a message that begins with the edit's number and description.
    pub fn numbered_problem(&self, number: usize) -> Option<(String, &'static str)> {
        let (message, remedy) = self.problem()?;
        Some((format!("edit {number} ({}): {message}", self.edit), remedy))
    }
}

impl EditFailure {
    /// A message that says what is wrong, and the remedy.
    pub const fn message_and_remedy(self) -> [&'static str; 2] {
        const FORGET: &str = "check the place, or forget the edit";
        match self {
            Self::NoEntity => ["no entity has that name", "correct the name, or give a position"],
            Self::SharedName => ["entities in different places have that name", "give a position instead"],
            Self::NoFloor => {
                ["no player can stand there", "choose a place above a floor, clear of walls and hazards"]
            }
            Self::Unreached => ["no way to that floor is known", "seed that floor first, and then link it"],
            Self::Occupied => ["the place is too near to another waypoint", "keep 13 units between the two"],
            Self::Needed => {
                ["a spawn or the goal would be left without its waypoint", "choose another place"]
            }
            Self::Unproved => [
                "no player makes that move",
                "clear the way or choose other ends; forcing the link keeps it unproved",
            ],
            Self::Forced => [
                "no player makes that move, and the link is kept by force",
                "try it in the game, or forget the edit",
            ],
            Self::NoDoor => {
                ["no door that opens is at the place given for it", "give the door's name, or its middle"]
            }
            Self::OutOfReach => {
                ["no such button works from there", "move nearer, or give an aim instead of a target"]
            }
            Self::NoObject => ["no loose object is there", "give the name or the middle of a physics prop"],
            Self::NoShape => {
                ["the object's model was not found", "give its size, or the game's files with --game-dir"]
            }
            Self::NoWaypoint => ["no waypoint is there", FORGET],
            Self::NoLink => ["no such link is there", FORGET],
            Self::NoTag => ["the waypoint has no such tag", FORGET],
            Self::Remote => ["the region touches no floor that players get to", FORGET],
        }
    }

    /// Whether the edit merely has nothing to remove, so that the level is already as the mapper wants it.
    pub const fn is_no_op(self) -> bool {
        match self {
            Self::NoWaypoint | Self::NoLink | Self::NoTag | Self::Remote => true,
            Self::NoEntity
            | Self::SharedName
            | Self::NoFloor
            | Self::Unreached
            | Self::Occupied
            | Self::Needed
            | Self::Unproved
            | Self::Forced
            | Self::NoDoor
            | Self::OutOfReach
            | Self::NoObject
            | Self::NoShape => false,
        }
    }
}
