//! Parsing and checking the entity table, and merging the rows that match a class name.

use std::collections::BTreeMap;

use serde::Deserialize;
use thiserror::Error;

use super::class::EntityClass;
use super::commands::CommandTable;
use super::influence::ModelReach;
use super::row::{ClassPattern, Row};

/// A mistake in the entity table.
#[derive(Debug, Error)]
pub enum ClassTableError {
    #[error(transparent)]
    Syntax(#[from] toml::de::Error),
    #[error("the row `{row}` {problem}")]
    Row { row: String, problem: String },
    #[error("the entity table is already in use")]
    InUse,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ClassTable {
    input_groups: BTreeMap<String, Vec<String>>,
    key_groups: BTreeMap<String, Vec<String>>,
    #[serde(rename = "base")]
    bases: BTreeMap<String, Row>,
    #[serde(rename = "class")]
    classes: BTreeMap<String, Row>,
    #[serde(rename = "group")]
    groups: Vec<Row>,
    pub commands: CommandTable,
    pub missing_models: Vec<ModelReach>,
    /// For each class or pattern, the indices of the groups that list it.
    #[serde(skip)]
    memberships: BTreeMap<String, Vec<usize>>,
    /// The names of the rows that have a `*`, widest first.
    #[serde(skip)]
    patterns: Vec<String>,
}

fn mistake(row: &str, problem: impl Into<String>) -> ClassTableError {
    ClassTableError::Row { row: row.into(), problem: problem.into() }
}

fn expand(
    row: &str,
    words: &mut Vec<String>,
    groups: &BTreeMap<String, Vec<String>>,
) -> Result<(), ClassTableError> {
    for word in std::mem::take(words) {
        let Some(group) = word.strip_prefix('@') else {
            words.push(word);
            continue;
        };
        let members =
            groups.get(group).ok_or_else(|| mistake(row, format!("has the unknown group `{word}`")))?;
        words.extend_from_slice(members);
    }
    Ok(())
}

impl ClassTable {
    /// Classes borrow from the table, so it is kept until the process ends.
    pub fn load(text: &str) -> Result<&'static Self, ClassTableError> {
        let mut table: Self = toml::from_str(text)?;
        table.expand_word_groups()?;
        for (index, group) in table.groups.iter().enumerate() {
            for name in &group.classes {
                table.memberships.entry(name.clone()).or_default().push(index);
                table.classes.entry(name.clone()).or_default();
            }
        }
        table.patterns = table.classes.keys().filter(|name| name.contains('*')).cloned().collect();
        table.patterns.sort_by(|a, b| ClassPattern::parse(a).cmp(&ClassPattern::parse(b)));
        table.check_names()?;
        Ok(Box::leak(Box::new(table)))
    }

    /// Replaces each `@NAME` among inputs and keys with the words of that group.
    fn expand_word_groups(&mut self) -> Result<(), ClassTableError> {
        let named = self.bases.iter_mut().chain(&mut self.classes).map(|(name, row)| (name.clone(), row));
        let groups = self.groups.iter_mut().map(|row| (row.classes.join(", "), row));
        for (name, row) in named.chain(groups) {
            if let Some(inputs) = &mut row.inputs {
                expand(&name, inputs, &self.input_groups)?;
            }
            expand(&name, &mut row.keys.inert, &self.key_groups)?;
        }
        Ok(())
    }

    fn check_names(&self) -> Result<(), ClassTableError> {
        let groups = self.groups.iter().filter_map(|group| Some((group.classes.first()?, group)));
        for (name, row) in self.bases.iter().chain(&self.classes).chain(groups) {
            let stem = ClassPattern::parse(name).text();
            if stem.is_empty() || stem.contains('*') {
                return Err(mistake(name, "needs a name, with a `*` only at its start or end"));
            }
            let inputs = row.inputs.iter().flatten().chain(row.on_input.keys()).chain(&row.inert_inputs);
            let mut words = inputs.chain(row.outputs.keys()).chain([name]);
            if let Some(word) = words.find(|word| word.bytes().any(|byte| byte.is_ascii_uppercase())) {
                return Err(mistake(name, format!("must have `{word}` in lower case")));
            }
            if let Some(base) = row.base.iter().find(|base| !self.bases.contains_key(*base)) {
                return Err(mistake(name, format!("has the unknown base `{base}`")));
            }
            if let Some(like) = &row.like
                && (like.contains('*') || self.classes.get(like).is_none_or(|model| model.like.is_some()))
            {
                return Err(mistake(
                    name,
                    format!("is like `{like}`, which needs a row of its own without `like`"),
                ));
            }
        }
        match self.bases.iter().find(|(_, row)| row.like.is_some() || !row.base.is_empty()) {
            Some((name, _)) => Err(mistake(name, "is a base, and so cannot have `like` or `base`")),
            None => Ok(()),
        }
    }

    /// Checks what only shows once rows are merged. The tests do that, so that no command need.
    pub fn check_merged(&'static self) -> Result<(), ClassTableError> {
        for name in self.classes.keys() {
            if let Some(flag) = self.class(name).undefined_flag() {
                return Err(mistake(name, format!("tests the flag {flag:?}, which it does not have")));
            }
        }
        Ok(())
    }

    /// The rows that match a class name, widest first.
    fn rows_of(&'static self, name: &str) -> impl Iterator<Item = &'static Row> {
        let patterns = self.patterns.iter().filter(|pattern| ClassPattern::parse(pattern).matches(name));
        // An output may target `weapon_*`, which is the name of a row but not an exact one.
        let exact = self.classes.get_key_value(name).filter(|_| !name.contains('*'));
        patterns.chain(exact.map(|(name, _)| name)).flat_map(|name| {
            let groups = self.memberships.get(name).into_iter().flatten();
            groups.map(|index| &self.groups[*index]).chain([&self.classes[name]])
        })
    }

    pub fn class(&'static self, name: &str) -> EntityClass {
        let mut class = EntityClass::default();
        for row in self.rows_of(name) {
            if let Some(like) = &row.like {
                class = EntityClass::default();
                for row in self.rows_of(like) {
                    self.merge(&mut class, row);
                }
            }
            self.merge(&mut class, row);
        }
        class.is_listed = !name.contains('*') && self.classes.contains_key(name);
        class
    }

    /// The class that has nothing but one base, if there is such a base.
    pub fn base(&'static self, name: &str) -> Option<EntityClass> {
        let mut class = EntityClass::default();
        class.merge(self.bases.get(name)?);
        Some(class)
    }

    pub fn class_names(&self) -> impl Iterator<Item = &str> {
        self.classes.keys().map(String::as_str)
    }

    pub fn input_group(&self, name: &str) -> Option<&[String]> {
        self.input_groups.get(name).map(Vec::as_slice)
    }

    fn merge(&'static self, class: &mut EntityClass, row: &'static Row) {
        for base in &row.base {
            class.merge(&self.bases[base]);
        }
        class.merge(row);
    }
}

#[cfg(test)]
mod tests {
    use waysmith_map::Entity;

    use super::*;
    use crate::classes::columns::{ClassTrait, Coverage, EntityRole};
    use crate::classes::lookup::TEXT as BUILT_IN;
    use crate::classes::spawnflags::Spawnflag;

    fn error_of(text: &str) -> String {
        ClassTable::load(text).and_then(ClassTable::check_merged).unwrap_err().to_string()
    }

    #[test]
    fn the_built_in_table_is_consistent() {
        let table = ClassTable::load(BUILT_IN).unwrap();
        table.check_merged().unwrap();
        for name in table.bases.keys().filter(|name| *name != "entity") {
            assert!(table.classes.values().any(|row| row.base.contains(name)), "nothing has the base {name}");
        }
        for name in table.input_groups.keys().filter(|name| *name != "entity") {
            assert!(BUILT_IN.contains(&format!("\"@{name}\"")), "nothing has the input group {name}");
        }
        for name in table.classes.keys() {
            let class = table.class(name);
            let inputs = class.inputs().unwrap_or_default();
            assert!(
                inputs.iter().all(|a| inputs.iter().filter(|b| a == *b).count() == 1),
                "{name} repeats an input"
            );
            assert!(class.filter.is_none() || class.role == EntityRole::Filter, "{name} is no filter");
            assert!(
                !class.touch.acts_on_players() || class.role == EntityRole::Trigger,
                "{name} is no trigger"
            );
        }
    }

    #[test]
    fn every_class_can_be_copied_by_one_row() {
        let table = ClassTable::load(BUILT_IN).unwrap();
        let models = table.classes.iter().filter(|(name, row)| !name.contains('*') && row.like.is_none());
        // The new names match wide rows, which `like` must override.
        let rows: String =
            models.clone().map(|(name, _)| format!("[class.env_{name}_ladder]\nlike = '{name}'\n")).collect();
        let extended = ClassTable::load(&format!("{BUILT_IN}\n{rows}")).unwrap();
        for (name, _) in models {
            assert_eq!(extended.class(&format!("env_{name}_ladder")), table.class(name), "{name}");
        }
    }

    #[test]
    fn a_narrower_row_overrides_a_wider_one() {
        let table = ClassTable::load(
            "[class]
            '*b*' = { role = 'wall', traits = ['door'] }
            'a*' = { role = 'relay', coverage = 'inert', flags = { clients = 1, toggle = 2 } }
            'ab*' = { role = 'timer', traits = ['ladder'] }
            abc = { role = 'case', flags = { silent = { inert = 1 }, toggle = 4 } }",
        )
        .unwrap();
        let roles = ["x", "xb", "a", "ab", "abc", "abcd"].map(|name| table.class(name).role);
        use EntityRole::{Case, Passive, Relay, Timer, Wall};
        assert_eq!(roles, [Passive, Wall, Relay, Timer, Case, Timer]);

        let class = table.class("abc");
        assert_eq!([table.class("x").coverage, class.coverage], [Coverage::Unmodelled, Coverage::Inert]);
        assert!(class.has_trait(ClassTrait::Door) && class.has_trait(ClassTrait::Ladder));
        assert_eq!(class.spawnflags(&[Spawnflag::Clients, Spawnflag::Toggle]), 4);
        assert!(!class.has_flag(&Entity::new("abc").with("spawnflags", 1), Spawnflag::Clients));
    }

    #[test]
    fn a_mistake_is_refused_with_its_reason() {
        for (text, reason) in [
            ("class.a.rol = 'wall'", "unknown field `rol`"),
            ("class.a.role = 'wal'", "unknown variant `wal`"),
            ("class.a.flags.togle = 1", "unknown variant `togle`"),
            ("class.a.flags.toggle = 3", "not a single bit"),
            ("class.a.flags = { toggle = 2, debris = 2 }", "two flags have the bit 2"),
            ("class.a.solid.unless = [{ flag = 'debris' }]", "tests the flag Debris"),
            ("class.a.solid.until = []", "lists of tests"),
            ("class.a.inputs = ['@door']", "unknown group `@door`"),
            ("class.a.inputs = ['Open']", "`Open` in lower case"),
            ("class.a.base = ['door']", "unknown base `door`"),
            ("class.a.like = 'b'", "is like `b`"),
            ("class.a.like = 'a'", "is like `a`"),
            ("base.a.base = ['a']", "is a base"),
            ("class.'a*b' = {}", "only at its start or end"),
        ] {
            assert!(error_of(text).contains(reason), "{text}: {}", error_of(text));
        }
    }
}
