//! Tags: what a player finds or can do at a waypoint.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_entity_io::{Activation, DeviceId};
use waysmith_game::{ClassTrait, EntityClass};

use super::aim::Aim;
use super::need::Need;
use super::node_flag::NodeFlag;
use crate::defaults::is_default;

/// What a weapon can do besides damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Ability {
    /// It can hit small targets far away.
    Scope,
    /// It can lift boxes.
    GravityGun,
}

/// How far away something is that must be damaged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ShotRange {
    /// It takes a gun.
    #[default]
    Far,
    /// A player who steps up to it or jumps may reach it with a melee weapon.
    Near,
    /// A melee weapon reaches it.
    Melee,
}

/// Something that a player finds or can do at a waypoint. In every tag, `class` is an entity's class name, `aim` is
/// where to look from the player's eyes, and `needs` are the conditions under which nothing blocks that line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Tag {
    /// Players start here, or land here after starting.
    Spawn {
        class: String,
        #[serde(default, skip_serializing_if = "is_default")]
        team: Option<u8>,
    },
    /// A player here touches a weapon.
    Weapon {
        class: String,
        #[serde(default, skip_serializing_if = "is_default")]
        ability: Option<Ability>,
    },
    /// A player here touches ammunition.
    Ammo { class: String },
    /// A player here touches a health pickup.
    Health { class: String },
    /// A player here touches armor.
    Armor { class: String },
    /// A player here touches some other pickup.
    Item { class: String },
    /// Holding the use key here restores health.
    HealthCharger { aim: Aim },
    /// Holding the use key here restores armor.
    ArmorCharger { aim: Aim },
    /// A player here is at a bomb site, hostage, flag, control point or the like.
    Objective {
        class: String,
        #[serde(default, skip_serializing_if = "is_default")]
        name: String,
        #[serde(default, skip_serializing_if = "is_default")]
        team: Option<u8>,
    },
    /// A player here touches a level exit, which leads to `map`.
    Exit {
        #[serde(default, skip_serializing_if = "is_default")]
        map: String,
    },
    /// This is the level's goal.
    Goal,
    /// The button with the id `button` is within reach.
    Button {
        button: u32,
        aim: Aim,
        #[serde(default, skip_serializing_if = "is_default")]
        needs: Vec<Need>,
    },
    /// The button with the id `button` can be shot from here.
    SeeButton {
        button: u32,
        aim: Aim,
        #[serde(default, skip_serializing_if = "is_default")]
        range: ShotRange,
        #[serde(default, skip_serializing_if = "is_default")]
        needs: Vec<Need>,
    },
    /// The trigger with the id `trigger`, such as a door that opens with the use key, can be activated from here in the
    /// way that `by` gives.
    Trigger {
        trigger: u32,
        by: Activation,
        aim: Aim,
        /// The waypoint is not in it. It is touched by a jump if it is overhead, and otherwise by walking up to a wall.
        #[serde(default, skip_serializing_if = "is_default")]
        from_outside: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        needs: Vec<Need>,
    },
    /// The box with the id `box` can be picked up from here.
    Box {
        #[serde(rename = "box")]
        index: u32,
    },
    /// This is the place to wait for the lift `device`, clear of its path.
    Wait { device: DeviceId },
    /// This is a covered position with long lines of sight.
    Sniper { aim: Aim },
    /// This is a corner with a view of an entrance.
    Camper { aim: Aim },
    /// A narrow ledge begins here, so a bot should come to a halt first.
    Stop,
    /// An edit, or the graph that the level is based on, gives the waypoint the flag `claim`. It has not been proved.
    Claimed {
        claim: NodeFlag,
        #[serde(default, skip_serializing_if = "is_default")]
        aim: Option<Aim>,
    },
    /// There is no room to stand.
    Crouch,
    /// The player is on a ladder.
    Ladder,
    /// The player is swimming.
    Water,
}

