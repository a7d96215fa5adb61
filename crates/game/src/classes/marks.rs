//! Which keys, spawnflags and inputs of a modelled class are modelled, inert or unmodelled.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use waysmith_map::{Entity, leading_number};

use super::class::EntityClass;
use super::columns::Coverage;
use super::lookup::base;
use super::row::Row;

/// The marks that hold for every class.
static COMMON: LazyLock<Marks> = LazyLock::new(|| base("entity").marks);

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct KeyColumn {
    modelled: Vec<String>,
    pub inert: Vec<String>,
    unmodelled: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct KeyMark {
    /// With a `*` at its end, it stands for all keys that begin so.
    key: &'static str,
    coverage: Coverage,
    /// The value that Hammer gives it, if that is not empty or 0.
    default: Option<&'static str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Marks {
    /// A later one overrides an earlier one.
    keys: Vec<KeyMark>,
    flags: BTreeMap<u32, Coverage>,
    inert_inputs: Vec<&'static str>,
}

impl Marks {
    pub fn merge(&mut self, row: &'static Row) {
        let KeyColumn { modelled, inert, unmodelled } = &row.keys;
        for (keys, coverage) in
            [(inert, Coverage::Inert), (unmodelled, Coverage::Unmodelled), (modelled, Coverage::Modelled)]
        {
            for text in keys {
                let (key, default) = text.split_once('=').unzip();
                self.keys.push(KeyMark { key: key.unwrap_or(text), coverage, default });
            }
        }
        self.flags.extend(row.inert_flags.iter().map(|bit| (*bit, Coverage::Inert)));
        self.flags.extend(row.unmodelled_flags.iter().map(|bit| (*bit, Coverage::Unmodelled)));
        self.flags.extend(row.flags.0.iter().map(|(bit, (_, coverage))| (*bit, *coverage)));
        self.inert_inputs.extend(row.inert_inputs.iter().map(String::as_str));
    }

    fn key(&self, key: &str) -> Option<&KeyMark> {
        let matches = |mark: &&KeyMark| match mark.key.strip_suffix('*') {
            Some(start) => key.starts_with(start),
            None => key == mark.key,
        };
        self.keys.iter().rev().chain(COMMON.keys.iter().rev()).find(matches)
    }
}

impl EntityClass {
    /// How the table marks a key, if it does.
    pub fn key_mark(&self, key: &str) -> Option<Coverage> {
        self.marks.key(key).map(|mark| mark.coverage)
    }

    /// How the table marks one bit of the spawnflags, if it does.
    pub fn flag_mark(&self, bit: u32) -> Option<Coverage> {
        self.marks.flags.get(&bit).copied()
    }

    /// Whether a key is neither modelled nor inert, and has a value that may make a difference.
    pub fn is_unmodelled_key(&self, key: &str, value: &str) -> bool {
        let mark = self.marks.key(key);
        if mark.is_some_and(|mark| mark.coverage != Coverage::Unmodelled) {
            return false;
        }
        let is_zero = value.split_whitespace().all(|word| word.parse::<f32>() == Ok(0.0));
        let is_default = |default: &str| {
            default.eq_ignore_ascii_case(value.trim()) || default.parse() == Ok(leading_number(value))
        };
        !is_zero && !mark.and_then(|mark| mark.default).is_some_and(is_default)
    }

    /// The bits that an entity has set, and that are neither modelled nor inert.
    pub fn unmodelled_flags(&self, entity: &Entity) -> u32 {
        if entity.number("spawnflags") == 0.0 {
            return 0;
        }
        let is_unmodelled = |bit: &u32| self.flag_mark(*bit).is_none_or(|mark| mark == Coverage::Unmodelled);
        let bits = (0..u32::BITS).map(|place| 1 << place).filter(is_unmodelled);
        bits.filter(|bit| entity.has_spawnflag_bits(*bit)).sum()
    }

    /// Whether an input is known to change no route, if the role has no use for it.
    pub fn is_inert_input(&self, input: &str) -> bool {
        // What `Use` does to an entity is up to its class.
        let is_common = input != "use" || self.coverage == Coverage::Modelled;
        self.marks.inert_inputs.contains(&input) || (is_common && COMMON.inert_inputs.contains(&input))
    }
}
