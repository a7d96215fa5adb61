//! The values of the entity table's columns. The file spells them in snake case.

use serde::Deserialize;

/// How much of a class is modelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Coverage {
    /// Its row says how it affects routes.
    Modelled,
    /// It changes no route, whatever inputs it gets.
    Inert,
    /// It may do more than its row says, if it has one.
    #[default]
    Unmodelled,
}

/// The broad sort of an entity, which holds whether or not its class is modelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClassFamily {
    #[default]
    Other,
    /// An invisible volume that reacts to what enters it.
    Trigger,
    /// An effect, such as a beam or a sprite.
    Effect,
    /// A model that the physics engine moves.
    PhysicsProp,
    /// Brushes that the physics engine moves.
    PhysicsBrush,
}

/// The behaviour of a class. Each role has code that reads the entity's keyvalues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntityRole {
    /// No behaviour is modelled.
    #[default]
    Passive,
    /// The entity that holds the map's own settings.
    World,

    /// Slides along `movedir` by its own size, less `lip`.
    SlidingDoor,
    /// Brushes that turn by `distance` degrees.
    RotatingDoor,
    /// A model that swings on its origin.
    PropDoor,
    /// Slides by `movedistance`, and only inputs move it.
    LinearMover,
    /// A lift that is built at its top, and goes down by `height`.
    Platform,
    /// A lift between the heights of `bottom` and `top`.
    Elevator,
    /// Follows a chain of path nodes.
    Train,
    PathNode,
    /// Follows a chain of path corners, and only forwards.
    CornerTrain,
    PathCorner,
    /// The space from which the train that it names is driven.
    TrainControls,

    /// Slides in when it is pressed.
    Button,
    /// A lever, which turns when it is pressed.
    RotatingButton,
    /// Turns while the use key is held.
    Wheel,

    /// Fires once the use key has been held for `use_time`.
    TimedButton,
    /// Fires when a player who is in it looks at its `target`.
    Look,
    /// Fires outputs when something enters or leaves it.
    Trigger,
    /// A trigger that is removed after the first touch.
    TriggerOnce,
    /// An exit that leads to the map named by its `map` key.
    ChangeLevel,
    /// An exit that ends the match.
    GameEnd,
    /// An exit that is used, to begin the last fight of a campaign.
    Finale,

    /// Brushes that stay in place.
    Wall,
    /// A wall whose `solidity` key says whether inputs switch it.
    Brush,
    /// A wall that can spin. It is modelled at rest.
    Rotator,
    /// A model that stays in place, and collides as its `solid` key says.
    DynamicProp,
    /// A line that hurts by its `damage` key.
    Beam,
    /// Blocks the enemies of the team that owns a respawn room.
    TeamBarrier,
    /// Blocks physics objects, and lets players through.
    PhysicsClip,
    /// A line from `point0` to `point1` that players climb.
    Ladder,
    /// A place at which players leave such a ladder.
    LadderDismount,

    /// Brushes that break when their `health` is used up.
    Breakable,
    /// A pane that any shot breaks.
    BreakableSurface,
    /// Loose brushes, which count as a breakable while nothing can set them in motion.
    Physbox,

    /// Fires when the map has loaded.
    Auto,
    Relay,
    /// A relay that never ignores a trigger.
    PlainRelay,
    /// Such a relay whose keys name further targets.
    MultiManager,
    /// Counts the values that it gets in the order of its cases.
    Combination,
    Branch,
    BranchListener,
    Case,
    Compare,
    Timer,
    Counter,
    /// Tests an activator. The `filter` column says for what.
    Filter,
    /// Lets the doors and buttons that name it work once each entity that targets it has used it.
    Master,
    /// Sets a state that lasts from map to map.
    Global,
    /// Spawns the entities that it names.
    Template,
    /// Spawns a template's entities at its own position.
    EntityMaker,
    /// Moves its `target` to its own position.
    PointTeleport,
    /// Changes a player's speed, and takes keys away.
    SpeedMod,
    /// Deals `damage` to its `damagetarget`, or else to all within `damageradius`.
    PointHurt,
    /// Ends the attempt, and loads the last save.
    LoadSaved,
    /// Gives its activator the items that its keys name.
    Equip,
    /// Takes a player's weapons away.
    WeaponStrip,
    /// Plays for a while, and fires outputs as it does.
    Scene,
    /// A scene for the character `m_iszEntity`, who may walk to it first. `m_iszNextScript` follows it.
    Sequence,
    /// Sends the character `m_iszEntity` to `goalent`.
    Schedule,
    /// A character that players can kill.
    Enemy,
    /// Spawns characters of the class `NPCType`, or copies of `TemplateName`.
    CharacterMaker,
}

impl EntityRole {
    pub const fn is_button(self) -> bool {
        matches!(self, Self::Button | Self::RotatingButton | Self::Wheel | Self::TimedButton)
    }

    /// Whether it is a door that takes the `Lock` and `Unlock` inputs, as lifts and linear movers do not.
    pub const fn is_lockable_door(self) -> bool {
        matches!(self, Self::SlidingDoor | Self::RotatingDoor | Self::PropDoor)
    }

