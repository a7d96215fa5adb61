//! Loose objects and models: what players can lift, and what is assumed about them.

use std::collections::BTreeMap;

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use waysmith_map::Bounds;

/// The most that can be lifted; 0 where nothing can. Masses are kilograms.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Lifting {
    /// With bare hands.
    pub hand_mass: f32,
    /// The longest side of what hands lift.
    pub hand_size: f32,
    /// With the gravity gun.
    pub gun_mass: f32,
}

/// Stand-ins for what the game's files would say.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Stock {
    /// For any door's model, with the hinge at the origin.
    pub door: Option<StockModel>,
    /// In kilograms a cubic metre, for `wood`, `metal`, `concrete` and the `default`.
    pub densities: BTreeMap<String, f32>,
    /// For particular doors and loose objects, by the path of the model.
    pub models: BTreeMap<String, StockModel>,
}

/// A plain box in place of a model.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StockModel {
    /// One corner, in the model's own space.
    pub min: [f32; 3],
    /// The opposite one.
    pub max: [f32; 3],
    /// In kilograms.
    pub mass: Option<f32>,
}

impl StockModel {
    /// The box.
    pub fn bounds(&self) -> Bounds {
        Bounds::around([self.min, self.max].map(Vec3::from))
    }
}
