//! The names in a spec: which are allowed, and what each refers to.

use std::collections::BTreeMap;

use waysmith_files::InputError;
use waysmith_level::MAX_AREA_NAME_BYTES;

use crate::entities::{BOX_PREFIX, GOAL_NAME, SPAWN_PREFIX};
use crate::spec::{Spec, SpecName};

const MAX_NAME_LENGTH: usize = MAX_AREA_NAME_BYTES - "area-".len();

/// The names of the rooms, the doors or the buttons, in the spec's order.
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
}

/// The given name, or else one such as `door3`. An error about such a default name points at `near`.
pub fn name_or_default(
    name: Option<&SpecName>,
    kind: &str,
    number: usize,
    near: Option<&SpecName>,
) -> SpecName {
    name.cloned()
        .unwrap_or_else(|| SpecName::new(near.map_or(0..0, SpecName::span), format!("{kind}{number}")))
}

/// Rejects a door or button with another entity's name, since an output goes to every entity with its target's name.
pub fn check_entity_names(spec: &Spec, doors: &NameTable) -> Result<(), InputError> {
    let is_numbered =
        |name: &str, kind| name.strip_prefix(kind).is_some_and(|number| number.parse::<u32>().is_ok());
    let of_doors = spec.doors.iter().filter_map(|door| Some((door.name.as_ref()?, true)));
    for (written, is_door) in
        of_doors.chain(spec.buttons.iter().filter_map(|button| Some((button.name.as_ref()?, false))))
    {
        let name = validated(written)?;
        let is_taken = if is_door { is_numbered(&name, "button") } else { doors.indices.contains_key(&name) };
        if is_taken
            || name == GOAL_NAME
            || [SPAWN_PREFIX, BOX_PREFIX].into_iter().any(|kind| is_numbered(&name, kind))
        {
            return Err(InputError::at(
                written.span(),
                format!("another entity is named `{name}`"),
                "choose another name",
            ));
        }
    }
    Ok(())
}
