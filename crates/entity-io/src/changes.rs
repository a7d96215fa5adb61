//! The entities that may not stay as the map file has them. The game looks filters, landmarks and the destinations of
//! teleports up as it runs, so whatever names one of them changes with it.

use std::collections::BTreeSet;

use waysmith_game::EntityRole;
use waysmith_map::{Entity, NameIndex};

use crate::connection::connections;
use crate::templates::members_of;

/// How the keys begin that `AddOutput` can rewrite without changing a route.
const COSMETIC_KEYS: [&str; 5] = ["render", "skin", "message", "color", "alpha"];

pub fn is_cosmetic_key(key: &str) -> bool {
    COSMETIC_KEYS.iter().any(|start| key.starts_with(start))
}

#[derive(Clone, Default)]
pub struct Changes {
    /// In lower case.
    names: BTreeSet<String>,
}

impl Changes {
    pub fn of(entities: &[Entity], names: &NameIndex) -> Self {
        let (mut targets, mut changed) = (BTreeSet::new(), BTreeSet::new());
        for (.., connection) in entities.iter().flat_map(connections) {
            let parameter = connection.parameter.to_ascii_lowercase();
            let (key, value) = parameter.split_once(' ').unwrap_or_default();
            match connection.input.as_str() {
                "addoutput" if is_cosmetic_key(key) || key.starts_with("on") => continue,
                "addoutput" if key == "targetname" => _ = changed.insert(value.trim().to_owned()),
                "addoutput" | "kill" | "killhierarchy" | "setparent" | "setlocalorigin" => {}
                _ => continue,
            }
            targets.insert(connection.target);
        }
        let templates = entities.iter().filter(|entity| EntityRole::of(entity) == EntityRole::Template);
        let members = templates.flat_map(|template| members_of(template, names));
        let indices = BTreeSet::from_iter(targets.into_iter().flat_map(|it| names.all(it)).chain(members));
        changed.extend(indices.into_iter().map(|it| entities[it].text("targetname").to_ascii_lowercase()));
        changed.remove("");
        Self { names: changed }
    }

    /// Whether an entity of this name may come, go or get other keys while the map runs.
    pub fn concern(&self, name: &str) -> bool {
        !self.names.is_empty() && self.names.contains(&name.to_ascii_lowercase())
    }
}
