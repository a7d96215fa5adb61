//! The columns that say what something unmodelled may do, where, and when.

use serde::Deserialize;
use waysmith_map::Entity;

use super::class::EntityClass;
use super::columns::Coverage;
use super::lookup::table;
use super::spawnflags::Spawnflag;

/// One thing that an unmodelled entity may do within its [`Reach`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Influence {
    /// Stand in the way, or be stood on.
    Solid,
    /// Take players through the air: lift or throw them, or let them jump further.
    Carry,
    /// Slow players, hold them, or take away what they need.
    Hinder,
    /// Hurt players, and break or press what reacts to damage.
    Hurt,
    /// Put players at its own position, or at an entity that its keys name.
    Teleport,
    /// Put players anywhere.
    Relocate,
    /// Send inputs to the entities that its keys name, or move them.
    Operate,
    /// Give players a weapon.
    Arm,
    /// Take players' weapons.
    Disarm,
}

/// What sets an unmodelled entity off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Onset {
    /// Nothing need.
    #[default]
    Always,
    /// Something that gets to it.
    Touch,
    /// An input, unless it has the flag to start on.
    Input,
}

/// Where an entity has its influence, besides in its own volume.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reach {
    /// In the whole map.
    pub everywhere: bool,
    /// Wherever it gets by turning about its origin.
    pub turns: bool,
    /// Keys that say by how many degrees it turns at most. The last one that an entity has counts.
    swing: Vec<String>,
    /// Along the chain of `target` keys that begins with its own.
    pub path: bool,
    /// At the entities that its keys name.
    pub named: bool,
    margin: f32,
    /// Keys that hold a radius, which is multiplied by `scale`.
    keys: Vec<String>,
    scale: Option<f32>,
    /// A key that holds the radius itself, unless it is zero.
    exact: Option<String>,
}

impl Reach {
    /// How far it turns either way, in degrees, if that has a limit.
    pub fn swing(&self, entity: &Entity) -> Option<f32> {
        let (key, _) = entity.pairs().rfind(|(key, _)| self.swing.iter().any(|own| own == key))?;
        Some(entity.number(key).abs())
    }

    /// How far the influence extends beyond all those places.
    pub fn radius(&self, entity: &Entity) -> f32 {
        let largest = self.keys.iter().map(|key| entity.number(key).abs()).fold(0.0, f32::max);
        let exact = self.exact.as_ref().map(|key| entity.number(key)).filter(|radius| *radius > 0.0);
        (self.margin + exact.unwrap_or(largest * self.scale.unwrap_or(1.0)))
            .min(waysmith_map::COORDINATE_LIMIT)
    }
}

impl EntityClass {
    pub fn onset_of(&self, entity: &Entity) -> Onset {
        if self.has_flag(entity, Spawnflag::StartsOn) { Onset::Always } else { self.onset }
    }

    /// What it may do beyond its role. A modelled class does so only with an unmodelled key, flag or input.
    pub fn influences(&self) -> &'static [Influence] {
        use Influence::{Carry, Hinder, Hurt, Operate, Solid, Teleport};
        match (self.coverage, self.may) {
            (Coverage::Inert, _) | (Coverage::Modelled, None) => &[],
            (_, Some(listed)) => listed,
            (Coverage::Unmodelled, None) => &[Solid, Carry, Hinder, Hurt, Teleport, Operate],
        }
    }

    /// Whether the table says nothing of what it may do.
    pub fn may_do_anything(&self) -> bool {
        self.coverage == Coverage::Unmodelled && self.may.is_none()
    }

    pub fn reach(&self) -> Reach {
        /// For a class that the table knows nothing of.
        const MARGIN: f32 = 256.0;
        let margin = if self.may_do_anything() { MARGIN } else { 0.0 };
        self.reach.cloned().unwrap_or(Reach { margin, ..Reach::default() })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ModelReach {
    words: Vec<String>,
    reach: f32,
}

/// How far from its origin a model is taken to reach if its file is missing. The path is in lower case.
pub fn missing_model_reach(path: &str) -> f32 {
    let fits = |entry: &&ModelReach| entry.words.iter().any(|word| path.contains(word));
    table().missing_models.iter().find(fits).expect("the last entry fits every path").reach
}
