//! Loose objects and models: what players can lift, and what is assumed about them.

use std::collections::BTreeMap;

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use waysmith_map::Bounds;

/// The limits of what players lift. 0 means that nothing can be lifted.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Lifting {
    /// The greatest mass that bare hands lift, in kilograms.
    pub hand_mass: f32,
    /// The longest side of an object that bare hands lift.
    pub hand_size: f32,
    /// The greatest mass that the gravity gun lifts, in kilograms.
    pub gun_mass: f32,
}

/// Sizes and masses that are assumed where the game's files are missing.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Stock {
    /// The size of any door whose model is missing, with the hinge at the origin.
    pub door: Option<StockModel>,
    /// Densities in kilograms a cubic metre, for `wood`, `metal`, `concrete` and the `default`.
    pub densities: BTreeMap<String, f32>,
    /// The sizes of particular doors and loose objects, by the path of the model.
    pub models: BTreeMap<String, StockModel>,
    /// How the paths begin of small models that are light enough for bare hands.
    pub hand_held: Vec<String>,
}

impl Stock {
    /// Whether a model is one of the `hand_held`.
    pub fn is_hand_held(&self, model: &str) -> bool {
        let model = model.to_ascii_lowercase().replace('\\', "/");
        self.hand_held.iter().any(|start| model.starts_with(start))
    }
}

/// A plain box in place of a model.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StockModel {
    /// One corner, in the model's own space.
    pub min: [f32; 3],
    /// The opposite corner.
    pub max: [f32; 3],
    /// The mass in kilograms.
    pub mass: Option<f32>,
}

impl StockModel {
    pub fn bounds(&self) -> Bounds {
        Bounds::around([self.min, self.max].map(Vec3::from))
    }
}
