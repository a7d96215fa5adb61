//! The players and their goal.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_entity_io::{DeviceId, EntityRef};

use super::waypoint::WaypointId;
use crate::defaults::is_default;

/// The most players that a level can be made for.
pub const MAX_PLAYERS: u32 = 128;

/// The size of the player's collision hull.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlayerSize {
    /// The side of the hull along both x and y.
    pub width: f32,
    /// The height of the hull when the player stands.
    pub standing_height: f32,
    /// The height of the hull when the player crouches.
    pub crouched_height: f32,
}

impl Default for PlayerSize {
    fn default() -> Self {
        Self { width: 32.0, standing_height: 72.0, crouched_height: 36.0 }
    }
}

/// How many play, where they start and what they carry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Players {
    /// The number of players.
    pub count: u32,
    /// The waypoints at which they start, if `MAP.toml` gives any. Otherwise they start at the spawns.
    #[serde(skip_serializing_if = "is_default")]
    pub starts: Vec<WaypointId>,
    /// The class names of the weapons that each player starts with.
    pub weapons: Vec<String>,
    /// Whether they start with the gravity gun.
    #[serde(skip_serializing_if = "is_default")]
    pub gravity_gun: bool,
    /// Whether they start with a weapon that has a scope.
    #[serde(skip_serializing_if = "is_default")]
    pub scope: bool,
    /// Whether it takes a weapon with a scope to shoot a button.
    #[serde(skip_serializing_if = "is_default")]
    pub needs_scope: bool,
    /// Whether they come from another map, and may bring any weapon along.
    #[serde(skip_serializing_if = "is_default")]
    pub may_arrive_armed: bool,
    /// Their top speed on level ground, in units per second.
    pub speed: f32,
}

impl Default for Players {
    fn default() -> Self {
        Self {
            count: 1,
            starts: Vec::new(),
            weapons: Vec::new(),
            gravity_gun: false,
            scope: false,
            needs_scope: false,
            may_arrive_armed: false,
            speed: 320.0,
        }
    }
}

/// Where the players must get to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Goal {
    /// The position that `MAP.toml` gives, or the middle of the entity.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The goal's entity. Absent if `MAP.toml` gives a position.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entity: Option<EntityRef>,
    /// The device that must be activated, if the goal is a level exit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub device: Option<DeviceId>,
    /// The waypoint at the goal. Absent if no route to it was found.
    #[serde(default, skip_serializing_if = "is_default")]
    pub waypoint: Option<WaypointId>,
}
