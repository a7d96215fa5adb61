//! Devices and wires: entities and their connections in terms that do not depend on entity classes.
//! The level file stores these types.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::entity_ref::EntityRef;

use crate::motion::{DoorStyle, Driving, TrackNode, Wheel};

/// An index into the devices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct DeviceId(pub u32);

impl DeviceId {
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// An entity that takes inputs and fires outputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Device {
    /// The entity.
    #[serde(flatten)]
    pub label: EntityRef,
    /// How it behaves.
    #[serde(flatten)]
    pub mechanism: Mechanism,
    /// Its memory when it is spawned.
    pub loaded: DeviceMemory,
    /// It is gone until a template spawns it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub templated: bool,
    /// It is a breakable that nothing can damage but the weapons that the map gives.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sheltered: bool,
    /// The state that players find it in, once the start-up events have run.
    pub start: DeviceState,
    /// Every state that entity I/O may bring it into.
    pub states: Vec<DeviceState>,
}

/// How a device behaves. Times are seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Mechanism {
    /// Slides or swings between closed and open. Many lifts and bridges are doors.
    Door {
        /// The time from one end to the other.
        seconds: f32,
        /// How long it stays open before it closes by itself.
        #[serde(default, skip_serializing_if = "is_default")]
        returns_after: Option<f32>,
        /// Using or touching it also closes it.
        #[serde(default, skip_serializing_if = "is_default")]
        toggles: bool,
        /// For a door that swings away from players: opened from this side, it goes to `open-back`.
        #[serde(default, skip_serializing_if = "is_default")]
        #[schemars(with = "Option<[f32; 3]>")]
        front: Option<Vec3>,
        /// Which of the engine's rules it follows.
        #[serde(default, skip_serializing_if = "is_default")]
        style: DoorStyle,
        /// The other positions that it is sent to, where 0 is closed and 1 open. Its state at one is the index.
        #[serde(default, skip_serializing_if = "is_default")]
        stops: Vec<f32>,
        /// The longest time from one end to the other, if a wheel or an input slows it.
        #[serde(default, skip_serializing_if = "is_default")]
        slowest: Option<f32>,
    },
    /// Runs along a track. Its state is the node that it is at, or passed last.
    Train {
        /// The time from each node to the next. On a track that loops, the last leads to node 0.
        legs: Vec<f32>,
        /// Whether the track loops.
        #[serde(default, skip_serializing_if = "is_default")]
        loops: bool,
        /// Each node, if the track is more than a line or a loop. `legs` then has the time to the `next` of each.
        #[serde(default, skip_serializing_if = "is_default")]
        nodes: Vec<TrackNode>,
        /// How players drive it, if they can.
        #[serde(default, skip_serializing_if = "is_default")]
        driving: Option<Driving>,
    },
    /// On while it is pressed in.
    Button {
        /// The time that it takes to move in.
        seconds: f32,
        /// How long it stays in before it comes out by itself.
        #[serde(default, skip_serializing_if = "is_default")]
        returns_after: Option<f32>,
        /// A second press brings it out.
        #[serde(default, skip_serializing_if = "is_default")]
        toggles: bool,
        /// Damage presses it.
        #[serde(default, skip_serializing_if = "is_default")]
        shot_presses: bool,
        /// Although it toggles, a touch or a shot does not bring it out.
        #[serde(default, skip_serializing_if = "is_default")]
        only_use_releases: bool,
        /// It is a wheel, which is on at the far end of its turn.
        #[serde(default, skip_serializing_if = "is_default")]
        wheel: Option<Wheel>,
    },
    /// Fires when something enters or leaves it, while it is on. It may also hurt, push or teleport.
    Trigger {
        /// It is gone after the first touch.
        #[serde(default, skip_serializing_if = "is_default")]
        once: bool,
        /// How long it keeps from firing `ontrigger` again, if that is long enough to matter.
        #[serde(default, skip_serializing_if = "is_default")]
        deaf_for: f32,
    },
    /// Ends the level. Its value is 1 once it has.
    Exit,
    /// A wall, prop, ladder or beam that is there while it is on.
    Switch,
    /// On until it is broken. Its value is its health.
    Breakable,
    /// Passes a trigger on while it is on.
    Relay {
        /// It is gone after the first time.
        #[serde(default, skip_serializing_if = "is_default")]
        once: bool,
        /// How long it ignores further triggers.
        #[serde(default, skip_serializing_if = "is_default")]
        deaf_for: f32,
    },
    /// Holds 0 or 1.
    Branch,
    /// Watches branches, and holds one bit for each.
    Listener {
        /// The number of branches.
        branches: u32,
    },
    /// Lets doors and buttons work while all of its sources are on.
    Master {
        /// The number of sources.
        sources: u32,
    },
    /// Compares a value with a list of texts.
    Case {
        /// The texts for `oncase01` and onwards. An unused case is empty.
        cases: Vec<String>,
        /// The numbers of the cases that its random picks give in turn, if the checker has fixed them.
        #[serde(default, skip_serializing_if = "is_default")]
        picks: Vec<u8>,
    },
    /// Compares its value with its reference.
    Compare,
    /// Holds a number. If both limits are 0, it has none.
    Counter {
        /// The lower limit.
        min: f32,
        /// The upper limit.
        max: f32,
    },
    /// Fires again and again while it is on.
    Timer {
        /// The time between two firings, or the longest if it is random.
        seconds: f32,
    },
    /// Tests the activator.
    Filter {
        /// Whether players pass.
        passes: bool,
        /// Only players of this team pass.
        #[serde(default, skip_serializing_if = "is_default")]
        team: Option<u8>,
    },
    /// Puts the player elsewhere. It is on from when it is triggered until it gets `return`.
    Teleport,
    /// Takes health from the player. It is on from when it is triggered until it gets `return`. Its value is 1
    /// while it goes on hurting by itself.
    Harm {
        /// The health that it takes.
        damage: f32,
        /// The damage counts from full health, whatever the player has left.
        #[serde(default, skip_serializing_if = "is_default")]
        sets_health: bool,
        /// The distance at which the damage has fallen to nothing, if it depends on that.
        #[serde(default, skip_serializing_if = "is_default")]
        radius: Option<f32>,
        /// Nothing in the map lets a player survive it.
        #[serde(default, skip_serializing_if = "is_default")]
        deadly: bool,
        /// It takes the suit away.
        #[serde(default, skip_serializing_if = "is_default")]
        strips_suit: bool,
    },
    /// On while the player has a weapon of one kind. Only a map that gives or takes weapons has these.
    Armed {
        /// The kind of weapon.
        with: WeaponKind,
    },
    /// On while the player's damage filter refuses falls.
    FallFilter,
    /// Changes the speed of the player who sets it off. Its value is the factor that it last gave.
    SpeedMod,
    /// Plays to its end once it is triggered. It is held until its actor is in the map.
    Scene {
        /// It is gone after it has played.
        #[serde(default, skip_serializing_if = "is_default")]
        once: bool,
    },
    /// An enemy, or a maker of characters. Its value is how many are alive, and its reference how many are still to
    /// come. It is on while it spawns them by itself.
    Characters {
        /// The most that are alive at a time.
        at_once: u32,
        /// It never runs out.
        #[serde(default, skip_serializing_if = "is_default")]
        endless: bool,
    },
    /// Waits for some values in order. Its value is how many it has had.
    Combination {
        /// The values.
        cases: Vec<String>,
    },
    /// Spawns other devices.
    Template,
    /// Fires `start` when the map has loaded.
    Start,
    /// Only fires its user outputs, and removes its children when it is removed.
    Passive,
    /// Stands for something that is not modelled. Its wires say what it may do.
    Unknown {
        /// It may act without any input.
        #[serde(default, skip_serializing_if = "is_default")]
        unprompted: bool,
    },
}

