//! Finding entities by name, with the engine's wildcards.

use std::collections::BTreeMap;

use crate::Entity;
use crate::text::text_of;

/// The forms that a name from a person can have in a map: UTF-8, and the Latin-1 that Hammer saves.
pub fn name_encodings(typed: &str) -> impl Iterator<Item = String> {
    let typed = typed.trim();
    let latin_1: Option<Vec<u8>> = typed.chars().map(|letter| u8::try_from(letter).ok()).collect();
    std::iter::once(typed.to_owned()).chain(latin_1.map(|bytes| text_of(&bytes).into_owned()))
}

/// An index of entities by `targetname`, which ignores letter case.
pub struct NameIndex<'a> {
    entities: &'a [Entity],
    /// From each name in lower case to the entities that have it.
    indices: BTreeMap<String, Vec<usize>>,
}

impl<'a> NameIndex<'a> {
    pub fn new(entities: &'a [Entity]) -> Self {
        Self::by_key(entities, "targetname")
    }

    /// Indexes the entities by the value of another key.
    pub fn by_key(entities: &'a [Entity], key: &str) -> Self {
        let mut indices: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (index, entity) in entities.iter().enumerate().filter(|(_, entity)| !entity.text(key).is_empty())
        {
            indices.entry(entity.text(key).to_ascii_lowercase()).or_default().push(index);
        }
        Self { entities, indices }
    }

    fn groups(&self, pattern: &str) -> impl Iterator<Item = &Vec<usize>> {
        let pattern = pattern.to_ascii_lowercase();
        let stem = pattern.split('*').next().unwrap_or_default().to_owned();
        let is_exact = stem == pattern;
        let from_stem = self.indices.range(stem.clone()..);
        let matches = move |name: &str| if is_exact { name == stem } else { name.starts_with(&stem) };
        from_stem.take_while(move |(name, _)| matches(name)).map(|(_, group)| group)
    }

    /// The indices of all that match, in the order of the file. A `*` matches any remainder.
    pub fn all(&self, pattern: &str) -> Vec<usize> {
        let mut indices: Vec<usize> = self.groups(pattern).flatten().copied().collect();
        indices.sort_unstable();
        indices
    }

    /// Like [`Self::all`], for a name from a person. Uses the first of its encodings that matches anything.
    pub fn all_for_user_name(&self, typed: &str) -> Vec<usize> {
        name_encodings(typed).map(|name| self.all(&name)).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The index of the entity that a `target` or `filtername` key with this value refers to.
    pub fn first(&self, pattern: &str) -> Option<usize> {
        self.groups(pattern).map(|group| group[0]).min()
    }

    /// The entity with an index that was found here.
    pub fn entity(&self, index: usize) -> &'a Entity {
        &self.entities[index]
    }

    /// The index of the entity that its `parentname` refers to.
    pub fn parent_of(&self, entity: &Entity) -> Option<usize> {
        self.first(entity.text("parentname").split(',').next()?)
    }

    /// Like [`Self::first`], but returns the entity.
    pub fn find(&self, pattern: &str) -> Option<&'a Entity> {
        self.first(pattern).map(|index| &self.entities[index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_match_in_the_file_wins() {
        let named = [("a", ""), ("b", "Door_2"), ("c", "door_1"), ("d", "DOOR_1")];
        let entities = named.map(|(class, name)| Entity::new(class).with("targetname", name));
        let found = ["door_1", "door*", "*", "", "door"]
            .map(|pattern| NameIndex::new(&entities).find(pattern).map(Entity::class));
        assert_eq!(found, [Some("c"), Some("b"), Some("b"), None, None]);
    }
}
