use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_game::{ClassTrait, EntityClass};

use crate::{Activation, DeviceId, Need, NodeFlag, is_default};

/// An index into the waypoints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct WaypointId(pub u32);

impl WaypointId {
    /// For indexing.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A place where the player's box fits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Waypoint {
    /// The middle of the feet.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// An index into the areas.
    pub area: u32,
    /// What is special about the place.
    pub tags: Vec<Tag>,
}

impl Waypoint {
    /// Whether it has this tag.
    pub fn has(&self, tag: &Tag) -> bool {
        self.tags.contains(tag)
    }

    /// Whether players start here.
    pub fn is_spawn(&self) -> bool {
        self.tags.iter().any(|tag| matches!(tag, Tag::Spawn { .. }))
    }

    /// Whether something can be picked up here.
    pub fn is_pickup(&self) -> bool {
        self.tags.iter().any(|tag| tag.pickup_class().is_some())
    }
}

/// Where to look, in degrees: pitch, which is positive downwards, and yaw.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Aim(pub [f32; 2]);

impl Aim {
    /// Along a direction, to a hundredth of a degree.
    pub fn along(direction: Vec3) -> Self {
        let flat = direction.truncate();
        let angles = [Vec2::new(flat.length(), -direction.z).to_angle(), flat.to_angle()];
        Self(angles.map(|angle| (angle.to_degrees() * 100.0).round() / 100.0 + 0.0))
    }

    /// Of unit length.
    pub fn direction(self) -> Vec3 {
        let [pitch, yaw] = self.0.map(|angle| Vec2::from_angle(angle.to_radians()));
        (yaw * pitch.x).extend(-pitch.y)
    }
}

/// What a weapon can do besides hurting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Ability {
    /// It hits small things far away.
    Scope,
    /// It lifts boxes.
    GravityGun,
}

/// Something that holds at a waypoint. `class` is the entity's class name, `aim` is taken from the
/// player's eyes, and `needs` is what must hold for the line to be clear.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the fields mean the same in every tag")]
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
    /// A player here touches something that heals.
    Health { class: String },
    /// A player here touches armor.
    Armor { class: String },
    /// A player here touches some other item.
    Item { class: String },
    /// Holding the use key heals.
    HealthCharger { aim: Aim },
    /// Holding the use key gives armor.
    ArmorCharger { aim: Aim },
    /// A player here is at a bomb site, hostage, flag, control point or the like.
    Objective {
        class: String,
        #[serde(default, skip_serializing_if = "is_default")]
        name: String,
        #[serde(default, skip_serializing_if = "is_default")]
        team: Option<u8>,
    },
    /// A player here touches a way out of the level, which leads to `map`.
    Exit {
        #[serde(default, skip_serializing_if = "is_default")]
        map: String,
    },
    /// The level's goal.
    Goal,
    /// One of the buttons is within reach.
    Button {
        button: u32,
        aim: Aim,
        #[serde(default, skip_serializing_if = "is_default")]
        needs: Vec<Need>,
    },
    /// One of the buttons can be shot.
    SeeButton {
        button: u32,
        aim: Aim,
        #[serde(default, skip_serializing_if = "is_default")]
        needs: Vec<Need>,
    },
    /// One of the triggers, such as a door that opens by hand, can be set off.
    Trigger {
        trigger: u32,
        by: Activation,
        aim: Aim,
        #[serde(default, skip_serializing_if = "is_default")]
        needs: Vec<Need>,
    },
    /// One of the boxes lies near.
    Box {
        #[serde(rename = "box")]
        index: u32,
    },
    /// The place to wait for a lift, clear of its path.
    Wait { device: DeviceId },
    /// A covered place with long lines of sight.
    Sniper { aim: Aim },
    /// A corner that watches a way in.
    Camper { aim: Aim },
    /// A narrow ledge begins, so come to a halt first.
    Stop,
    /// An edit says so, or the graph that the level is based on, and it was not proved.
    Claimed {
        claim: NodeFlag,
        #[serde(default, skip_serializing_if = "is_default")]
        aim: Option<Aim>,
    },
    /// There is no room to stand.
    Crouch,
    /// The player hangs on a ladder.
    Ladder,
    /// The player swims.
    Water,
}

impl Tag {
    /// What other graphs would say of it, if they have a word for it.
    pub fn claim(&self) -> Option<(NodeFlag, Option<Aim>)> {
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
            _ => return None,
        })
    }

    /// For what someone says of a waypoint. Advice is taken as it is, and what can be false stays a claim.
    pub fn claiming(claim: NodeFlag, aim: Option<Aim>) -> Self {
        match (claim, aim) {
            (NodeFlag::Stop, _) => Self::Stop,
            (NodeFlag::Sniper, Some(aim)) => Self::Sniper { aim },
            (NodeFlag::Camper, Some(aim)) => Self::Camper { aim },
            _ => Self::Claimed { claim, aim },
        }
    }

    /// What must hold for its line to be clear.
    pub fn needs(&self) -> &[Need] {
        match self {
            Self::Button { needs, .. } | Self::SeeButton { needs, .. } | Self::Trigger { needs, .. } => needs,
            _ => &[],
        }
    }

    /// The class name of what is picked up, if anything is.
    pub fn pickup_class(&self) -> Option<&str> {
        match self {
            Self::Weapon { class, .. }
            | Self::Ammo { class }
            | Self::Health { class }
            | Self::Armor { class }
            | Self::Item { class } => Some(class),
            _ => None,
        }
    }
}
