//! Completing the built-in profiles from their bases, comments included.
//!
//! The file of a built-in profile names a `base`, and holds only what differs from that. Tables are merged key by
//! key, and any other value replaces the base's. A user's own profile has no base, so no release can change it.

use std::collections::BTreeMap;

use toml_edit::{DocumentMut, Item, Key, Table};

/// The order in which a complete profile is printed.
const SECTIONS: [&str; 10] =
    ["detect", "entities", "teams", "server", "body", "fall", "movement", "lifting", "stock", "classes"];

/// The complete text of each of `games`. Files are given by name and text, and each comes after its base.
pub(super) fn complete_texts(bases: &[(&str, &str)], games: &[(&str, &str)]) -> Vec<String> {
    let mut complete: BTreeMap<&str, DocumentMut> = BTreeMap::new();
    for (name, text) in bases.iter().chain(games) {
        let mut document: DocumentMut = text.parse().expect("the built-in profiles are tested");
        if let Some(base) = document.remove("base") {
            inherit(&mut document, &complete[base.as_str().unwrap_or_default()]);
        }
        for (section, position) in SECTIONS.into_iter().zip(1..) {
            if let Some(item) = document.get_mut(section) {
                set_position(item, position);
            }
        }
        complete.insert(name, document);
    }
    games.iter().map(|(name, _)| complete[name].to_string()).collect()
}

/// Adds the keys that `own` lacks. The base's keys come first, in its order.
fn inherit(own: &mut Table, base: &Table) {
    for (key, item) in base.iter().filter_map(|(name, _)| base.get_key_value(name)) {
        match (own.get_mut(key), item) {
            (Some(Item::Table(own)), Item::Table(base)) => inherit(own, base),
            (Some(_), _) => {}
            (None, _) => _ = own.insert_formatted(key, item.clone()),
        }
    }
    let rank = |key: &Key| base.iter().position(|(name, _)| name == key.get()).unwrap_or(usize::MAX);
    own.sort_values_by(|a, _, b, _| rank(a).cmp(&rank(b)));
}

/// Tables are printed by their positions, which come from different files. Those that share one keep their order.
fn set_position(item: &mut Item, position: isize) {
    match item {
        Item::Table(table) => {
            table.set_position(Some(position));
            for (_, child) in table.iter_mut() {
                set_position(child, position);
            }
        }
        Item::ArrayOfTables(tables) => {
            for table in tables.iter_mut() {
                table.set_position(Some(position));
            }
        }
        Item::Value(_) | Item::None => {}
    }
}
