//! One row of the entity table as it is written. `classes/common.toml` describes the columns.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IntoDeserializer;

use super::columns::{
    ClassFamily, ClassTrait, Coverage, EntityRole, FilterTest, InputEffect, MovesPlayers, OtherInputs,
    OutputEffect, TouchEffect,
};
use super::solid::SolidRule;
use super::spawnflags::Spawnflag;

/// A column that is left out keeps the value from wider rows and from bases.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Row {
    pub like: Option<String>,
    pub base: Vec<String>,
    pub coverage: Option<Coverage>,
    pub family: Option<ClassFamily>,
    pub role: Option<EntityRole>,
    pub traits: Vec<ClassTrait>,
    pub solid: Option<SolidRule>,
    pub touch: Option<TouchEffect>,
    pub filter: Option<FilterTest>,
    pub moves_players: Option<MovesPlayers>,
    pub flags: FlagColumn,
    pub inputs: Option<Vec<String>>,
    pub on_input: BTreeMap<String, InputEffect>,
    pub other_inputs: Option<OtherInputs>,
    pub outputs: BTreeMap<String, OutputEffect>,
}

/// Each bit that a row names, with its flag if that is modelled.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "BTreeMap<String, FlagCell>")]
pub(super) struct FlagColumn(pub BTreeMap<u32, Option<Spawnflag>>);

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a bit, `inert = BIT` or `unmodelled = BIT`")]
enum FlagCell {
    Modelled(u32),
    Inert { inert: u32 },
    Unmodelled { unmodelled: u32 },
}

impl TryFrom<BTreeMap<String, FlagCell>> for FlagColumn {
    type Error = String;

    fn try_from(cells: BTreeMap<String, FlagCell>) -> Result<Self, String> {
        let mut bits = BTreeMap::new();
        for (name, cell) in cells {
            let (bit, flag) = match cell {
                FlagCell::Modelled(bit) => {
                    let flag = Spawnflag::deserialize(name.as_str().into_deserializer());
                    (bit, Some(flag.map_err(|error: serde::de::value::Error| error.to_string())?))
                }
                FlagCell::Inert { inert: bit } | FlagCell::Unmodelled { unmodelled: bit } => (bit, None),
            };
            if !bit.is_power_of_two() {
                return Err(format!("the flag `{name}` is {bit}, which is not a single bit"));
            }
            if bits.insert(bit, flag).is_some() {
                return Err(format!("two flags have the bit {bit}"));
            }
        }
        Ok(Self(bits))
    }
}

/// The name of a row. A narrower kind sorts later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ClassPattern<'a> {
    Contains(&'a str),
    EndsWith(&'a str),
    /// Of two prefixes that match one class, the longer sorts later.
    StartsWith(&'a str),
    Exact(&'a str),
}

impl<'a> ClassPattern<'a> {
    pub fn parse(name: &'a str) -> Self {
        match (name.strip_prefix('*'), name.strip_suffix('*')) {
            (Some(rest), _) => rest.strip_suffix('*').map_or(Self::EndsWith(rest), Self::Contains),
            (None, Some(start)) => Self::StartsWith(start),
            (None, None) => Self::Exact(name),
        }
    }

    /// The pattern without its stars.
    pub const fn text(self) -> &'a str {
        let (Self::Contains(text) | Self::EndsWith(text) | Self::StartsWith(text) | Self::Exact(text)) = self;
        text
    }

    pub fn matches(self, class: &str) -> bool {
        match self {
            Self::Contains(part) => class.contains(part),
            Self::EndsWith(end) => class.ends_with(end),
            Self::StartsWith(start) => class.starts_with(start),
            Self::Exact(name) => class == name,
        }
    }
}
