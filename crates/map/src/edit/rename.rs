//! Keeping keys and outputs pointed at entities that get new names.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::text::text_of;
use crate::{Entity, NameIndex, compiler, output_separator};

fn is_reference(key: &str) -> bool {
    compiler::name_key(key).is_some_and(|row| row.follows_renaming)
}

/// Where in an input's parameter an entity's name is. The parameter of `AddOutput` is `KEY NAME` or
/// `OUTPUT NAME:INPUT:…`.
fn name_in(input: &[u8], parameter: &[u8]) -> Option<Range<usize>> {
    if !input.eq_ignore_ascii_case(b"addoutput") {
        return compiler::is_name_input(&text_of(input)).then_some(0..parameter.len());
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
    old_names: NameIndex<'a>,
    new_names: BTreeMap<usize, &'a str>,
}

impl<'a> Renaming<'a> {
    pub fn new(entities: &'a [Entity], new_names: BTreeMap<usize, &'a str>) -> Self {
        Self { entities, old_names: NameIndex::new(entities), new_names }
    }

    pub fn new_name(&self, entity: usize) -> Option<&'a str> {
        self.new_names.get(&entity).copied()
    }

    /// The entities that have a key or an output which must change.
    pub fn referrers(&self) -> impl Iterator<Item = usize> {
        let refers = |index: &usize| {
            !self.new_names.is_empty()
                && self.entities[*index].pairs().any(|(key, value)| self.new_references(key, value).is_some())
        };
        (0..self.entities.len()).filter(refers)
    }

    /// The replacements for a value that refers to a renamed entity. An output to a name that several entities
    /// shared becomes one output for each of their new names.
    pub fn values_for(&self, key: &str, value: &[u8]) -> Option<Vec<Vec<u8>>> {
        let text = text_of(value);
        let NewReferences { targets, parameter } = self.new_references(key, &text)?;
        let separator = output_separator(&text);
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

    fn new_references(&self, key: &str, value: &str) -> Option<NewReferences<'a>> {
        let fields = Vec::from_iter(value.split(output_separator(value)));
        let first_renamed = |name: &str| self.new_name(self.old_names.first(name)?);
        if is_reference(key) {
            // After a parent's name may come that of its attachment.
            return Some(NewReferences {
                targets: [Some(first_renamed(fields[0])?)].into(),
                parameter: None,
            });
        }
        let [target, input, parameter, _, _] = fields[..] else { return None };
        let parameter =
            name_in(input.as_bytes(), parameter.as_bytes()).and_then(|name| first_renamed(&parameter[name]));
        let mut targets =
            BTreeSet::from_iter(self.old_names.all(target).into_iter().map(|it| self.new_name(it)));
        if targets.is_empty() {
            targets.insert(None);
        }
        (parameter.is_some() || targets.iter().any(Option::is_some))
            .then_some(NewReferences { targets, parameter })
    }
}

struct NewReferences<'a> {
    /// The first field of each new value. `None` keeps the old one.
    targets: BTreeSet<Option<&'a str>>,
    /// The new name in the output's parameter, if that changes.
    parameter: Option<&'a str>,
}
