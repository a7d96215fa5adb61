//! The flags that waypoint formats have between them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A flag on a waypoint, as an edit or another program's graph gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum NodeFlag {
    /// Bots come to a halt here.
    Stop,
    /// Bots lie in wait here.
    Camper,
    /// Bots snipe from here.
    Sniper,
    /// A weapon lies here.
    Weapon,
    /// Ammunition lies here.
    Ammo,
    /// A health pickup lies here.
    Health,
    /// Armor lies here.
    Armor,
    /// A health charger can be used from here.
    HealthCharger,
    /// An armor charger can be used from here.
    ArmorCharger,
    /// A button can be pressed from here.
    Button,
    /// A button can be shot from here.
    SeeButton,
    /// Bots press the use key here.
    Use,
    /// The waypoint is on a lift.
    Lift,
    /// The waypoint is on a ladder.
    Ladder,
    /// There is no room to stand.
    Crouch,
    /// There is a flag to take here, or hostages are brought here.
    Flag,
    /// There is a control point or a bomb site here.
    Point,
    /// Only team 2 may go here.
    FirstTeam,
    /// Only team 3 may go here.
    SecondTeam,
    /// The way here is blocked when the map starts.
    OpensLater,
    /// An engineer builds a sentry gun here.
    Sentry,
    /// An engineer builds the entrance of a teleporter here.
    TeleporterEntrance,
    /// An engineer builds the exit of a teleporter here.
    TeleporterExit,
    /// There is a resupply locker here.
    Resupply,
    /// A machine gun is set up here.
    MachineGun,
    /// Bombs are handed out here.
    BombDispenser,
    /// The way here is blocked until a bomb opens it.
    BombWall,
    /// Bots open the door that lies ahead.
    Door,
    /// Bots do not lead hostages this way.
    NoHostages,
    /// Bots may go by way of here to their objective.
    Route,
}

impl NodeFlag {
    /// The flags by which bots find an objective.
    pub const OBJECTIVES: [Self; 3] = [Self::Point, Self::Flag, Self::BombDispenser];

    /// Whether the flag needs a direction to look in.
    pub const fn is_aimed(self) -> bool {
        match self {
            Self::Camper
            | Self::Sniper
            | Self::HealthCharger
            | Self::ArmorCharger
            | Self::Button
            | Self::SeeButton
            | Self::Sentry
            | Self::TeleporterEntrance
            | Self::TeleporterExit
            | Self::MachineGun
            | Self::Use => true,
            Self::Stop
            | Self::Weapon
            | Self::Ammo
            | Self::Health
            | Self::Armor
            | Self::Lift
            | Self::Ladder
            | Self::Crouch
            | Self::Flag
            | Self::Point
            | Self::FirstTeam
            | Self::SecondTeam
            | Self::OpensLater
            | Self::Resupply
            | Self::BombDispenser
            | Self::BombWall
            | Self::Door
            | Self::NoHostages
            | Self::Route => false,
        }
    }
}
