//! One row of the entity table as it is written. `classes/common.toml` describes the columns.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IntoDeserializer;

use super::columns::{
    ClassFamily, ClassTrait, Coverage, EntityRole, FilterTest, InputEffect, OtherInputs, OutputEffect,
    TouchEffect,
};
use super::influence::{Influence, Onset, Reach};
use super::marks::KeyColumn;
use super::mode_role::ModeRole;
use super::solid::SolidRule;
use super::spawnflags::Spawnflag;

/// A column that is left out keeps the value from wider rows and from bases.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Row {
    /// Only in a group: the classes that get its other columns.
    pub classes: Vec<String>,
    pub like: Option<String>,
    pub base: Vec<String>,
    pub coverage: Option<Coverage>,
    pub family: Option<ClassFamily>,
    pub role: Option<EntityRole>,
    pub mode: Option<ModeRole>,
    pub traits: Vec<ClassTrait>,
    pub solid: Option<SolidRule>,
    pub touch: Option<TouchEffect>,
    pub filter: Option<FilterTest>,
    pub keys: KeyColumn,
    pub flags: FlagColumn,
    pub inert_flags: Vec<u32>,
    pub unmodelled_flags: Vec<u32>,
    pub inputs: Option<Vec<String>>,
    pub on_input: BTreeMap<String, InputEffect>,
    pub inert_inputs: Vec<String>,
    pub other_inputs: Option<OtherInputs>,
    pub outputs: BTreeMap<String, OutputEffect>,
    pub may: Option<Vec<Influence>>,
    pub reach: Option<Reach>,
    pub when: Option<Onset>,
    pub acts: Option<SolidRule>,
    pub why: Option<String>,
    pub command_key: Option<String>,
}

/// Each bit that a row names, with its flag if that is modelled, and its mark.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "BTreeMap<String, FlagCell>")]
pub(super) struct FlagColumn(pub BTreeMap<u32, (Option<Spawnflag>, Coverage)>);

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
            let (bit, flag, mark) = match cell {
                FlagCell::Modelled(bit) => {
                    let flag = Spawnflag::deserialize(name.as_str().into_deserializer());
                    (
                        bit,
                        Some(flag.map_err(|error: serde::de::value::Error| error.to_string())?),
                        Coverage::Modelled,
                    )
                }
                FlagCell::Inert { inert: bit } => (bit, None, Coverage::Inert),
                FlagCell::Unmodelled { unmodelled: bit } => (bit, None, Coverage::Unmodelled),
            };
            if !bit.is_power_of_two() {
                return Err(format!("the flag `{name}` is {bit}, which is not a single bit"));
            }
            if bits.insert(bit, (flag, mark)).is_some() {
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
