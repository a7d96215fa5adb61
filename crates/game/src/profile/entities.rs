//! The lists of entity classes in a profile.

use schemars::JsonSchema;
use serde::Deserialize;

/// The entity classes that have a part in the game. A `*` at the end of a name matches any remainder.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entities {
    /// Spawn points.
    pub spawns: Vec<String>,
    /// Spawn points that are used only in a map with none of `spawns`.
    #[serde(default)]
    pub fallback_spawns: Vec<String>,
    /// Where players start. The default is `any-spawn` in a game with teams, and otherwise `one-spawn`.
    pub start_rule: Option<StartRule>,
    /// Weapons. A class that is also in another list of pickups is not a weapon.
    #[serde(default)]
    pub weapons: Vec<String>,
    /// Weapons that have a scope.
    #[serde(default)]
    pub scoped_weapons: Vec<String>,
    /// Weapons that lift boxes.
    #[serde(default)]
    pub gravity_guns: Vec<String>,
    /// Ammunition pickups.
    #[serde(default)]
    pub ammo: Vec<String>,
    /// Health pickups.
    #[serde(default)]
    pub health: Vec<String>,
    /// Armor pickups.
    #[serde(default)]
    pub armor: Vec<String>,
    /// All other pickups.
    #[serde(default)]
    pub items: Vec<String>,
    /// Unmodelled equipment that players may bring from the map before, and that takes them further.
    #[serde(default)]
    pub brought_along: Vec<String>,
    /// The weapons that players are taken to bring from a map that is not at hand, if they need one. The weakest comes first.
    #[serde(default)]
    pub usual_weapons: Vec<String>,
    /// Chargers that heal while the use key is held.
    #[serde(default)]
    pub health_chargers: Vec<String>,
    /// Chargers that give armor while the use key is held.
    #[serde(default)]
    pub armor_chargers: Vec<String>,
    /// Control points, flags and other objectives of a round.
    #[serde(default)]
    pub objectives: Vec<String>,
    /// Loose objects, which serve as boxes if their size suits.
    #[serde(default)]
    pub boxes: Vec<String>,
}

/// Where a game puts its players when a map begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum StartRule {
    /// At any of the spawns. The game has no level transitions.
    AnySpawn,
    /// At the landmark of an exit that leads back, or else at the master spawn or the first.
    OneSpawn,
    /// As in `one-spawn`, but no exit need lead back from the landmark.
    SafeRoom,
}

/// One team of a game with teams.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Team {
    /// The number that `TeamNum` keys and filters use for it.
    pub number: u8,
    /// The name that it has in the names of areas.
    pub name: String,
    /// The classes of spawn point that belong to it, whatever their keys say.
    #[serde(default)]
    pub spawns: Vec<String>,
}

/// Whether a class name, in lower case, matches one of the patterns.
pub(super) fn is_listed(patterns: &[String], class: &str) -> bool {
    patterns
        .iter()
        .any(|pattern| pattern.strip_suffix('*').map_or(class == pattern, |stem| class.starts_with(stem)))
}

impl Entities {
    pub(super) fn lists(&mut self) -> [&mut Vec<String>; 15] {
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
            &mut self.brought_along,
            &mut self.usual_weapons,
            &mut self.health_chargers,
            &mut self.armor_chargers,
            &mut self.objectives,
            &mut self.boxes,
        ]
    }
}
