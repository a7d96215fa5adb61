//! What a map has and its level lacks.

use std::fmt;

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_entity_io::SourceLocation;

use crate::defaults::is_default;
use crate::position::coordinates;

/// What the map has and the level lacks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Omissions {
    /// The number of solid props whose model was not found. Links may pass through them.
    pub props_without_model: usize,
    /// The paths of the models that were not found.
    pub missing_models: Vec<String>,
    /// The version of the static prop lump, if that version is unknown and so no static props were read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unread_prop_version: Option<u16>,
    /// Spawns at which no player can stand.
    pub unusable_spawns: Vec<UnplacedEntity>,
    /// Pickups to which no route was found.
    pub unreached_pickups: Vec<UnplacedEntity>,
    /// Chargers, objectives and exits to which no route was found.
    #[serde(skip_serializing_if = "is_default")]
    pub unreached_objectives: Vec<UnplacedEntity>,
    /// Positions of areas in `MAP.toml` that have no reachable floor below them.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "Vec<[f32; 3]>")]
    pub unmatched_areas: Vec<Vec3>,
    /// The leak of a `.vmf` that is not sealed. What lies outside the map has no waypoints.
    #[serde(skip_serializing_if = "is_default")]
    pub leak: Option<LeakReport>,
    /// The instances of a `.vmf` whose files were not found.
    #[serde(skip_serializing_if = "is_default")]
    pub missing_instances: Vec<MissingInstance>,
}

/// A `func_instance` whose file was not found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MissingInstance {
    /// The path of the file, as the entity gives it.
    pub file: String,
    /// The `func_instance`.
    pub entity: UnplacedEntity,
}

/// An entity that has no waypoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UnplacedEntity {
    /// The entity's class name.
    pub class: String,
    /// The entity's origin.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Where to find the entity in Hammer or in the `.vmf`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: SourceLocation,
}

impl fmt::Display for UnplacedEntity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { class, position, source } = self;
        write!(out, "{class} at {}{source}", coordinates(*position))
    }
}

/// A path from an entity to the void, which a sealed map does not have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LeakReport {
    /// The entity at which the path begins.
    pub entity: UnplacedEntity,
    /// The corners of the path, from the entity outwards.
    #[schemars(with = "Vec<[f32; 3]>")]
    pub way: Vec<Vec3>,
    /// A position outside the map that players can get to, and that was left without waypoints.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "Option<[f32; 3]>")]
    pub outside: Option<Vec3>,
}

impl fmt::Display for LeakReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let corners = Vec::from_iter(self.way.iter().skip(1).map(|at| coordinates(*at)));
        if corners.is_empty() {
            write!(out, "{} lies in the void", self.entity)
        } else {
            write!(out, "from {} a way leads out by {}", self.entity, corners.join(", then "))
        }
    }
}
