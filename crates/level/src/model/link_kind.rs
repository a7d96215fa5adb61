//! The kinds of move. Every `match` on them names each kind, so that the compiler finds whatever a new one affects.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A kind of move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LinkKind {
    /// Walking upright, on the ground all the way.
    Walk,
    /// Walking crouched, on the ground all the way.
    Crouch,
    /// A jump that works with or without crouching in the air.
    Jump,
    /// A jump with the crouch key held from 0.1 s to 1 s after take-off.
    CrouchJump,
    /// Falling off an edge, with no jump.
    Drop,
    /// Climbing onto, along or off a ladder.
    Ladder,
    /// Swimming into, through or out of deep water.
    Swim,
    /// Going through a teleport.
    Teleport,
    /// Being carried by a push trigger, a catapult or a conveyor, or forcing a way against one.
    Push,
    /// Standing on a lift or train while it moves.
    Lift,
    /// Jumping onto a box that was put at the foot of a wall, and from there onto the wall.
    Climb,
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
            Self::Lift => "lift",
            Self::Climb => "climb",
        }
    }

    /// Whether the feet stay on the ground.
    pub const fn is_on_foot(self) -> bool {
        match self {
            Self::Walk | Self::Crouch => true,
            Self::Jump
            | Self::CrouchJump
            | Self::Drop
            | Self::Ladder
            | Self::Swim
            | Self::Teleport
            | Self::Push
            | Self::Lift
            | Self::Climb => false,
        }
    }

    /// Whether it is a jump, with or without a crouch in the air.
    pub const fn is_jump(self) -> bool {
        match self {
            Self::Jump | Self::CrouchJump => true,
            Self::Walk
            | Self::Crouch
            | Self::Drop
            | Self::Ladder
            | Self::Swim
            | Self::Teleport
            | Self::Push
            | Self::Lift
            | Self::Climb => false,
        }
    }

    /// Whether the move depends on a lift or a box, and so cannot be proved from its two ends alone.
    pub const fn uses_lift_or_box(self) -> bool {
        match self {
            Self::Lift | Self::Climb => true,
            Self::Walk
            | Self::Crouch
            | Self::Jump
            | Self::CrouchJump
            | Self::Drop
            | Self::Ladder
            | Self::Swim
            | Self::Teleport
            | Self::Push => false,
        }
    }

    /// Whether a player can make the move while carrying a box.
    pub const fn allows_carrying(self) -> bool {
        match self {
            Self::Ladder | Self::Swim | Self::Teleport | Self::Climb => false,
            Self::Walk
            | Self::Crouch
            | Self::Jump
            | Self::CrouchJump
            | Self::Drop
            | Self::Push
            | Self::Lift => true,
        }
    }

    /// Whether height that is lost on such a link counts as a fall.
    pub const fn can_fall(self) -> bool {
        match self {
            Self::Ladder | Self::Lift => false,
            Self::Walk
            | Self::Crouch
            | Self::Jump
            | Self::CrouchJump
            | Self::Drop
            | Self::Swim
            | Self::Teleport
            | Self::Push
            | Self::Climb => true,
        }
    }
}
