//! Links: the proved moves between waypoints.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_entity_io::{DeviceId, DeviceState};
use waysmith_game::Modifiers;

use super::link_kind::LinkKind;
use super::need::Need;
use super::waypoint::WaypointId;
use crate::defaults::is_default;

/// A move that a simulated player has made. The player starts at rest on `from`, looks at `to`, holds the forward key,
/// and does whatever `kind` and the other fields add.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Link {
    /// The waypoint at which the move begins.
    pub from: WaypointId,
    /// The waypoint at which the move ends.
    pub to: WaypointId,
    /// The kind of move.
    pub kind: LinkKind,
    /// The keys that the player presses, and their timing.
    #[serde(flatten)]
    pub technique: Technique,
    /// The position of the feet when the jump key is pressed.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "Option<[f32; 3]>")]
    pub take_off: Option<Vec3>,
    /// The move has no jump, and the player slides along a wall. It may fail from a slightly different start.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scrapes: bool,
    /// The health that the move costs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage: u32,
    /// The conditions that must all hold for the move to work.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs: Vec<Need>,
    /// What carries the player, on a link of kind `lift`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ride: Option<Ride>,
    /// The ids of the triggers that the player touches on the way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub touches: Vec<u32>,
    /// The floor along the link is dark in the map's lightmaps.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flashlight: bool,
    /// The move failed in the simulation, and an edit in `MAP.toml` keeps it nevertheless.
    #[serde(default, skip_serializing_if = "is_default")]
    pub forced: bool,
}

impl Link {
    /// How much further a player would rather walk, in map units, than lose the health that the link costs.
    pub fn detour_worth(&self) -> f32 {
        const PER_POINT_OF_HEALTH: f32 = 20.0;
        self.damage as f32 * PER_POINT_OF_HEALTH
    }

    /// The device that teleports the player, if the link is no move of the player's own.
    pub fn sent_by(&self) -> Option<DeviceId> {
        match self.needs[..] {
            [Need::Device { device, .. }]
                if self.kind == LinkKind::Teleport && self.technique.via.is_none() =>
            {
                Some(device)
            }
            _ => None,
        }
    }

    /// The id of the box that a climb goes over, if that lies in place from the start.
    pub fn resting_box(&self) -> Option<u32> {
        self.needs.iter().find_map(|need| match need {
            Need::Box { boxes, in_place: true, .. } => boxes.first().copied(),
            _ => None,
        })
    }

    /// Whether it is a climb for which a player has to bring a box.
    pub fn takes_box(&self) -> bool {
        self.kind == LinkKind::Climb && self.resting_box().is_none()
    }

    /// A link that takes no key but the forward one, has no conditions and does no damage.
    pub fn plain(from: WaypointId, to: WaypointId, kind: LinkKind) -> Self {
        Self {
            from,
            to,
            kind,
            technique: Technique::default(),
            take_off: None,
            scrapes: false,
            damage: 0,
            needs: Vec::new(),
            ride: None,
            touches: Vec::new(),
            flashlight: false,
            forced: false,
        }
    }
}

/// What the player does besides steering at the end of a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Technique {
    /// The crouch key is held all the way.
    #[serde(skip_serializing_if = "is_default")]
    pub crouch: bool,
    /// The sprint key is held all the way.
    #[serde(skip_serializing_if = "is_default")]
    pub sprint: bool,
    /// The player lies prone all the way.
    #[serde(skip_serializing_if = "is_default")]
    pub prone: bool,
    /// The use key is tapped until the player is on a ladder.
    #[serde(skip_serializing_if = "is_default")]
    pub mount: bool,
    /// The crouch key goes down together with the jump key, which makes the highest crouch-jump.
    #[serde(skip_serializing_if = "is_default")]
    pub crouch_first: bool,
    /// When the jump key is pressed, in seconds from the start of the move.
    #[serde(skip_serializing_if = "is_default")]
    pub jump_at: Option<f32>,
    /// When the jump key is pressed again in the air, in seconds from the start of the move.
    #[serde(skip_serializing_if = "is_default")]
    pub air_jump_at: Option<f32>,
    /// A point to steer at until a teleport, a push trigger, a catapult or a conveyor takes effect.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "Option<[f32; 3]>")]
    pub via: Option<Vec3>,
    /// The gravity and the keys that the player begins with, if the map has changed them by then.
    #[serde(skip_serializing_if = "is_default")]
    pub modifiers: Modifiers,
    /// Players may also come here with other modifiers, with which the move fails.
    #[serde(skip_serializing_if = "is_default")]
    pub needs_modifiers: bool,
}

/// A trip on a lift or train.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ride {
    /// The lift or train.
    pub device: DeviceId,
    /// The state in which it arrives. The link's `needs` have the state in which it departs.
    pub to: DeviceState,
    /// The ids of the buttons that start the trip.
    pub buttons: Vec<u32>,
    /// The ids of the triggers that start the trip.
    #[serde(default, skip_serializing_if = "is_default")]
    pub triggers: Vec<u32>,
    /// The ids of the buttons that bring it to where the trip begins.
    #[serde(default, skip_serializing_if = "is_default")]
    pub call_buttons: Vec<u32>,
}
