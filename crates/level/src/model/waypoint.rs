//! Waypoints: the positions that links join.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tag::Tag;

/// The id of a waypoint, which is its index in `waypoints`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct WaypointId(pub u32);

impl WaypointId {
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A position at which the player's hull fits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Waypoint {
    /// The middle of the bottom of the hull.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The id of the area that the waypoint belongs to.
    pub area: u32,
    /// What a player finds or can do here.
    pub tags: Vec<Tag>,
}

impl Waypoint {
    pub fn has(&self, tag: &Tag) -> bool {
        self.tags.contains(tag)
    }

    /// Whether players start here.
    pub fn is_spawn(&self) -> bool {
        self.tags.iter().any(|tag| matches!(tag, Tag::Spawn { .. }))
    }

    /// Whether something can be picked up here.
    pub fn is_pickup(&self) -> bool {
        self.tags.iter().any(|tag| tag.pickup_class().is_some())
    }
}
