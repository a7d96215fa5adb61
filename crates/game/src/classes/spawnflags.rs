//! Spawnflags by name. The entity table says which bit each is in each class.

use serde::Deserialize;
use waysmith_map::Entity;

/// A spawnflag that is modelled, named after its check box in Hammer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spawnflag {
    // Doors, buttons and trains.
    StartsOpen,
    StartsLocked,
    Toggle,
    UseActivates,
    TouchActivates,
    DamageActivates,
    UseCloses,
    IgnoreUse,
    DontMove,
    ReverseDirection,
    OneWay,
    XAxis,
    YAxis,
    NewUseRules,
    FixedOrientation,
    NoPitch,
    NoUserControl,
    ForwardOnly,

    // Path nodes.
    Disabled,
    BranchReverse,
    /// The alternate path is enabled. Hammer has no check box for it.
    Alternate,
    DisableTrain,
    TeleportHere,
    WaitForRetrigger,

    // Collision.
    Passable,
    NotSolid,
    NotSolidToPlayers,
    /// Hammer's "Starts Invisible" and "Start with collision disabled".
    StartsOff,
    StartsOn,
    FakeLadder,
    NoPush,

    // Triggers.
    Clients,
    PhysicsObjects,
    Everything,
    OnlyClientsInVehicles,
    OnlyClientsOnFoot,
    Characters,
    Pushables,
    OnlyAllyCharacters,
    OnlyCharactersInVehicles,
    TouchesDebris,
    TeleportHome,
    UseOnly,
    DisableTouch,
    OnceOnly,
    ToPreviousChapter,

    // Breakables and physics objects.
    OnlyBreakOnTrigger,
    BreakOnTouch,
    BreakOnPressure,
    Debris,
    TouchesTriggers,
    NoCollisions,
    StartsAsleep,
    SpawnsAtStart,
    MotionDisabled,
    EnableMotionOnGravityGun,
    GravityGunNeverPicksUp,
    PreventPickup,
    // Scenes and characters.
    Repeatable,
    Template,
    InfiniteChildren,

    // Weapons.
    StartsConstrained,
    DenyPickup,

    // What decides whether an unmodelled class acts on players.
    NoDamage,
    PushesPlayers,
    FreezePlayer,
    InfiniteHold,

    // Speed modifiers.
    SuppressWeapons,
    SuppressJump,
    SuppressDuck,
    SuppressUse,
    SuppressSprint,
    SuppressAttack,

    // Logic and spawns.
    AllowFastRetrigger,
    Oscillator,
    DontRemoveTemplateEntities,
    PreserveNames,
    SetInitialState,
    Master,
}

/// The bits of the modelled spawnflags of one class.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct FlagBits(Vec<(Spawnflag, u32)>);

impl FlagBits {
    pub fn bit(&self, flag: Spawnflag) -> Option<u32> {
        self.0.iter().find(|(known, _)| *known == flag).map(|(_, bit)| *bit)
    }

    /// A flag that the class lacks is never set.
    pub fn is_set(&self, flag: Spawnflag, entity: &Entity) -> bool {
        self.bit(flag).is_some_and(|bit| entity.has_spawnflag_bits(bit))
    }

    /// Gives a bit a new meaning, or with `None` no modelled one.
    pub fn define(&mut self, bit: u32, flag: Option<Spawnflag>) {
        self.0.retain(|(known, known_bit)| *known_bit != bit && Some(*known) != flag);
        if let Some(flag) = flag {
            self.0.push((flag, bit));
        }
    }
}
