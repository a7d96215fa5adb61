//! The mapper's changes to the generated graph.
//!
//! The `Debug` text of these types is hashed into a level's fingerprint, so renaming anything makes levels stale.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::de::DeTable;

use super::place::Place;
use crate::defaults::is_default;
use crate::model::{Aim, LinkKind, NodeFlag};

/// A change to the generated graph. Its places are looked up again each time that the level is generated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Edit {
    /// Puts a waypoint on the floor below `at`, and links it to its neighbours.
    Add { at: Place },
    /// Moves the waypoint at `from` to the floor below `to`, and proves its links again.
    Move { from: Place, to: Place },
    /// Removes the waypoint at `at`, and links its neighbours to each other where a player can make the move.
    Remove { at: Place },
    /// Adds a link, and a waypoint at each end that has none.
    Link(LinkEdit),
    /// Removes the link from the waypoint at `from` to the waypoint at `to`.
    Unlink {
        from: Place,
        to: Place,
        /// Whether to remove the link in the opposite direction too.
        #[serde(default, skip_serializing_if = "is_default")]
        both_ways: bool,
    },
    /// Tags the waypoint at `at`, which is added if there is none.
    Tag {
        at: Place,
        tag: NodeFlag,
        /// The direction to look in.
        aim: Option<Aim>,
        /// A place to look at, instead of `aim`. If it is a button, it is proved to work from the waypoint.
        target: Option<Place>,
    },
    /// Removes a tag from the waypoint at `at`.
    Untag {
        at: Place,
        /// The tag to remove. The default is every tag that an edit can add.
        tag: Option<NodeFlag>,
    },
    /// Makes the object at `at` a box, which can be carried and stood on.
    Box {
        at: Place,
        /// Its length, width and height, for when its model is not found.
        size: Option<[f32; 3]>,
    },
    /// Stops the object at `at` from being used as a box.
    NoBox { at: Place },
    /// Keeps waypoints, links and floor out of a region: the entity `at`, or the space around that position.
    KeepOut {
        at: Place,
        /// The opposite corner, for a region that has one corner at `at`.
        to: Option<Place>,
        /// How far the region is extended on every side. The default is 64 for a single position, and otherwise 0.
        radius: Option<f32>,
    },
    /// Adds the floor below `at` to the level, even though no route to it is known.
    Seed { at: Place },
}

/// A link to add.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LinkEdit {
    /// Where the link begins.
    pub from: Place,
    /// Where the link ends.
    pub to: Place,
    /// Whether to add a link in the opposite direction too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub both_ways: bool,
    /// The kind of move. The default is the simplest that works.
    pub kind: Option<LinkKind>,
    /// When to jump, in seconds from the start of the move.
    pub jump_at: Option<f32>,
    /// Whether to hold the sprint key.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sprint: bool,
    /// Whether the link is dark. The default comes from the map's lighting.
    pub flashlight: Option<bool>,
    /// Whether to keep the link even if the simulated player cannot make the move.
    #[serde(default, skip_serializing_if = "is_default")]
    pub force: bool,
    /// For a forced link, a door that must be open.
    pub door: Option<Place>,
}

impl Edit {
    /// The value of its `do` key.
    pub const fn name(&self) -> &'static str {
        match self {
            Self::Add { .. } => "add",
            Self::Move { .. } => "move",
            Self::Remove { .. } => "remove",
            Self::Link(_) => "link",
            Self::Unlink { .. } => "unlink",
            Self::Tag { .. } => "tag",
            Self::Untag { .. } => "untag",
            Self::Box { .. } => "box",
            Self::NoBox { .. } => "no-box",
            Self::KeepOut { .. } => "keep-out",
            Self::Seed { .. } => "seed",
        }
    }

    /// The places at which the edit acts.
    pub fn places(&self) -> Vec<&Place> {
        match self {
            Self::Move { from, to }
            | Self::Link(LinkEdit { from, to, .. })
            | Self::Unlink { from, to, .. } => {
                vec![from, to]
            }
            Self::KeepOut { at, to, .. } => std::iter::once(at).chain(to).collect(),
            Self::Add { at }
            | Self::Remove { at }
            | Self::Tag { at, .. }
            | Self::Untag { at, .. }
            | Self::Box { at, .. }
            | Self::NoBox { at }
            | Self::Seed { at } => vec![at],
        }
    }

    /// Checks whatever does not depend on the map. An error is a message and its remedy.
    pub fn check(&self) -> Result<(), (&'static str, &'static str)> {
        let is_within = |number: &f32, low: f32, high: f32| (low..=high).contains(number);
        let problem = match self {
            Self::Tag { tag, aim: None, target: None, .. } if tag.is_aimed() => {
                ("this tag needs a direction to look in", "give an aim as pitch and yaw, or a target")
            }
            Self::Tag { aim: Some(_), target: Some(_), .. } => {
                ("the tag has both an aim and a target", "give one of the two")
            }
            Self::Tag { aim: Some(Aim([pitch, yaw])), .. }
                if !is_within(pitch, -90.0, 90.0) || !is_within(yaw, -360.0, 360.0) =>
            {
                ("nobody can look that way", "give a pitch within 90 degrees, and a yaw within 360")
            }
            Self::Link(LinkEdit { kind: Some(kind), .. }) if kind.uses_lift_or_box() => {
                ("rides and climbs come from the map's lifts and boxes", "choose another kind, or none")
            }
            Self::Link(LinkEdit { jump_at: Some(seconds), .. }) if !is_within(seconds, 0.0, 10.0) => {
                ("the jump is not within the first 10 seconds", "give the seconds from the start of the link")
            }
            Self::Link(LinkEdit { jump_at: Some(_), kind: Some(kind), .. })
                if kind.is_on_foot() || *kind == LinkKind::Drop =>
            {
                ("this kind of link has no jump", "leave out the kind, or the time of the jump")
            }
            Self::Box { size: Some(size), .. } if !size.iter().all(|side| is_within(side, 1.0, 512.0)) => {
                ("no box has this size", "give three sides from 1 to 512")
            }
            Self::KeepOut { radius: Some(radius), .. } if !is_within(radius, 0.0, 32_768.0) => {
                ("no region has this radius", "give from 0 to 32768 units")
            }
            _ => return Ok(()),
        };
        Err(problem)
    }
}

impl std::fmt::Display for Edit {
    /// Such as `link 0 64 0 to 96 64 0`.
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let places = Vec::from_iter(self.places().into_iter().map(Place::to_string)).join(" to ");
        write!(out, "{} {places}", self.name())?;
        match self {
            Self::Tag { tag, .. } | Self::Untag { tag: Some(tag), .. } => {
                out.write_str(": ")?;
                tag.serialize(out)
            }
            Self::Link(LinkEdit { both_ways: true, .. }) | Self::Unlink { both_ways: true, .. } => {
                out.write_str(" and back")
            }
            _ => Ok(()),
        }
    }
}

/// The text of a file with each edit's `do`, `tag` and `kind` in lower case. Offsets stay valid for error messages.
pub(super) fn with_lower_case_keywords(text: &str) -> String {
    let mut lowered = text.to_owned();
    let (file, _) = DeTable::parse_recoverable(text);
    let edits = file.get_ref().get("edits").and_then(|edits| edits.get_ref().as_array());
    for edit in edits.into_iter().flatten() {
        for key in ["do", "tag", "kind"] {
            if let Some(value) = edit.get_ref().get(key)
                && let Some(keyword) = lowered.get_mut(value.span())
            {
                keyword.make_ascii_lowercase();
            }
        }
    }
    lowered
}
