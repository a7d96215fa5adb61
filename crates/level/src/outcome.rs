//! What came of the author's edits.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{coordinates, is_default};

/// What came of one edit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EditOutcome {
    /// The edit in words. Its wording may change.
    pub edit: String,
    /// Where it acted, or was to act. Those of a region are its lowest and its highest corner.
    #[schemars(with = "Vec<[f32; 3]>")]
    pub places: Vec<Vec3>,
    /// Why it does not fit the map, if it does not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub misfit: Option<EditFailure>,
    /// If only one way of a two-way link fails, where that way begins and ends.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "Option<[[f32; 3]; 2]>")]
    pub failed_way: Option<[Vec3; 2]>,
    /// The tags and ways that the level lacks because of it, in words. Their wording may change.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lost: Vec<String>,
}

/// Why an edit does not fit its map. It then has no effect, unless it is `forced`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each has its words")]
pub enum EditFailure {
    NoEntity,
    SharedName,
    NoFloor,
    Unreached,
    Occupied,
    Needed,
    Unproved,
    Forced,
    NoDoor,
    OutOfReach,
    NoObject,
    NoShape,
    NoWaypoint,
    NoLink,
    NoTag,
    Remote,
}

impl EditOutcome {
    /// What is wrong with the edit, and the remedy.
    pub fn fault(&self) -> Option<(String, &'static str)> {
        let misfit = self.misfit?;
        let [fault, remedy] = misfit.in_words();
        let Some([from, to]) = self.failed_way.map(|way| way.map(coordinates)) else {
            return Some((fault.into(), remedy));
        };
        let remedy = match misfit {
            EditFailure::Unproved => {
                "link only the way that works; forcing the link keeps the other unproved"
            }
            _ => remedy,
        };
        Some((format!("{fault}: the way from {from} to {to} fails, and the other way works"), remedy))
    }

    /// The same for the edit of this number, which it names.
    pub fn complaint(&self, number: usize) -> Option<(String, &'static str)> {
        let (fault, remedy) = self.fault()?;
        Some((format!("edit {number} ({}): {fault}", self.edit), remedy))
    }
}

impl EditFailure {
    /// What is wrong, and the remedy.
    pub const fn in_words(self) -> [&'static str; 2] {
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

    /// Whether the edit only has nothing to take away, so that the level is as its author wants it.
    pub const fn is_idle(self) -> bool {
        matches!(self, Self::NoWaypoint | Self::NoLink | Self::NoTag | Self::Remote)
    }
}
