//! Keeping keys and outputs pointed at entities that get new names.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::tokens::text_of;
use crate::{Entity, Names, output_separator};

/// The keys of the stock classes whose value is an entity's name, without the digits that some end in.
const REFERENCE_KEYS: &str = "parentname target slavename chainstodoor master template entitytemplate filtername \
    damagefilter attach constraintsystem entity source sourceentityname measuretarget measurereference \
    targetreference lookatname moveto newtarget laserentity lasertarget lightningstart lightningend lightingorigin \
    directionentityname endtargetname targetentityname ignoredentity ignoredname cpoint associatedmodel train \
    m_iszentity goalent followtarget face_entity seeentity subject locationproxy speakername emittername magnetname \
    launchtarget landmark snaptoent";

/// The inputs whose parameter is one.
const REFERENCE_INPUTS: &str = "setparent settarget setmeasuretarget setmeasurereference settargetreference \
    settargetentity setlightingorigin forcespawnatentityorigin";

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn is_reference(key: &str) -> bool {
    is_listed(REFERENCE_KEYS, key.trim_end_matches(|letter: char| letter.is_ascii_digit()))
}

/// Where an input's parameter names an entity. That of `AddOutput` is `KEY NAME` or `OUTPUT NAME:INPUT:…`.
fn name_in(input: &[u8], parameter: &[u8]) -> Option<Range<usize>> {
    if !input.eq_ignore_ascii_case(b"addoutput") {
        return is_listed(REFERENCE_INPUTS, &text_of(input)).then_some(0..parameter.len());
    }
    let start = parameter.iter().position(|byte| *byte == b' ')? + 1;
    match parameter[start..].iter().position(|byte| *byte == b':') {
        Some(length) => Some(start..start + length),
        None => is_reference(&text_of(&parameter[..start - 1])).then_some(start..parameter.len()),
    }
}

fn with_name(input: &[u8], parameter: &[u8], name: &str) -> Vec<u8> {
    let old = name_in(input, parameter).unwrap_or_default();
    [&parameter[..old.start], name.as_bytes(), &parameter[old.end..]].concat()
}

pub struct Renaming<'a> {
    entities: &'a [Entity],
    old_names: Names<'a>,
    new_names: BTreeMap<usize, &'a str>,
}

impl<'a> Renaming<'a> {
    pub fn new(entities: &'a [Entity], new_names: BTreeMap<usize, &'a str>) -> Self {
        Self { entities, old_names: Names::new(entities), new_names }
    }

    pub fn new_name(&self, entity: usize) -> Option<&'a str> {
        self.new_names.get(&entity).copied()
    }

    /// The entities that have a key or an output which must change.
    pub fn referrers(&self) -> impl Iterator<Item = usize> {
        let refers = |index: &usize| {
            self.entities[*index].pairs().any(|(key, value)| self.changes(key, value).is_some())
        };
        (0..self.entities.len()).filter(|_| !self.new_names.is_empty()).filter(refers)
    }

    /// The values that take the place of one, if it refers to a renamed entity. An output to a name that several
    /// entities shared becomes one for each name that they now have.
    pub fn values_for(&self, key: &str, value: &[u8]) -> Option<Vec<Vec<u8>>> {
        let text = text_of(value);
        let (Changes { targets, parameter }, separator) =
            (self.changes(key, &text)?, output_separator(&text));
        let mut fields = Vec::from_iter(value.split(|byte| char::from(*byte) == separator));
        let parameter = parameter.map(|name| with_name(fields[1], fields[2], name));
        if let Some(parameter) = &parameter {
            fields[2] = parameter;
        }
        let with_target = |target: Option<&str>| {
            let first = [target.map_or(fields[0], str::as_bytes)];
            [&first, &fields[1..]].concat().join(&(separator as u8))
        };
        Some(targets.into_iter().map(with_target).collect())
    }

    fn changes(&self, key: &str, value: &str) -> Option<Changes<'a>> {
        let fields = Vec::from_iter(value.split(output_separator(value)));
        let first_renamed = |name: &str| self.new_name(self.old_names.first(name)?);
        if is_reference(key) {
            // After a parent's name may come that of its attachment.
            return Some(Changes { targets: [Some(first_renamed(fields[0])?)].into(), parameter: None });
        }
        let [target, input, parameter, _, _] = fields[..] else { return None };
        let parameter =
            name_in(input.as_bytes(), parameter.as_bytes()).and_then(|name| first_renamed(&parameter[name]));
        let mut targets =
            BTreeSet::from_iter(self.old_names.all(target).into_iter().map(|it| self.new_name(it)));
        if targets.is_empty() {
            targets.insert(None);
        }
        (parameter.is_some() || targets.iter().any(Option::is_some)).then_some(Changes { targets, parameter })
    }
}

struct Changes<'a> {
    /// The first field of each new value. `None` keeps the old one.
    targets: BTreeSet<Option<&'a str>>,
    /// The name in the third, if that changes.
    parameter: Option<&'a str>,
}
