use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{DeviceId, DeviceState, WaypointId, is_default};

/// A move that the movement tick has made. The player starts at rest on `from`, looks at `to`, holds
/// the forward key, and does what `kind` and the other fields add.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    /// Where the feet are when the jump key is pressed.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "Option<[f32; 3]>")]
    pub take_off: Option<Vec3>,
    /// With no jump, the player slides along a wall on the way. Such a move may fail from a little aside.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scrapes: bool,
    /// The health that the move costs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage: u32,
    /// What must all hold for the move to work.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs: Vec<Need>,
    /// What carries the player, on a link of kind `lift`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ride: Option<Ride>,
    /// Indices of the triggers that the player touches on the way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub touches: Vec<u32>,
    /// The map's lighting leaves the way dark.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flashlight: bool,
    /// The move failed, and is there because the author insists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub forced: bool,
}

impl Link {
    /// A move with no keys but the forward one, which needs and costs nothing.
    pub fn plain(from: WaypointId, to: WaypointId, kind: LinkKind) -> Self {
        let (technique, take_off, scrapes, damage, needs, ride, touches, flashlight, forced) =
            Default::default();
        Self {
            from,
            to,
            kind,
            technique,
            take_off,
            scrapes,
            damage,
            needs,
            ride,
            touches,
            flashlight,
            forced,
        }
    }
}

/// A condition of a link or a tag. `states` lists those of which any one will do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the fields are indices into the lists of their names")]
pub enum Need {
    /// One of the doors is in a state.
    Door { door: u32, states: Vec<DeviceState> },
    /// Something that a player can break is broken.
    Break { device: DeviceId },
    /// Any other device is in a state.
    Device { device: DeviceId, states: Vec<DeviceState> },
    /// The player is in a team.
    Team { team: u8 },
    /// One of these boxes stands with the middle of its underside at `at`.
    Box {
        boxes: Vec<u32>,
        #[schemars(with = "[f32; 3]")]
        at: Vec3,
    },
}

/// A trip on a lift or train.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ride {
    /// What moves.
    pub device: DeviceId,
    /// The state that it ends in. The link's needs have the one that it begins in.
    pub to: DeviceState,
    /// The buttons that send it there.
    pub buttons: Vec<u32>,
    /// The triggers that do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub triggers: Vec<u32>,
    /// The buttons that bring it to where the ride begins.
    #[serde(default, skip_serializing_if = "is_default")]
    pub call_buttons: Vec<u32>,
}

/// The sorts of move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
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
    /// Standing on a lift or train while it moves.
    Lift,
    /// Onto a box that was put at the foot of a wall, and from there onto the wall.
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

/// Something that a move takes and that not every bot can do.
///
/// The generator prefers routes that take no skill, and an exporter leaves out the links that take one which its
/// bots lack. Both go by [`Skill::needed_for`], so that the routes which are preferred are those which are exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skill {
    Swim,
    Teleport,
    /// Steering into a push trigger, such as a jump pad.
    Push,
    /// Fetching a box and climbing from it.
    BoxClimb,
    Sprint,
    AirJump,
}

impl Skill {
    /// The skills that a move takes. That of its kind comes first.
    #[inline]
    pub fn needed_for(kind: LinkKind, technique: &Technique) -> impl Iterator<Item = Self> + use<> {
        let for_kind = match kind {
            LinkKind::Walk
            | LinkKind::Crouch
            | LinkKind::Jump
            | LinkKind::CrouchJump
            | LinkKind::Drop
            | LinkKind::Ladder
            | LinkKind::Lift => None,
            LinkKind::Swim => Some(Self::Swim),
            LinkKind::Teleport => Some(Self::Teleport),
            LinkKind::Push => Some(Self::Push),
            LinkKind::Climb => Some(Self::BoxClimb),
        };
        let sprint = technique.sprint.then_some(Self::Sprint);
        let air_jump = technique.air_jump_at.map(|_| Self::AirJump);
        for_kind.into_iter().chain(sprint).chain(air_jump)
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
