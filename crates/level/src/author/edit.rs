//! What an author changes in the generated graph.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::de::DeTable;

use super::Place;
use crate::{Aim, LinkKind, NodeFlag, is_default};

/// One change. Its places are looked up anew at each generation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
#[expect(missing_docs, reason = "each edit says what its places are")]
pub enum Edit {
    /// Puts a waypoint on the floor below `at`, and links it to its neighbours.
    Add { at: Place },
    /// Moves the waypoint at `from` to the floor below `to`, and proves its links again.
    Move { from: Place, to: Place },
    /// Takes the waypoint at `at` away, and joins its neighbours where a move does that.
    Remove { at: Place },
    /// Adds a link, and a waypoint at each end that has none.
    Link(LinkEdit),
    /// Takes a link away.
    Unlink {
        from: Place,
        to: Place,
        /// The way back too.
        #[serde(default, skip_serializing_if = "is_default")]
        both_ways: bool,
    },
    /// Tags the waypoint at `at`, which is added if there is none.
    Tag {
        at: Place,
        tag: NodeFlag,
        /// Where to look.
        aim: Option<Aim>,
        /// What to look at, instead of `aim`. A button is proved to work from there.
        target: Option<Place>,
    },
    /// Takes a tag from the waypoint at `at`.
    Untag {
        at: Place,
        /// The default is all that an edit can give.
        tag: Option<NodeFlag>,
    },
    /// Says that the object at `at` can be carried and stood on.
    Box {
        at: Place,
        /// Its length, width and height, if its model is not at hand.
        size: Option<[f32; 3]>,
    },
    /// Says that it cannot.
    NoBox { at: Place },
    /// Keeps waypoints, links and floor out of a region: the entity `at`, or the space round that position.
    KeepOut {
        at: Place,
        /// The opposite corner of a region that begins at `at`.
        to: Option<Place>,
        /// How far it reaches beyond those. The default is 64 for one position, and else 0.
        radius: Option<f32>,
    },
    /// Surveys the floor below `at` too, although no way to it is known.
    Seed { at: Place },
}

/// A link that the author wants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LinkEdit {
    /// Where it begins.
    pub from: Place,
    /// Where it ends.
    pub to: Place,
    /// The way back too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub both_ways: bool,
    /// The move. The default is the plainest that works.
    pub kind: Option<LinkKind>,
    /// When to jump, in seconds from the start.
    pub jump_at: Option<f32>,
    /// Hold the sprint key.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sprint: bool,
    /// Whether the way is dark. The default goes by the map's lighting.
    pub flashlight: Option<bool>,
    /// Keep it even if the move fails.
    #[serde(default, skip_serializing_if = "is_default")]
    pub force: bool,
    /// A door that must be open, if the link is forced.
    pub door: Option<Place>,
}

impl Edit {
    /// As the file has it after `do`.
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

    /// Where it acts.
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

    /// What would be wrong with it in any map, and the remedy.
    pub fn check(&self) -> Result<(), (&'static str, &'static str)> {
        let is_within = |number: &f32, low: f32, high: f32| (low..=high).contains(number);
        Err(match self {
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
            Self::Link(LinkEdit { kind: Some(LinkKind::Lift | LinkKind::Climb), .. }) => {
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
        })
    }
}

impl std::fmt::Display for Edit {
    /// Such as `link 0 64 0 to 96 64 0`.
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let places = Vec::from_iter(self.places().into_iter().map(Place::to_string)).join(" to ");
        write!(out, "{} {places}", self.name())?;
        match self {
            Self::Tag { tag, .. } | Self::Untag { tag: Some(tag), .. } => {
                out.write_str(": ").and_then(|()| tag.serialize(out))
            }
            Self::Link(LinkEdit { both_ways: true, .. }) | Self::Unlink { both_ways: true, .. } => {
                out.write_str(" and back")
            }
            _ => Ok(()),
        }
    }
}

/// The text of a file, with the words that edits choose from in lower case. Every byte keeps its place.
pub fn with_words_in_lower_case(text: &str) -> String {
    let (mut lowered, file) = (text.to_owned(), DeTable::parse_recoverable(text).0);
    let edits = file.get_ref().get("edits").and_then(|edits| edits.get_ref().as_array());
    for edit in edits.into_iter().flatten() {
        let words = ["do", "tag", "kind"].into_iter().filter_map(|key| edit.get_ref().get(key));
        words.for_each(|word| lowered.get_mut(word.span()).into_iter().for_each(str::make_ascii_lowercase));
    }
    lowered
}
