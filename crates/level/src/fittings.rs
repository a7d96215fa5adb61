//! What players open, press, carry and make for.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_entity_io::{Activation, ControlEffect, DeviceId, DeviceState, EntityRef, TracedControl};

use crate::{WaypointId, is_default};

/// A door entity, whatever it is used for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Door {
    /// The entity.
    #[serde(flatten)]
    pub label: EntityRef,
    /// Its part in the wiring.
    pub device: DeviceId,
    /// Its origin at the start, which is the hinge of a door that swings.
    #[schemars(with = "[f32; 3]")]
    pub origin: Vec3,
    /// The lowest and highest corner of it when closed.
    #[schemars(with = "[[f32; 3]; 2]")]
    pub bounds: [Vec3; 2],
    /// The state that players find it in.
    pub start: DeviceState,
    /// Whether they find it locked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    /// How many seconds it stays open before it closes by itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub closes_after: Option<f32>,
    /// How a player can open it directly.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Vec<Activation>,
    /// The buttons that move, lock or unlock it.
    pub buttons: Vec<u32>,
    /// The triggers that do, itself included.
    #[serde(default, skip_serializing_if = "is_default")]
    pub triggers: Vec<u32>,
    /// What it is to the links that depend on it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Option<DoorRole>,
    /// The waypoints on either side of a passage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sides: Option<[WaypointId; 2]>,
    /// Why no link depends on it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub untagged: Option<SkipReason>,
    /// Its model was missing, and it has the size of the profile's stock door.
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

/// A button, or anything else that a player sets off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Control {
    /// The entity.
    #[serde(flatten)]
    pub label: EntityRef,
    /// Its part in the wiring.
    pub device: DeviceId,
    /// How it is set off.
    pub by: Vec<Activation>,
    /// Only players of this team set it off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: Option<u8>,
    /// It works only once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub once: bool,
    /// Players find it locked or disabled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    /// What it does to the way through, earliest first.
    pub effects: Vec<ControlEffect>,
    /// Indices of the unknowns that it sets off. With none, it is fully modelled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unknowns: Vec<u32>,
    /// The waypoints whose tags say how to set it off.
    pub waypoints: Vec<WaypointId>,
    /// Why neither a waypoint nor a link sets it off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub untagged: Option<SkipReason>,
}

impl From<&TracedControl> for Control {
    /// The control has no waypoints yet.
    fn from(traced: &TracedControl) -> Self {
        let TracedControl { label, device, by, team, once, locked, effects, unknowns } = traced.clone();
        Self {
            label,
            device,
            by,
            team,
            once,
            locked,
            effects,
            unknowns,
            waypoints: Vec::new(),
            untagged: None,
        }
    }
}

/// Why a door or a control has no part in the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    /// It is part of a template that nothing spawns, or is killed at the start.
    Absent,
    /// Players pass through it.
    NotSolid,
    /// What bars the way is a prop that it carries, and the model of that was not found.
    MissingModel,
    /// It is locked, and nothing unlocks it.
    StaysLocked,
    /// Nothing moves it.
    NeverMoves,
    /// Only other entities can press it.
    NotForPlayers,
    /// No place was found from which a player gets at it.
    OutOfReach,
    /// Players get to it, but no route depends on where it stands.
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

/// A loose object that a player can stand on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LooseBox {
    /// The entity.
    #[serde(flatten)]
    pub label: EntityRef,
    /// Length, width and height.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// In kilograms.
    pub mass: f32,
    /// The least that lifts it, if anything in this game does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lifted_by: Option<Lifter>,
    /// Its model was missing, and it has the size of one of the profile's stock models.
    #[serde(default, skip_serializing_if = "is_default")]
    pub assumed_size: bool,
    /// Its mass comes from the profile's densities.
    #[serde(default, skip_serializing_if = "is_default")]
    pub assumed_mass: bool,
    /// The waypoint from which it is picked up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub waypoint: Option<WaypointId>,
}

/// What lifts a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Lifter {
    /// Bare hands, and so the gravity gun too.
    Hands,
    /// Only the gravity gun.
    GravityGun,
}

/// Where players must get to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Goal {
    /// The place, or the middle of the entity.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The entity, unless the author gave a position.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entity: Option<EntityRef>,
    /// The exit that must be set off, if the goal is one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub device: Option<DeviceId>,
    /// The waypoint at it, if a way there was found.
    #[serde(default, skip_serializing_if = "is_default")]
    pub waypoint: Option<WaypointId>,
}

/// Who plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Players {
    /// How many.
    pub count: u32,
    /// Where each begins, if the author says so. Otherwise they begin at the spawns.
    #[serde(skip_serializing_if = "is_default")]
    pub starts: Vec<WaypointId>,
    /// The class names of the weapons that each begins with.
    pub weapons: Vec<String>,
    /// Whether the gravity gun is among them.
    #[serde(skip_serializing_if = "is_default")]
    pub gravity_gun: bool,
    /// Whether one with a scope is.
    #[serde(skip_serializing_if = "is_default")]
    pub scope: bool,
    /// Whether only a weapon with a scope presses a button that is shot.
    #[serde(skip_serializing_if = "is_default")]
    pub needs_scope: bool,
    /// How many units they cover in a second, at their fastest on level ground.
    pub speed: f32,
}

impl Default for Players {
    fn default() -> Self {
        let (starts, weapons) = Default::default();
        Self { count: 1, starts, weapons, gravity_gun: false, scope: false, needs_scope: false, speed: 320.0 }
    }
}
