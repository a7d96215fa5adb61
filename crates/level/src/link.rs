use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::WaypointId;

/// A move that the movement tick has made. The player starts at rest on `from`, looks at `to`, holds
/// the forward key, and does what `kind` and the other fields add.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Link {
    /// Where the move begins.
    pub from: WaypointId,
    /// Where it ends.
    pub to: WaypointId,
    /// What sort of move it is.
    pub kind: LinkKind,
    /// The keys and their timing.
    #[serde(flatten)]
    pub technique: Technique,
    /// The health that the move costs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage: u32,
}

/// The sorts of move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LinkKind {
    /// Upright, and on the ground all the way.
    Walk,
    /// Crouched, and on the ground all the way.
    Crouch,
    /// A jump that works with or without crouching in the air.
    Jump,
    /// A jump with the crouch key held from 0.1 s to 1 s after take-off.
    CrouchJump,
    /// Off an edge, with no jump.
    Drop,
    /// Onto, along or off a ladder.
    Ladder,
    /// Into, through or out of deep water.
    Swim,
    /// Through a teleport.
    Teleport,
    /// Carried by a push trigger, such as a jump pad.
    Push,
}

impl LinkKind {
    /// The name that files and messages use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Walk => "walk",
            Self::Crouch => "crouch",
            Self::Jump => "jump",
            Self::CrouchJump => "crouch-jump",
            Self::Drop => "drop",
            Self::Ladder => "ladder",
            Self::Swim => "swim",
            Self::Teleport => "teleport",
            Self::Push => "push",
        }
    }

    /// Whether the feet stay on the ground.
    pub const fn is_on_foot(self) -> bool {
        matches!(self, Self::Walk | Self::Crouch)
    }
}

/// What the player does besides steering at the target. Times are seconds from the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Technique {
    /// Crouch all the way.
    #[serde(skip_serializing_if = "is_default")]
    pub crouch: bool,
    /// Hold the sprint key.
    #[serde(skip_serializing_if = "is_default")]
    pub sprint: bool,
    /// When to jump.
    #[serde(skip_serializing_if = "is_default")]
    pub jump_at: Option<f32>,
    /// When to jump again, in the air.
    #[serde(skip_serializing_if = "is_default")]
    pub air_jump_at: Option<f32>,
    /// Steer at this point until a teleport or a push takes hold.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "Option<[f32; 3]>")]
    pub via: Option<Vec3>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
