//! The names in a spec: which are allowed, and what each refers to.

use std::collections::{BTreeMap, BTreeSet};

use waysmith_files::InputError;
use waysmith_level::{MAX_AREA_NAME_BYTES, MAX_AREAS};

use super::MAX_PER_KIND;
use crate::entities::{self, BOX_PREFIX, GOAL_NAME, SPAWN_PREFIX};
use crate::spec::{Spec, SpecName};

const MAX_NAME_LENGTH: usize = MAX_AREA_NAME_BYTES - "area-".len();

/// The names of one kind of part, in the spec's order.
pub struct NameTable {
    kind: &'static str,
    indices: BTreeMap<String, usize>,
    pub names: Vec<String>,
}

/// Returns the name in lower case, if it is valid both as a `targetname` and in PDDL.
pub fn validated(name: &SpecName) -> Result<String, InputError> {
    let lower = name.get_ref().trim().to_ascii_lowercase();
    let is_valid = lower.bytes().all(|letter| letter.is_ascii_alphanumeric() || b"-_".contains(&letter));
    if is_valid && (1..=MAX_NAME_LENGTH).contains(&lower.len()) {
        return Ok(lower);
    }
    let help = format!("use up to {MAX_NAME_LENGTH} of a to z, digits, `-` and `_`");
    Err(InputError::at(name.span(), "maps and planners cannot use this name", help))
}

impl NameTable {
    pub fn new(
        kind: &'static str,
        max: usize,
        written: impl Iterator<Item = SpecName>,
    ) -> Result<Self, InputError> {
        let mut table = Self { kind, indices: BTreeMap::new(), names: Vec::new() };
        for name in written {
            let key = table.key(&name)?;
            if table.names.len() == max {
                return Err(InputError::at(
                    name.span(),
                    format!("there are more than {max} {kind}s"),
                    "make two maps of it",
                ));
            }
            if table.indices.insert(key.clone(), table.names.len()).is_some() {
                return Err(InputError::at(
                    name.span(),
                    format!("two {kind}s are named `{key}`"),
                    "rename one",
                ));
            }
            table.names.push(key);
        }
        Ok(table)
    }

    /// A room may be called by the name of its area.
    fn key(&self, name: &SpecName) -> Result<String, InputError> {
        let key = validated(name)?;
        match key.strip_prefix("area-") {
            Some(rest) if self.kind == "room" && !rest.is_empty() => Ok(rest.into()),
            _ => Ok(key),
        }
    }

    pub fn find(&self, name: &SpecName) -> Result<usize, InputError> {
        self.indices.get(&self.key(name)?).copied().ok_or_else(|| {
            let message = format!("no {} is named `{name}`", self.kind);
            let help = format!("add it to `{}s`", self.kind);
            InputError::at(name.span(), message, help)
                .suggesting(name.get_ref(), self.names.iter().map(String::as_str))
        })
    }

    pub fn find_two(&self, between: [&SpecName; 2]) -> Result<[usize; 2], InputError> {
        let found = [self.find(between[0])?, self.find(between[1])?];
        if found[0] == found[1] {
            return Err(InputError::at(
                between[1].span(),
                "this joins a room to itself",
                "name two different rooms",
            ));
        }
        Ok(found)
    }
}

pub struct SpecNames {
    pub rooms: NameTable,
    /// The doors, and then the lifts.
    pub doors: NameTable,
    pub buttons: NameTable,
    pub keys: NameTable,
    pub plates: NameTable,
}

/// Each given name, or else one such as `door3`. An error about such a default name points at the second of the pair.
fn with_defaults<'a>(
    kind: &str,
    parts: impl Iterator<Item = (&'a Option<SpecName>, Option<&'a SpecName>)>,
) -> Vec<SpecName> {
    let name = |(number, (name, near)): (usize, (&Option<SpecName>, Option<&SpecName>))| {
        name.clone()
            .unwrap_or_else(|| SpecName::new(near.map_or(0..0, SpecName::span), format!("{kind}{number}")))
    };
    parts.enumerate().map(name).collect()
}

impl SpecNames {
    pub fn of(spec: &Spec) -> Result<Self, InputError> {
        let doors = with_defaults("door", spec.doors.iter().map(|it| (&it.name, it.between.0.first())));
        let lifts = with_defaults("lift", spec.lifts.iter().map(|it| (&it.name, Some(&it.low))));
        let buttons = spec.buttons.iter().map(|it| (&it.name, it.room.as_ref().or(it.shot_from.as_ref())));
        let buttons = with_defaults("button", buttons);
        let keys = with_defaults("key", spec.keys.iter().map(|it| (&it.name, Some(&it.room))));
        let plates = with_defaults("plate", spec.plates.iter().map(|it| (&it.name, Some(&it.room))));
        let table = |kind, names: &[SpecName]| NameTable::new(kind, MAX_PER_KIND, names.iter().cloned());
        let names = Self {
            rooms: NameTable::new("room", MAX_AREAS, spec.rooms.iter().map(|room| room.name.clone()))?,
            doors: table("door", &[&doors[..], &lifts].concat())?,
            buttons: table("button", &buttons)?,
            keys: table("key", &keys)?,
            plates: table("plate", &plates)?,
        };
        let of_lifts = names.doors.names[doors.len()..].iter().map(|lift| entities::lift_button_name(lift));
        let generated = of_lifts
            .chain((0..spec.button_groups.len()).map(entities::group_name))
            .chain((0..spec.teleporters.len()).flat_map(entities::teleporter_names));
        check_entity_names(generated.collect(), &[doors, lifts, buttons, keys, plates].concat())?;
        Ok(names)
    }
}

/// Rejects a part with another entity's name, since an output goes to every entity with its target's name.
fn check_entity_names(mut taken: BTreeSet<String>, written: &[SpecName]) -> Result<(), InputError> {
    taken.insert(GOAL_NAME.into());
    for written in written {
        let name = validated(written)?;
        let is_numbered = |kind| name.strip_prefix(kind).is_some_and(|number| number.parse::<u32>().is_ok());
        if [SPAWN_PREFIX, BOX_PREFIX].into_iter().any(is_numbered) || !taken.insert(name.clone()) {
            let message = format!("another entity is named `{name}`");
            return Err(InputError::at(written.span(), message, "choose another name"));
        }
    }
    Ok(())
}
