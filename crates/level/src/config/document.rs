//! Editing the text of `MAP.toml` while keeping its comments, order and layout.

use serde::Serialize;
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};
use waysmith_files::InputError;

use super::edit::Edit;
use super::map_config::{MAP_TOML, MapConfig};
use super::place::Place;

const EDITS: &str = "edits";
const AREAS: &str = "areas";

/// A `MAP.toml` that is being changed. Indices are those of the lists in its [`MapConfig`].
pub struct ConfigDocument {
    document: DocumentMut,
    has_crlf: bool,
}

impl ConfigDocument {
    /// Parses and checks the text of a file. An empty text begins a new file.
    pub fn new(text: &str) -> Result<Self, InputError> {
        MapConfig::from_toml(text)?;
        let mut document: DocumentMut =
            text.replace("\r\n", "\n").parse().map_err(|error: toml_edit::TomlError| {
                InputError::at(error.span().unwrap_or_default(), error.message(), "correct the line")
            })?;
        if text.is_empty() {
            document.insert("format", toml_edit::value(i64::from(MAP_TOML.format)));
        }
        Ok(Self { document, has_crlf: text.contains("\r\n") })
    }

    /// The text of the file, with the line endings that it had.
    pub fn text(&self) -> String {
        let text = self.document.to_string();
        if self.has_crlf { text.replace('\n', "\r\n") } else { text }
    }

    /// Appends an edit.
    pub fn add_edit(&mut self, edit: &Edit) {
        self.append(EDITS, value_of(edit).as_inline_table().cloned().unwrap_or_default());
    }

    /// Removes an edit, and keeps its comments.
    pub fn remove_edit(&mut self, index: usize) {
        self.remove(EDITS, index);
    }

    /// Appends an entry to `areas`.
    pub fn add_area(&mut self, name: Option<&str>, at: &Place) {
        let name = name.map(|name| ("name", Value::from(name)));
        self.append(AREAS, name.into_iter().chain([("at", value_of(at))]).collect());
    }

    /// Sets the name of an entry in `areas`.
    pub fn name_area(&mut self, index: usize, name: &str) {
        let Some(area) = self.area(index) else { return };
        let slot = area.entry("name").or_insert(toml_edit::value(name));
        let decor = slot.as_value().map(Value::decor).cloned().unwrap_or_default();
        let mut value = Value::from(name);
        *value.decor_mut() = decor;
        *slot = Item::Value(value);
    }

    /// Adds a place to the `merge` list of an entry in `areas`.
    pub fn merge_into_area(&mut self, index: usize, place: &Place) {
        let Some(area) = self.area(index) else { return };
        if let Some(merge) = area.entry("merge").or_insert(toml_edit::value(Array::new())).as_array_mut() {
            merge.push(value_of(place));
        }
    }

    /// Removes an entry from `areas`, and keeps its comments.
    pub fn remove_area(&mut self, index: usize) {
        self.remove(AREAS, index);
    }

    fn area(&mut self, index: usize) -> Option<&mut dyn TableLike> {
        self.document.get_mut(AREAS)?.get_mut(index)?.as_table_like_mut()
    }

    fn append(&mut self, key: &str, entry: InlineTable) {
        if let Some(inline) = self.document.get_mut(key).and_then(Item::as_array_mut) {
            inline.push(entry);
            return;
        }
        let mut table = entry.into_table();
        // Comments at the end of the file must stay before the new table.
        let ending = self.document.trailing().as_str().unwrap_or_default().trim_end().to_owned();
        self.document.set_trailing("");
        table.decor_mut().set_prefix(if ending.is_empty() { "\n".into() } else { ending + "\n\n" });
        table.set_position(Some(self.tables().filter_map(|it| it.position()).max().unwrap_or(0) + 1));
        let list = self.document.entry(key).or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
        if let Some(list) = list.as_array_of_tables_mut() {
            list.push(table);
        }
    }

    fn remove(&mut self, key: &str, index: usize) {
        let (comments, position) = match self.document.get_mut(key) {
            Some(Item::ArrayOfTables(list)) if index < list.len() => {
                let table = list.remove(index);
                (comments_of(&table), table.position())
            }
            Some(Item::Value(Value::Array(list))) if index < list.len() => {
                let before = list.remove(index).decor().prefix().and_then(|it| it.as_str()).map(comments_in);
                (before.unwrap_or_default(), None)
            }
            _ => return,
        };
        let later = self.tables().filter(|it| position.is_some() && it.position() > position);
        if let Some(next) = later.min_by_key(|it| it.position()) {
            let existing = next.decor().prefix().and_then(|it| it.as_str()).unwrap_or_default().to_owned();
            next.decor_mut().set_prefix(comments + &existing);
        } else {
            let existing = self.document.trailing().as_str().unwrap_or_default().to_owned();
            self.document.set_trailing(comments + &existing);
        }
    }