impl Tag {
    /// The flag and the aim that stand for this tag in other programs' graphs, if there are any.
    pub fn flag(&self) -> Option<(NodeFlag, Option<Aim>)> {
        Some(match self {
            Self::Weapon { .. } => (NodeFlag::Weapon, None),
            Self::Ammo { .. } => (NodeFlag::Ammo, None),
            Self::Health { .. } => (NodeFlag::Health, None),
            Self::Armor { .. } => (NodeFlag::Armor, None),
            Self::HealthCharger { aim } => (NodeFlag::HealthCharger, Some(*aim)),
            Self::ArmorCharger { aim } => (NodeFlag::ArmorCharger, Some(*aim)),
            Self::Objective { class, .. } if EntityClass::named(class).has_trait(ClassTrait::Flag) => {
                (NodeFlag::Flag, None)
            }
            Self::Objective { .. } => (NodeFlag::Point, None),
            Self::Button { aim, .. } => (NodeFlag::Button, Some(*aim)),
            Self::SeeButton { aim, .. } => (NodeFlag::SeeButton, Some(*aim)),
            Self::Sniper { aim } => (NodeFlag::Sniper, Some(*aim)),
            Self::Camper { aim } => (NodeFlag::Camper, Some(*aim)),
            Self::Stop => (NodeFlag::Stop, None),
            Self::Crouch => (NodeFlag::Crouch, None),
            Self::Ladder => (NodeFlag::Ladder, None),
            Self::Claimed { claim, aim } => (*claim, *aim),
            Self::Spawn { .. }
            | Self::Item { .. }
            | Self::Exit { .. }
            | Self::Goal
            | Self::Trigger { .. }
            | Self::Box { .. }
            | Self::Wait { .. }
            | Self::Water => return None,
        })
    }

    /// The tag for a flag that an edit or another program's graph gives. Advice is taken at face value, and a statement
    /// about the map is marked as unproved.
    pub fn from_flag(flag: NodeFlag, aim: Option<Aim>) -> Self {
        match (flag, aim) {
            (NodeFlag::Stop, _) => Self::Stop,
            (NodeFlag::Sniper, Some(aim)) => Self::Sniper { aim },
            (NodeFlag::Camper, Some(aim)) => Self::Camper { aim },
            _ => Self::Claimed { claim: flag, aim },
        }
    }

    /// The conditions under which nothing blocks the line of the tag's aim.
    pub fn needs(&self) -> &[Need] {
        match self {
            Self::Button { needs, .. } | Self::SeeButton { needs, .. } | Self::Trigger { needs, .. } => needs,
            Self::Spawn { .. }
            | Self::Weapon { .. }
            | Self::Ammo { .. }
            | Self::Health { .. }
            | Self::Armor { .. }
            | Self::Item { .. }
            | Self::HealthCharger { .. }
            | Self::ArmorCharger { .. }
            | Self::Objective { .. }
            | Self::Exit { .. }
            | Self::Goal
            | Self::Box { .. }
            | Self::Wait { .. }
            | Self::Sniper { .. }
            | Self::Camper { .. }
            | Self::Stop
            | Self::Claimed { .. }
            | Self::Crouch
            | Self::Ladder
            | Self::Water => &[],
        }
    }

    /// The class name of the entity, if the tag is that of a pickup.
    pub fn pickup_class(&self) -> Option<&str> {
        match self {
            Self::Weapon { class, .. }
            | Self::Ammo { class }
            | Self::Health { class }
            | Self::Armor { class }
            | Self::Item { class } => Some(class),
            Self::Spawn { .. }
            | Self::HealthCharger { .. }
            | Self::ArmorCharger { .. }
            | Self::Objective { .. }
            | Self::Exit { .. }
            | Self::Goal
            | Self::Button { .. }
            | Self::SeeButton { .. }
            | Self::Trigger { .. }
            | Self::Box { .. }
            | Self::Wait { .. }
            | Self::Sniper { .. }
            | Self::Camper { .. }
            | Self::Stop
            | Self::Claimed { .. }
            | Self::Crouch
            | Self::Ladder
            | Self::Water => None,
        }
    }
}
