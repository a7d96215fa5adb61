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

/// What a player is called who has been given no name: Ada, Bruno and so on, and then Ada-2.
pub fn default_player_name(index: usize) -> String {
    const NAMES: [&str; 8] = ["Ada", "Bruno", "Carmen", "Dmitri", "Esther", "Farid", "Greta", "Hugo"];
    match (NAMES[index % NAMES.len()], index / NAMES.len()) {
        (name, 0) => name.into(),
        (name, round) => format!("{name}-{}", round + 1),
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
    /// Their names, as far as `MAP.toml` gives them.
    #[serde(skip_serializing_if = "is_default")]
    pub names: Vec<String>,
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
    /// Their top speed if they keep jumping, in a game where that is faster. It takes skill.
    #[serde(skip_serializing_if = "is_default")]
    pub hop_speed: Option<f32>,
    /// What limits `speed`, if that is a sprint that runs out.
    #[serde(skip_serializing_if = "is_default")]
    pub sprint: Option<SprintLimit>,
    /// The highest ledge that they can jump onto.
    pub jump_height: f32,
}

/// The power that a sprint uses up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SprintLimit {
    /// How long a sprint lasts on full power, in seconds.
    pub seconds: f32,
    /// How long the power takes to come back in full, in seconds.
    pub recharge_seconds: f32,
    /// The speed without a sprint, in units per second.
    pub run_speed: f32,
}

impl Players {
    /// What a player is called: the name from `MAP.toml`, or else the next usual one that is free.
    pub fn name(&self, player: usize) -> String {
        let is_free = |name: &String| !self.names.iter().any(|given| given.eq_ignore_ascii_case(name));
        self.names
            .iter()
            .cloned()
            .chain((0..).map(default_player_name).filter(is_free))
            .nth(player)
            .unwrap_or_default()
    }

    /// The time for a run by a rested player who sprints until the power is spent.
    pub fn seconds_to_run(&self, length: f32) -> f32 {
        self.seconds_with(length, |sprint| sprint.run_speed)
    }

    /// The time that no player beats, even by hopping or by sprinting again whenever there is power.
    pub fn least_seconds_to_run(&self, length: f32) -> f32 {
        if let Some(hop_speed) = self.hop_speed {
            return length / hop_speed;
        }
        self.seconds_with(length, |sprint| {
            let sprinted_share = sprint.seconds / (sprint.seconds + sprint.recharge_seconds);
            sprint.run_speed + (self.speed - sprint.run_speed) * sprinted_share
        })
    }

    fn seconds_with(&self, length: f32, speed_when_spent: impl Fn(SprintLimit) -> f32) -> f32 {
        let Some(sprint) = self.sprint else { return length / self.speed };
        let sprinted = length.min(sprint.seconds * self.speed);
        sprinted / self.speed + (length - sprinted) / speed_when_spent(sprint)
    }
}

impl Default for Players {
    fn default() -> Self {
        Self {
            count: 1,
            starts: Vec::new(),
            names: Vec::new(),
            weapons: Vec::new(),
            gravity_gun: false,
            scope: false,
            needs_scope: false,
            may_arrive_armed: false,
            speed: 320.0,
            hop_speed: None,
            sprint: None,
            jump_height: 72.0,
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
