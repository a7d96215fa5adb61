//! What keeps a player alive: air, the suit and health kits.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

/// Breath, the suit and healing. The defaults are those of the player that Source SDK 2013 begins with.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Survival {
    /// How long a player can stay under water before drowning begins.
    pub air_seconds: f32,
    /// The health that each second of drowning costs.
    pub drowning_damage: f32,
    /// How long a fully charged suit gives air, before the player's own is used.
    pub suit_air_seconds: f32,
    /// The most damage that full armour absorbs.
    pub armor: f32,
    /// The class of the pickup without which players cannot sprint, if they do not spawn with it.
    pub suit: Option<String>,
    /// The health that each class of pickup gives when it is touched.
    pub healing: BTreeMap<String, f32>,
}

impl Default for Survival {
    fn default() -> Self {
        Self {
            air_seconds: 12.0,
            drowning_damage: 5.0,
            suit_air_seconds: 0.0,
            armor: 100.0,
            suit: None,
            healing: BTreeMap::new(),
        }
    }
}

impl Survival {
    /// The longest dive that a player with this much health survives.
    pub fn longest_dive(&self, health: f32) -> f32 {
        self.suit_air_seconds + self.air_seconds + health / self.drowning_damage
    }

    pub(super) fn lower_class_names(&mut self) {
        if let Some(suit) = &mut self.suit {
            suit.make_ascii_lowercase();
        }
        let healing = std::mem::take(&mut self.healing).into_iter();
        self.healing = healing.map(|(class, health)| (class.to_ascii_lowercase(), health)).collect();
    }
}
