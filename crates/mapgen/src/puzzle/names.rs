//! The names in a spec: what they may be, and what they stand for.

use std::collections::BTreeMap;

use waysmith_level::{InputError, LONGEST_AREA_NAME};

use super::{Door, Passage};
use crate::spec::{Name, Spec};

const LONGEST_NAME: usize = LONGEST_AREA_NAME - "area-".len();

/// The names of one kind of thing.
pub struct Roll {
    kind: &'static str,
    indices: BTreeMap<String, usize>,
    pub names: Vec<String>,
}

pub fn plain(name: &Name) -> Result<String, InputError> {
    let lower = name.get_ref().trim().to_ascii_lowercase();
    let is_plain = lower.bytes().all(|letter| letter.is_ascii_alphanumeric() || b"-_".contains(&letter));
    if is_plain && (1..=LONGEST_NAME).contains(&lower.len()) {
        return Ok(lower);
    }
    let help = format!("use up to {LONGEST_NAME} of a to z, digits, `-` and `_`");
    Err(InputError::at(name.span(), "maps and planners cannot use this name", help))
}

impl Roll {
    pub fn new(
        kind: &'static str,
        most: usize,
        written: impl Iterator<Item = Name>,
    ) -> Result<Self, InputError> {
        let mut roll = Self { kind, indices: BTreeMap::new(), names: Vec::new() };
        for name in written {
            let key = roll.key(&name)?;
            if roll.names.len() == most {
                return Err(InputError::at(
                    name.span(),
                    format!("there are more than {most} {kind}s"),
                    "make two maps of it",
                ));
            }
            if roll.indices.insert(key.clone(), roll.names.len()).is_some() {
                return Err(InputError::at(
                    name.span(),
                    format!("two {kind}s are named `{key}`"),
                    "rename one",
                ));
            }
            roll.names.push(key);
        }
        Ok(roll)
    }

    /// A room may be called by the name of its area.
    fn key(&self, name: &Name) -> Result<String, InputError> {
        let key = plain(name)?;
        Ok(key
            .strip_prefix("area-")
            .filter(|rest| self.kind == "room" && !rest.is_empty())
            .unwrap_or(&key)
            .into())
    }

    pub fn find(&self, name: &Name) -> Result<usize, InputError> {
        self.indices.get(&self.key(name)?).copied().ok_or_else(|| {
            let (message, help) =
                (format!("no {} is named `{name}`", self.kind), format!("add it to `{}s`", self.kind));
            InputError::at(name.span(), message, help)
                .suggesting(name.get_ref(), self.names.iter().map(String::as_str))
        })
    }

    pub fn pair(&self, names: [&Name; 2], door: Option<Door>) -> Result<Passage, InputError> {
        let rooms = [self.find(names[0])?, self.find(names[1])?];
        if rooms[0] == rooms[1] {
            return Err(InputError::at(
                names[1].span(),
                "this joins a room to itself",
                "name two different rooms",
            ));
        }
        Ok(Passage { rooms, span: names[0].span(), door })
    }
}

/// The name that a door or button has or gets. A mistake in the latter is shown at `near`.
pub fn name_or(name: Option<&Name>, kind: &str, number: usize, near: Option<&Name>) -> Name {
    name.cloned().unwrap_or_else(|| Name::new(near.map_or(0..0, Name::span), format!("{kind}{number}")))
}

/// An output goes to every entity of its target's name.
pub fn check_entity_names(spec: &Spec, doors: &Roll) -> Result<(), InputError> {
    let is_numbered =
        |name: &str, kind| name.strip_prefix(kind).is_some_and(|number| number.parse::<u32>().is_ok());
    let of_doors = spec.doors.iter().filter_map(|door| Some((door.name.as_ref()?, true)));
    for (written, is_door) in
        of_doors.chain(spec.buttons.iter().filter_map(|button| Some((button.name.as_ref()?, false))))
    {
        let name = plain(written)?;
        let is_taken = if is_door { is_numbered(&name, "button") } else { doors.indices.contains_key(&name) };
        if is_taken || name == "goal" || ["spawn", "box"].into_iter().any(|kind| is_numbered(&name, kind)) {
            return Err(InputError::at(
                written.span(),
                format!("another entity is named `{name}`"),
                "choose another name",
            ));
        }
    }
    Ok(())
}
