//! References to a map's entities, as levels and findings store them.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_game::{EntityClass, TouchEffect};

use crate::device::is_default;

/// A reference to one entity of the map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EntityRef {
    /// Its index in the entity lump, counting from 0.
    pub entity: u32,
    /// Its class name.
    pub class: String,
    /// Its `targetname`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// The centre of its model, where the map places it.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Where it is in the map's sources.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: SourceLocation,
}

impl EntityRef {
    /// Whether it changes the gravity of whoever touches it.
    pub fn sets_gravity(&self) -> bool {
        EntityClass::named(&self.class).touch == TouchEffect::Gravity
    }
}

/// Where an entity is in the map's sources, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SourceLocation {
    /// The `.vmf` file, as a path from the map's folder.
    #[serde(skip_serializing_if = "is_default")]
    pub file: Option<String>,
    /// The line of that file, counting from 1.
    #[serde(skip_serializing_if = "is_default")]
    pub line: Option<u32>,
    /// The entity's id in Hammer.
    #[serde(skip_serializing_if = "is_default")]
    pub hammer_id: Option<u32>,
}

impl std::fmt::Display for SourceLocation {
    /// The text that follows a name in a message: ` (keep.vmf:120, Hammer id 7)`, or nothing.
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let place = self.file.as_ref().zip(self.line).map(|(file, line)| format!("{file}:{line}"));
        let parts =
            Vec::from_iter(place.into_iter().chain(self.hammer_id.map(|id| format!("Hammer id {id}"))));
        if parts.is_empty() { Ok(()) } else { write!(out, " ({})", parts.join(", ")) }
    }
}
