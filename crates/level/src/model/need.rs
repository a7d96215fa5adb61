//! The conditions of links and tags.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_entity_io::{DeviceId, DeviceState};

use crate::defaults::is_default;

/// A condition of a link or a tag.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Need {
    /// The door with the id `door` is in any one of the `states`.
    Door { door: u32, states: Vec<DeviceState> },
    /// The `device`, which a player can break, is broken.
    Break { device: DeviceId },
    /// The `device`, which is not a door, is in any one of the `states`.
    Device { device: DeviceId, states: Vec<DeviceState> },
    /// The player is in this `team`.
    Team { team: u8 },
    /// Any one of the boxes with these ids stands with the middle of its underside at the position `at`.
    Box {
        boxes: Vec<u32>,
        #[schemars(with = "[f32; 3]")]
        at: Vec3,
        /// The box lies there from the start, and players cannot lift it.
        #[serde(default, skip_serializing_if = "is_default")]
        in_place: bool,
    },
}
