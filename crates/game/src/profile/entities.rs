//! Which classes of entity are what in a game.

use schemars::JsonSchema;
use serde::Deserialize;

/// Class names. A `*` at the end matches any remainder.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entities {
    /// Where players start.
    pub spawns: Vec<String>,
    /// Where they start in a map that has none of those.
    #[serde(default)]
    pub fallback_spawns: Vec<String>,
    /// Weapons. A class that another list of pickups has is none.
    #[serde(default)]
    pub weapons: Vec<String>,
    /// Those with a scope.
    #[serde(default)]
    pub scoped_weapons: Vec<String>,
    /// Those that lift boxes.
    #[serde(default)]
    pub gravity_guns: Vec<String>,
    /// Ammunition.
    #[serde(default)]
    pub ammo: Vec<String>,
    /// What heals.
    #[serde(default)]
    pub health: Vec<String>,
    /// What gives armor.
    #[serde(default)]
    pub armor: Vec<String>,
    /// Whatever else is picked up.
    #[serde(default)]
    pub items: Vec<String>,
    /// What heals while the use key is held.
    #[serde(default)]
    pub health_chargers: Vec<String>,
    /// What gives armor while it is.
    #[serde(default)]
    pub armor_chargers: Vec<String>,
    /// Places and things that a round is played for.
    #[serde(default)]
    pub objectives: Vec<String>,
    /// Loose objects, which serve as boxes if their size suits.
    #[serde(default)]
    pub boxes: Vec<String>,
}

/// One side of a game with teams.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Team {
    /// As `TeamNum` keys and filters have it.
    pub number: u8,
    /// As it appears in the names of areas.
    pub name: String,
    /// The classes of spawn that are its own whatever their keys say.
    #[serde(default)]
    pub spawns: Vec<String>,
}

impl Entities {
    /// Whether a class name, in lower case, matches one of the patterns.
    pub fn matches(patterns: &[String], class: &str) -> bool {
        patterns
            .iter()
            .any(|pattern| pattern.strip_suffix('*').map_or(class == pattern, |stem| class.starts_with(stem)))
    }

    /// Whether players pick up entities of a class.
    pub fn is_pickup(&self, class: &str) -> bool {
        [&self.weapons, &self.ammo, &self.health, &self.armor, &self.items]
            .into_iter()
            .any(|patterns| Self::matches(patterns, class))
    }

    pub(super) fn lists(&mut self) -> [&mut Vec<String>; 13] {
        [
            &mut self.spawns,
            &mut self.fallback_spawns,
            &mut self.weapons,
            &mut self.scoped_weapons,
            &mut self.gravity_guns,
            &mut self.ammo,
            &mut self.health,
            &mut self.armor,
            &mut self.items,
            &mut self.health_chargers,
            &mut self.armor_chargers,
            &mut self.objectives,
            &mut self.boxes,
        ]
    }
}
