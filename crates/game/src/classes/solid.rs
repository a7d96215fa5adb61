//! The `solid` column: when an entity blocks players.

use serde::Deserialize;
use waysmith_map::Entity;

use super::spawnflags::{FlagBits, Spawnflag};
use crate::profile::Profile;

#[derive(Debug, PartialEq, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected true, false, or lists of tests under `if` and `unless`"
)]
pub(super) enum SolidRule {
    Always(bool),
    /// Solid when every test of `if` holds, and none of `unless`.
    Conditional {
        #[serde(default, rename = "if")]
        required: Vec<SolidTest>,
        #[serde(default)]
        unless: Vec<SolidTest>,
    },
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub(super) enum SolidTest {
    /// The spawnflag is set. With `game`, it only counts in games whose profile has that switch on.
    Flag { flag: Spawnflag, game: Option<GameSwitch> },
    /// The key has the value `is`, or without that any number but 0.
    Key { key: String, is: Option<KeyValue> },
}

/// A switch in a game's profile.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum GameSwitch {
    PassesFlaggedDoors,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(untagged)]
pub(super) enum KeyValue {
    /// A missing key counts as 0.
    Number(f32),
    Text(String),
}

impl SolidRule {
    pub fn holds(&self, entity: &Entity, flags: &FlagBits, profile: &Profile) -> bool {
        let holds = |test: &SolidTest| test.holds(entity, flags, profile);
        match self {
            Self::Always(is_solid) => *is_solid,
            Self::Conditional { required, unless } => required.iter().all(holds) && !unless.iter().any(holds),
        }
    }

    pub fn tested_flags(&self) -> Vec<Spawnflag> {
        let Self::Conditional { required, unless } = self else { return Vec::new() };
        let flag_of = |test: &SolidTest| match test {
            SolidTest::Flag { flag, .. } => Some(*flag),
            SolidTest::Key { .. } => None,
        };
        required.iter().chain(unless).filter_map(flag_of).collect()
    }
}

impl SolidTest {
    fn holds(&self, entity: &Entity, flags: &FlagBits, profile: &Profile) -> bool {
        match self {
            Self::Flag { flag, game } => {
                flags.is_set(*flag, entity) && game.is_none_or(|switch| switch.is_on(profile))
            }
            Self::Key { key, is: None } => entity.number(key) != 0.0,
            Self::Key { key, is: Some(KeyValue::Number(number)) } => entity.number(key) == *number,
            Self::Key { key, is: Some(KeyValue::Text(text)) } => entity.text(key) == text,
        }
    }
}

impl GameSwitch {
    fn is_on(self, profile: &Profile) -> bool {
        match self {
            Self::PassesFlaggedDoors => profile.movement.passes_flagged_doors,
        }
    }
}