    pub const fn is_brush_door(self) -> bool {
        matches!(self, Self::SlidingDoor | Self::RotatingDoor)
    }

    /// Whether it reads its `master` key.
    pub const fn obeys_master(self) -> bool {
        self.is_brush_door() || matches!(self, Self::Button | Self::RotatingButton)
    }

    /// Whether it does nothing but turn inputs into outputs.
    pub const fn only_passes_signals_on(self) -> bool {
        matches!(self, Self::Relay | Self::Branch | Self::Case | Self::Compare | Self::Counter)
    }
}

/// A fact about a class that is independent of its role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClassTrait {
    /// It is there to be broken, so unless it is flat it is a crate and no doorway.
    Breakable,
    /// It is a character, or brings some into the map, and so may set off triggers.
    Character,
    /// It is fixed to a wall, although a profile may list it as a pickup.
    Charger,
    /// Its model says whether damage breaks it, and its `health` key is ignored.
    HealthFromModel,
    /// Players may get a weapon out of it, such as a grenade.
    HoldsWeapon,
    /// It is a weapon that does no damage where it is aimed.
    Harmless,
    /// It destroys the physics objects that touch it, whatever its flags.
    DestroysObjects,
    /// It holds players for a while, or until it is switched off.
    Cutscene,
    /// It does the damage of its `iMagnitude` when it gets an input.
    Explodes,
    /// Plans and pictures call it a door.
    Door,
    /// As an objective it is something to carry or to carry to, rather than a control point.
    Flag,
    /// As a character it goes along with players.
    Follows,
    /// It may let players climb.
    Ladder,
    /// It marks the same place in two maps, so that players keep their position across a level transition.
    Landmark,
    /// The game creates such entities while it runs, so an output may target the class in a map that has none.
    MadeInPlay,
    /// As a weapon it reaches no further than an arm.
    Melee,
    /// Players push it over the floor whatever it weighs, and never lift it.
    Pushed,
    /// As an enemy it is a target on a track, which can be hit only once it is started.
    PopsUp,
    /// It comes back after it is destroyed.
    Respawns,
    /// It holds an object up without driving it.
    Suspends,
    /// As a filter it goes by team alone, so renaming a player makes no difference to it.
    TestsTeam,
    /// An exit whose landmark has its name works only for a player who touches it.
    TransitionVolume,
    /// Players drive it.
    Vehicle,
}

/// What an entity does to whoever is in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TouchEffect {
    #[default]
    Nothing,
    /// Deals `damage` each second to those whom its flags and filter admit.
    Hurt,
    /// Kills every player, whatever its flags and filter.
    Kill,
    /// Deals `damage` each second along a line between two points.
    Beam,
    /// Pushes along `pushdir` at `speed`.
    Push,
    /// Throws at `playerspeed`, along `launchdirection` or at `launchtarget`.
    Catapult,
    /// Carries whoever stands on it along `movedir` at `speed`.
    Convey,
    /// Sets the gravity of every player to `gravity`, whatever its flags and filter. That lasts.
    Gravity,
    /// Moves to `target`, or by the offset from `landmark` to that.
    Teleport,
    /// Deletes physics objects.
    Remove,
}

impl TouchEffect {
    /// Whether it is a volume that hurts or moves players.
    pub const fn acts_on_players(self) -> bool {
        matches!(self, Self::Hurt | Self::Kill | Self::Push | Self::Catapult | Self::Gravity | Self::Teleport)
    }

    /// Whether the entity's spawnflags and filter choose the players that it acts on.
    pub const fn is_filtered(self) -> bool {
        matches!(self, Self::Hurt | Self::Push | Self::Catapult | Self::Teleport)
    }
}

/// What a filter tests.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FilterTest {
    /// The activator's name, against `filtername`.
    Name,
    /// The activator's class, against `filterclass`.
    Class,
    /// That the activator is heavier than `filtermass`.
    Mass,
    /// The activator's team, against the key that is given here.
    Team(String),
    /// All or any of up to five other filters.
    Multi,
    /// The type of the damage that an entity takes.
    DamageType,
}

/// What one input does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InputEffect {
    Enable,
    Disable,
    Toggle,
    /// Makes it do its one job.
    Trigger,
    /// Stops what it is playing.
    Cancel,
    /// Removes the entity.
    Kill,
    /// Runs its parameter as a script or a console command.
    Script,
    /// Ends the game, as the last credits do.
    EndsGame,
    /// Changes no route.
    Inert,
    /// Changes the entity in a way that has no state here.
    Unmodelled,
}

/// What inputs may do to an entity that has no modelled behaviour, besides making it fire outputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OtherInputs {
    /// Anything.
    #[default]
    Unmodelled,
    /// Nothing that changes a route.
    Inert,
}

/// When one output fires.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OutputEffect {
    /// The role fires it under this name.
    Modelled,
    /// Whenever the role fires one of these.
    As(Vec<String>),
    /// Once, when the map has loaded.
    AtSpawn,
    /// Never, because the class lacks it.
    Inert,
    /// Only in a fight.
    Combat,
    /// It is not modelled either, but fires sooner or later for a player who waits near the entity.
    Awaited,
    /// It may fire at any time.
    Unmodelled,
}
