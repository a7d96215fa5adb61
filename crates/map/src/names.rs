use std::collections::BTreeMap;

use crate::Entity;

/// Looks entities up by `targetname` without going through them all.
pub struct Names<'a> {
    entities: &'a [Entity],
    /// From each name in lower case to the first entity that has it.
    first: BTreeMap<String, usize>,
}

impl<'a> Names<'a> {
    /// Indexes a map's entities.
    pub fn new(entities: &'a [Entity]) -> Self {
        let names = entities
            .iter()
            .enumerate()
            .rev()
            .map(|(index, entity)| (entity.text("targetname").to_ascii_lowercase(), index));
        Self { entities, first: names.filter(|(name, _)| !name.is_empty()).collect() }
    }

    /// The first entity that a `target` or `filtername` key with this value refers to.
    pub fn find(&self, pattern: &str) -> Option<&'a Entity> {
        let pattern = pattern.to_ascii_lowercase();
        let index = match pattern.split_once('*') {
            Some((prefix, _)) => {
                let matches =
                    self.first.range(prefix.to_owned()..).take_while(|(name, _)| name.starts_with(prefix));
                matches.map(|(_, index)| index).min()
            }
            None => self.first.get(&pattern),
        };
        index.map(|index| &self.entities[*index])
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
            .map(|pattern| Names::new(&entities).find(pattern).map(Entity::class));
        assert_eq!(found, [Some("c"), Some("b"), Some("b"), None, None]);
    }
}