impl Mechanism {
    /// Whether it teleports or harms the player.
    pub const fn acts_on_player(&self) -> bool {
        matches!(self, Self::Teleport | Self::Harm { .. })
    }
}

/// What a weapon is good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum WeaponKind {
    /// It does damage within arm's reach, as every gun also does.
    Melee,
    /// It does damage from afar.
    Gun,
    /// It lifts boxes.
    GravityGun,
}

/// The position of a device that moves, or whether another is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DeviceState {
    /// A door is closed.
    Closed,
    /// A door is open.
    Open,
    /// A door has swung open the other way.
    OpenBack,
    /// A door is partly open, as it started.
    Ajar,
    /// Enabled, whole, or pressed in.
    On,
    /// Disabled, or not pressed.
    Off,
    /// Broken, killed, or not yet spawned.
    Gone,
    /// A train is at the node of its track that has this index, or a door at that one of its stops.
    #[serde(untagged)]
    Node(u32),
}

/// The whole state of a device.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeviceMemory {
    /// The state that it is in, or is moving to.
    pub state: DeviceState,
    /// A door or button is locked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    /// It is moving, ignoring triggers, or being touched.
    #[serde(default, skip_serializing_if = "is_default")]
    pub busy: bool,
    /// Its master is off, it is a disabled wheel, a train that waits at a corner, or a trigger that waits to fire again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub held: bool,
    /// The number that it holds. A train's is its share of its top speed, and negative going backwards.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: f32,
    /// A second number, such as what a compare compares with, or which switches of a train's track are set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reference: f32,
}

