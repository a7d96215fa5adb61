//! The text of the author's file while a program changes it. Its comments and its order stay.

use serde::Serialize;
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::{DIALECT, Edit, InputError, MapConfig, Place};

const EDITS: &str = "edits";
const AREAS: &str = "areas";

/// An author's file that is being changed. Indices are those of its [`Author`]'s lists.
pub struct ConfigDocument {
    document: DocumentMut,
    has_returns: bool,
}

impl ConfigDocument {
    /// An empty text begins a new file.
    pub fn new(text: &str) -> Result<Self, InputError> {
        MapConfig::from_toml(text)?;
        let mut document: DocumentMut =
            text.replace("\r\n", "\n").parse().map_err(|error: toml_edit::TomlError| {
                InputError::at(error.span().unwrap_or_default(), error.message(), "correct the line")
            })?;
        if text.is_empty() {
            document.insert("format", toml_edit::value(i64::from(DIALECT.format)));
        }
        Ok(Self { document, has_returns: text.contains("\r\n") })
    }

    /// With the line endings that it had.
    pub fn text(&self) -> String {
        let text = self.document.to_string();
        if self.has_returns { text.replace('\n', "\r\n") } else { text }
    }

    /// After all others.
    pub fn add_edit(&mut self, edit: &Edit) {
        self.append(EDITS, value_of(edit).as_inline_table().cloned().unwrap_or_default());
    }

    /// Its comments stay.
    pub fn remove_edit(&mut self, index: usize) {
        self.remove(EDITS, index);
    }

    /// After all others.
    pub fn add_area(&mut self, name: Option<&str>, at: &Place) {
        let name = name.map(|name| ("name", Value::from(name)));
        self.append(AREAS, name.into_iter().chain([("at", value_of(at))]).collect());
    }

    /// Gives an entry a name, or another one.
    pub fn name_area(&mut self, index: usize, name: &str) {
        let Some(area) = self.area(index) else { return };
        let slot = area.entry("name").or_insert(toml_edit::value(name));
        let decor = slot.as_value().map(Value::decor).cloned().unwrap_or_default();
        let mut value = Value::from(name);
        *value.decor_mut() = decor;
        *slot = Item::Value(value);
    }

    /// Makes the area at a place part of an entry's.
    pub fn merge_into_area(&mut self, index: usize, place: &Place) {
        let merge =
            self.area(index).map(|area| area.entry("merge").or_insert(toml_edit::value(Array::new())));
        merge.and_then(Item::as_array_mut).into_iter().for_each(|merge| merge.push(value_of(place)));
    }

    /// Its comments stay.
    pub fn remove_area(&mut self, index: usize) {
        self.remove(AREAS, index);
    }

    fn area(&mut self, index: usize) -> Option<&mut dyn TableLike> {
        self.document.get_mut(AREAS)?.get_mut(index)?.as_table_like_mut()
    }

    fn append(&mut self, key: &str, entry: InlineTable) {
        if let Some(inline) = self.document.get_mut(key).and_then(Item::as_array_mut) {
            return inline.push(entry);
        }
        let mut table = entry.into_table();
        // What ends the file now must come before the new table.
        let ending = self.document.trailing().as_str().unwrap_or_default().trim_end().to_owned();
        self.document.set_trailing("");
        table.decor_mut().set_prefix(if ending.is_empty() { "\n".into() } else { ending + "\n\n" });
        table.set_position(Some(self.tables().filter_map(|it| it.position()).max().unwrap_or(0) + 1));
        let list = self.document.entry(key).or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
        list.as_array_of_tables_mut().into_iter().for_each(|list| list.push(table.clone()));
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
            let own = next.decor().prefix().and_then(|it| it.as_str()).unwrap_or_default().to_owned();
            next.decor_mut().set_prefix(comments + &own);
        } else {
            let own = self.document.trailing().as_str().unwrap_or_default().to_owned();
            self.document.set_trailing(comments + &own);
        }
    }

    /// The file has no tables within tables.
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
    shorten(&mut value);
    value
}

/// Numbers as a person writes them: to a hundredth, and whole ones without a point.
fn shorten(value: &mut Value) {
    match value {
        Value::Float(number) => {
            let number = (number.value() * 100.0).round() / 100.0;
            *value = if number.fract() == 0.0 { Value::from(number as i64) } else { Value::from(number) };
        }
        Value::Array(items) => items.iter_mut().for_each(shorten),
        Value::InlineTable(table) => table.iter_mut().for_each(|(_, value)| shorten(value)),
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
    fn a_list_that_was_written_inline_stays_so() {
        let text = seeded("edits = [{ do = 'add', at = 'x' }]\ngoal = 'y'");
        assert!(!text.contains("[[") && MapConfig::from_toml(&text).unwrap().edits.len() == 2, "{text}");
        let renamed = changed("areas = [{ at = 'x' }]", |it| it.name_area(0, "hall"));
        assert!(renamed.contains("name = \"hall\""), "{renamed}");
    }

    #[test]
    fn no_comment_goes_with_the_entry_that_it_is_in() {
        let text = "# one\n[[edits]] # two\n# three\ndo = 'add'\nat = 'x' # four\n\n[server]\n";
        assert_eq!(changed(text, |it| it.remove_edit(0)), "# one\n # two\n# three\n # four\n\n[server]\n");
        let renamed = changed("[[areas]]\nname = 'a' # mine\nat = 'x'\n", |it| it.name_area(0, "b"));
        assert_eq!(renamed, "[[areas]]\nname = \"b\" # mine\nat = 'x'\n");
    }

    #[test]
    fn a_name_stays_text() {
        let edit = Edit::Add { at: Place::Name("a\"\n[server]\\".into()) };
        let author = MapConfig::from_toml(&changed("", |it| it.add_edit(&edit))).unwrap();
        assert_eq!(author.edits[0].get_ref(), &edit);
    }
}
