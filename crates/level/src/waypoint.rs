use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An index into the waypoints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct WaypointId(pub u32);

impl WaypointId {
    /// For indexing.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A place where the player's box fits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Waypoint {
    /// The middle of the feet.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// An index into the areas.
    pub area: u32,
    /// What is special about the place.
    pub tags: Vec<Tag>,
}

impl Waypoint {
    /// Whether it has this tag.
    pub fn has(&self, tag: &Tag) -> bool {
        self.tags.contains(tag)
    }

    /// Whether players start here.
    pub fn is_spawn(&self) -> bool {
        self.tags.iter().any(|tag| matches!(tag, Tag::Spawn { .. }))
    }

    /// Whether something can be picked up here.
    pub fn is_pickup(&self) -> bool {
        self.tags.iter().any(|tag| matches!(tag, Tag::Pickup { .. }))
    }
}

/// Something that holds at a waypoint.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Tag {
    /// Players start here, or land here after starting.
    Spawn {
        /// The class name of the spawn point.
        class: String,
    },
    /// A player here touches something that can be picked up.
    Pickup {
        /// The class name of the item.
        class: String,
    },
    /// There is no room to stand.
    Crouch,
    /// The player hangs on a ladder.
    Ladder,
    /// The player swims.
    Water,
}