    /// All tables of the file, which has no nested ones.
    fn tables(&mut self) -> impl Iterator<Item = &mut Table> {
        self.document.iter_mut().flat_map(|(_, item)| match item {
            Item::Table(table) => vec![table],
            Item::ArrayOfTables(list) => list.iter_mut().collect(),
            _ => Vec::new(),
        })
    }
}

fn comments_in(space: &str) -> String {
    if space.contains('#') { space.trim_end().to_owned() + "\n" } else { String::new() }
}

fn comments_of(table: &Table) -> String {
    let keys = table.get_values().into_iter().flat_map(|(path, value)| {
        [path.last().and_then(|key| key.leaf_decor().prefix()), value.decor().suffix()]
    });
    let spaces = [table.decor().prefix(), table.decor().suffix()].into_iter().chain(keys);
    spaces.flatten().filter_map(|space| space.as_str()).map(comments_in).collect()
}

fn value_of(part: &impl Serialize) -> Value {
    let serializer = toml_edit::ser::ValueSerializer::new();
    let mut value = part.serialize(serializer).expect("edits and places are made of what TOML has");
    round_numbers(&mut value);
    value
}

/// Writes numbers as a person would: to a hundredth, and whole numbers without a decimal point.
fn round_numbers(value: &mut Value) {
    match value {
        Value::Float(number) => {
            let number = (number.value() * 100.0).round() / 100.0;
            *value = if number.fract() == 0.0 { Value::from(number as i64) } else { Value::from(number) };
        }
        Value::Array(items) => {
            for item in items.iter_mut() {
                round_numbers(item);
            }
        }
        Value::InlineTable(table) => {
            for (_, value) in table.iter_mut() {
                round_numbers(value);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    const SEED: &str = "\n[[edits]]\ndo = \"seed\"\nat = [1, -2.5, 0.03]\n";

    fn changed(text: &str, change: impl Fn(&mut ConfigDocument)) -> String {
        let mut document = ConfigDocument::new(text).unwrap();
        change(&mut document);
        MapConfig::from_toml(&document.text()).unwrap();
        document.text()
    }

    fn seeded(text: &str) -> String {
        changed(text, |it| it.add_edit(&Edit::Seed { at: Place::Position(vec3(1.0, -2.5, 0.03)) }))
    }

    #[test]
    fn an_edit_goes_to_the_very_end_and_leaves_no_trace_when_it_is_removed() {
        let texts = [
            "players = 2 # both\n",
            "# only this\n",
            "[[edits]]\ndo='add'\nat='x'\n\n# of the server\n[server]\ngravity   = 4e2\n\n# the end\n",
            "# saved in Notepad\r\ngoal = 'exit'\r\n",
        ];
        for text in texts {
            let seed = if text.contains('\r') { SEED.replace('\n', "\r\n") } else { SEED.into() };
            assert_eq!(seeded(text), [text, &seed].concat());
            let last = MapConfig::from_toml(text).unwrap().edits.len();
            assert_eq!(changed(&seeded(text), |it| it.remove_edit(last)), text);
        }
        assert_eq!(seeded(""), ["format = 1\n", SEED].concat());
    }

    #[test]
    fn an_inline_list_stays_inline() {
        let text = seeded("edits = [{ do = 'add', at = 'x' }]\ngoal = 'y'");
        assert!(!text.contains("[[") && MapConfig::from_toml(&text).unwrap().edits.len() == 2, "{text}");
        let renamed = changed("areas = [{ at = 'x' }]", |it| it.name_area(0, "hall"));
        assert!(renamed.contains("name = \"hall\""), "{renamed}");
    }

    #[test]
    fn comments_survive_the_removal_or_renaming_of_their_entry() {
        let text = "# one\n[[edits]] # two\n# three\ndo = 'add'\nat = 'x' # four\n\n[server]\n";
        assert_eq!(changed(text, |it| it.remove_edit(0)), "# one\n # two\n# three\n # four\n\n[server]\n");
        let renamed = changed("[[areas]]\nname = 'a' # mine\nat = 'x'\n", |it| it.name_area(0, "b"));
        assert_eq!(renamed, "[[areas]]\nname = \"b\" # mine\nat = 'x'\n");
    }

    #[test]
    fn a_name_is_escaped() {
        let edit = Edit::Add { at: Place::Name("a\"\n[server]\\".into()) };
        let config = MapConfig::from_toml(&changed("", |it| it.add_edit(&edit))).unwrap();
        assert_eq!(config.edits[0].get_ref(), &edit);
    }
}
