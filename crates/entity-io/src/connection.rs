//! Parsing connections: the keyvalues by which an output sends an input to a target.

use std::collections::BTreeSet;
use std::rc::Rc;

use waysmith_game::{EntityClass, EntityRole};
use waysmith_map::{Entity, Map, NameIndex, leading_number, output_separator};

/// In seconds, and longer than any map is played.
const LONGEST_DELAY: f32 = 1e6;

pub struct Connection<'a> {
    pub target: &'a str,
    /// In lower case.
    pub input: String,
    pub parameter: &'a str,
    pub delay: f32,
    /// How often it fires, if that is limited.
    pub times: Option<u32>,
}

impl<'a> Connection<'a> {
    /// Nothing marks a key as an output, so this goes by the shape of the value.
    pub fn of_pair(key: &str, text: &'a str) -> Option<Self> {
        let fields: Vec<&str> = text.splitn(6, output_separator(text)).collect();
        let is_number = |field: &&str| field.is_empty() || field.trim().parse::<f32>().is_ok();
        let has_the_shape = fields.len() == 5 && fields[3..].iter().all(is_number) && !is_number(&fields[0]);
        (has_the_shape || (key.starts_with("on") && fields.len() > 1)).then(|| Self::of_fields(&fields))
    }

    /// A key of a `multi_manager` names a target to use, and its value is the delay.
    pub fn of_manager_key(entity: &Entity, key: &'a str, text: &'a str) -> Option<Self> {
        let is_target = EntityRole::of(entity) == EntityRole::MultiManager
            && !["spawnflags", "hammerid", "id", "wait", "angle"].contains(&key)
            && text.trim().parse::<f32>().is_ok();
        is_target.then(|| Self::of_fields(&[key, "", "", text]))
    }

    pub fn of_fields(fields: &[&'a str]) -> Self {
        let field = |index: usize| fields.get(index).copied().unwrap_or_default();
        Self {
            target: field(0),
            input: if field(1).is_empty() { "use".into() } else { field(1).to_ascii_lowercase() },
            parameter: field(2),
            delay: leading_number(field(3)).clamp(0.0, LONGEST_DELAY),
            times: Some(leading_number(field(4)) as u32).filter(|times| *times > 0),
        }
    }
}

/// Each connection of an entity, after its output and its text.
pub fn connections(entity: &Entity) -> impl Iterator<Item = (&str, &str, Connection<'_>)> {
    entity.pairs().filter_map(|(key, text)| Some((key, text, Connection::of_pair(key, text)?)))
}

/// The indices of the entities that are sent an input, which is given in lower case.
pub fn receivers_of(map: &Map, input: &str) -> BTreeSet<usize> {
    let names = NameIndex::new(&map.entities);
    let sent = map.entities.iter().flat_map(connections).filter(|(.., connection)| connection.input == input);
    sent.flat_map(|(.., connection)| names.all(connection.target)).collect()
}

/// The class that connections find an entity by. The game creates an entity from its first `classname` key,
/// and a later one renames the class.
pub fn class_as_target(entity: &Entity) -> Rc<EntityClass> {
    EntityClass::named(&entity.text("classname").to_ascii_lowercase())
}