impl From<DeviceState> for DeviceMemory {
    fn from(state: DeviceState) -> Self {
        Self { state, locked: false, busy: false, held: false, value: 0.0, reference: 0.0 }
    }
}

/// An input that a device accepts. The names follow the engine's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DeviceInput {
    Use,
    Touch,
    Leave,
    /// Someone enters a trigger that is not empty.
    Join,
    /// Someone leaves a trigger, and is not the last.
    Part,
    Damage,
    Open,
    Close,
    Toggle,
    SetPosition,
    Lock,
    Unlock,
    Press,
    PressIn,
    PressOut,
    Enable,
    Disable,
    Break,
    Kill,
    Spawn,
    Finish,
    Forward,
    Backward,
    Stop,
    Resume,
    Reverse,
    SetSpeed,
    Trigger,
    CancelPending,
    FireUser,
    Test,
    Set,
    SetAndTest,
    ToggleAndTest,
    SetReference,
    Add,
    Subtract,
    Multiply,
    Divide,
    SetFlag,
    ClearFlag,
    ToggleFlag,
    Restart,
    Arrive,
    Halt,
    Return,
}

impl DeviceInput {
    /// Whether it takes no value, and does no more when it is repeated.
    pub const fn is_idempotent(self) -> bool {
        use DeviceInput::{Break, Close, Disable, Enable, Finish, Kill, Lock, Open, Unlock};
        matches!(self, Break | Close | Disable | Enable | Finish | Kill | Lock | Open | Unlock)
    }
}

/// A connection: when one device fires an output, another gets an input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Wire {
    /// The sender.
    pub from: DeviceId,
    /// The output's name in lower case.
    pub output: String,
    /// The receiver.
    pub to: DeviceId,
    /// The input that it gets.
    pub input: DeviceInput,
    /// The parameter. Without one, the output's own value is passed on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: Option<String>,
    /// The delay in seconds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub delay: f32,
    /// How often it fires before it is used up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub times: Option<u32>,
    /// A trigger fires it for each player or box, and not only for the first to enter or the last to leave.
    #[serde(default, skip_serializing_if = "is_default")]
    pub for_each: bool,
}

/// How a player activates something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Activation {
    /// With the use key.
    Use,
    /// By walking into it.
    Touch,
    /// With a weapon.
    Shoot,
    /// By putting a box in it.
    Box,
    /// By staying in it on purpose, such as to look at something.
    Stay,
}

/// An input that a control sends, directly or not, to a device that affects routes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ControlEffect {
    /// The device that gets the input.
    pub device: DeviceId,
    /// That device's index among the doors, if it is a door.
    #[serde(default, skip_serializing_if = "is_default")]
    pub door: Option<u32>,
    /// The input that it gets.
    pub input: DeviceInput,
    /// The parameter.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: Option<String>,
    /// The least delay, in seconds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub delay: f32,
    /// It happens only the first time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub once: bool,
    /// It depends on the state of a device in between, such as a counter.
    #[serde(default, skip_serializing_if = "is_default")]
    pub conditional: bool,
    /// It happens when the player or box leaves.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_leaving: bool,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
