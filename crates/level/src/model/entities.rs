//! The entities that players open, activate and carry.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_entity_io::{Activation, ControlEffect, DeviceId, DeviceState, EntityRef, TracedControl};

use super::waypoint::WaypointId;
use crate::defaults::is_default;

/// A door entity, whether it serves as a door, a lift or something else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Door {
    /// The entity.
    #[serde(flatten)]
    pub label: EntityRef,
    /// The device that models it.
    pub device: DeviceId,
    /// Its origin when the map starts. For a rotating door, that is the hinge.
    #[schemars(with = "[f32; 3]")]
    pub origin: Vec3,
    /// The lowest and the highest corner of its bounding box when it is closed.
    #[schemars(with = "[[f32; 3]; 2]")]
    pub bounds: [Vec3; 2],
    /// How far it slides from closed to open. Absent if it turns.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "Option<[f32; 3]>")]
    pub travel: Option<Vec3>,
    /// Its state when the map starts.
    pub start: DeviceState,
    /// Whether it is locked when the map starts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    /// The seconds for which it stays open before it closes by itself. Absent if it stays open.
    #[serde(default, skip_serializing_if = "is_default")]
    pub closes_after: Option<f32>,
    /// The ways in which a player can open it directly.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Vec<Activation>,
    /// The ids of the buttons that move, lock or unlock it.
    pub buttons: Vec<u32>,
    /// The ids of the triggers that move, lock or unlock it. If it opens directly, it is one of them itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub triggers: Vec<u32>,
    /// What the links that depend on it use it for. Absent if none does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Option<DoorRole>,
    /// The waypoints on its two sides, if it is a passage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sides: Option<[WaypointId; 2]>,
    /// Why no link depends on it, if none does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub untagged: Option<SkipReason>,
    /// Its model was not found, so it was given the size of the profile's stock door.
    #[serde(default, skip_serializing_if = "is_default")]
    pub assumed_size: bool,
}

/// What a door is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DoorRole {
    /// Links lead through it.
    Passage,
    /// Players ride on it.
    Lift,
    /// Links lead over it or past it, as with a bridge or a trap.
    Obstacle,
}

/// A button, a trigger, or any other entity that a player activates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Control {
    /// The entity.
    #[serde(flatten)]
    pub label: EntityRef,
    /// The device that models it.
    pub device: DeviceId,
    /// The lowest and the highest corner of the space that it takes up, wherever it may move.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "Option<[[f32; 3]; 2]>")]
    pub bounds: Option<[Vec3; 2]>,
    /// The ways in which a player can activate it.
    pub by: Vec<Activation>,
    /// The only team whose players can activate it. Absent if all can.
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: Option<u8>,
    /// It works only once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub once: bool,
    /// It is locked or disabled when the map starts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    /// The inputs that it sends, directly or indirectly, to entities that affect a route. The earliest comes first.
    pub effects: Vec<ControlEffect>,
    /// The ids of the unknowns that it activates. If there are none, it is fully modelled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unknowns: Vec<u32>,
    /// A physics object may enter or leave it in a way that the level's boxes do not account for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stray_objects: bool,
    /// The waypoints whose tags say how to activate it.
    pub waypoints: Vec<WaypointId>,
    /// Why it cannot be activated from any waypoint or link, if it cannot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub untagged: Option<SkipReason>,
}

impl From<&TracedControl> for Control {
    /// The control has no bounds and no waypoints yet.
    fn from(traced: &TracedControl) -> Self {
        let TracedControl { label, device, by, team, once, locked, effects, unknowns } = traced.clone();
        Self {
            label,
            device,
            bounds: None,
            by,
            team,
            once,
            locked,
            effects,
            unknowns,
            stray_objects: false,
            waypoints: Vec::new(),
            untagged: None,
        }
    }
}

/// Why a door, button or trigger has no part in the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    /// It is part of a template that nothing spawns, or is killed at the start.
    Absent,
    /// Players pass through it.
    NotSolid,
    /// It blocks the way only with a prop that is parented to it, and that prop's model was not found.
    MissingModel,
    /// It is locked, and nothing unlocks it.
    StaysLocked,
    /// Nothing moves it.
    NeverMoves,
    /// Only other entities can press it.
    NotForPlayers,
    /// No position was found from which a player can reach it.
    OutOfReach,
    /// Players can reach it, but no link depends on its state.
    NotInTheWay,
}

impl SkipReason {
    /// The name that files and messages use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Absent => "absent",
            Self::NotSolid => "not-solid",
            Self::MissingModel => "missing-model",
            Self::StaysLocked => "stays-locked",
            Self::NeverMoves => "never-moves",
            Self::NotForPlayers => "not-for-players",
            Self::OutOfReach => "out-of-reach",
            Self::NotInTheWay => "not-in-the-way",
        }
    }
}

/// A physics object that a player can stand on, or that sets a trigger off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LooseBox {
    /// The entity.
    #[serde(flatten)]
    pub label: EntityRef,
    /// Its length, width and height.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// Its mass in kilograms.
    pub mass: f32,
    /// The least that it takes to lift it. Absent if nothing in this game can.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lifted_by: Option<Lifter>,
    /// Its model was not found, so it was given the size of one of the profile's stock models.
    #[serde(default, skip_serializing_if = "is_default")]
    pub assumed_size: bool,
    /// Its mass was estimated from the profile's densities.
    #[serde(default, skip_serializing_if = "is_default")]
    pub assumed_mass: bool,
    /// It is too small or too uneven to stand on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_step: bool,
    /// The device that is on while it is there. Absent if it always is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub device: Option<DeviceId>,
    /// It is a wall while its `device` is on, and loose once that is gone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub frozen: bool,
    /// The ids of the triggers that it sets off where it first comes to rest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub starts_in: Vec<u32>,
    /// The ids of the triggers for boxes that do not notice this one, or may not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub refused_by: Vec<u32>,
    /// The waypoint from which it can be picked up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub waypoint: Option<WaypointId>,
}

impl LooseBox {
    /// The device and the state in which the box is there and loose, unless it always is.
    pub fn loose_while(&self) -> Option<(DeviceId, DeviceState)> {
        Some((self.device?, if self.frozen { DeviceState::Gone } else { DeviceState::On }))
    }
}

/// What it takes to lift a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Lifter {
    /// The use key, or the gravity gun.
    Hands,
    /// Only the gravity gun.
    GravityGun,
}
