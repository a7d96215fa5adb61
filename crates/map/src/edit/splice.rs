//! Applies edits to the text of entities, as a list of byte ranges to replace.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::rename::Renaming;
use super::spans::{EntitySpan, PairSpan, block_of, entity_spans};
use crate::text::text_of;
use crate::{Map, MapProblem};

/// What to change in one entity. What is written must be ASCII, without quotes.
#[derive(Clone, Debug, Default)]
pub struct EntityEdit {
    /// An index into [`Map::entities`].
    pub entity: usize,
    /// Its new `targetname`. The keys and outputs that refer to it are updated too.
    pub name: Option<String>,
    /// Keys in lower case, each with the value that replaces any that it had.
    pub keys: Vec<(&'static str, String)>,
    /// Outputs to remove: their names in lower case and their values, as the entity lists them.
    pub removed_outputs: Vec<(String, String)>,
    pub added_outputs: Vec<NewOutput>,
}

/// An output that fires at once and every time, with no parameter.
#[derive(Clone, Debug)]
pub struct NewOutput {
    /// Such as `OnPressed`.
    pub output: &'static str,
    /// The entity that receives the input, as an index into [`Map::entities`].
    pub target: usize,
    /// Such as `Toggle`.
    pub input: &'static str,
}

/// A range of the old bytes, and what replaces it.
type Splice = (Range<usize>, Vec<u8>);

struct Splicer<'a> {
    map: &'a Map,
    /// The file's name if it is a `.vmf`, and `None` for an entity lump.
    vmf_name: Option<&'a str>,
    blocks: Vec<EntitySpan<'a>>,
    renaming: Renaming<'a>,
    line_end: &'static str,
    separator: u8,
}

/// `vmf_name` is the file's name if it is a `.vmf`, and `None` for an entity lump.
pub fn apply(
    bytes: &[u8],
    vmf_name: Option<&str>,
    map: &Map,
    edits: &[EntityEdit],
) -> Result<Vec<u8>, MapProblem> {
    let new_names = edits.iter().filter_map(|edit| Some((edit.entity, edit.name.as_deref()?)));
    let splicer = Splicer {
        map,
        vmf_name,
        blocks: entity_spans(bytes),
        renaming: Renaming::new(&map.entities, new_names.collect()),
        line_end: if bytes.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" },
        separator: if bytes.contains(&0x1b) { 0x1b } else { b',' },
    };
    let edits = BTreeMap::from_iter(edits.iter().map(|edit| (edit.entity, edit)));
    let changed = BTreeSet::from_iter(edits.keys().copied().chain(splicer.renaming.referrers()));
    let no_edit = EntityEdit::default();
    let mut splices = Vec::new();
    for entity in changed {
        splices.extend(splicer.splices(splicer.block(entity)?, edits.get(&entity).unwrap_or(&&no_edit))?);
    }
    splices.sort_by_key(|(span, _)| (span.start, span.end));
    let mut edited = Vec::new();
    let mut copied = 0;
    for (span, replacement) in splices {
        edited.extend(&bytes[copied..span.start]);
        edited.extend(replacement);
        copied = span.end;
    }
    edited.extend(&bytes[copied..]);
    Ok(edited)
}

impl Splicer<'_> {
    fn block(&self, index: usize) -> Result<&EntitySpan<'_>, MapProblem> {
        let entity = &self.map.entities[index];
        let is_here = entity.site.as_ref().is_none_or(|site| Some(&*site.file) == self.vmf_name);
        block_of(&self.blocks, self.map, index).filter(|_| is_here).ok_or_else(|| MapProblem::InVmf {
            line: entity.site.as_ref().map_or(0, |site| site.line),
            hammer_id: entity.hammer_id(),
            what: format!("this {} comes from an instance, and cannot be changed here", entity.class()),
            remedy: "collapse the instance in Hammer, or give the compiled map",
        })
    }

    /// The name that an entity has after the edits.
    fn name_of(&self, entity: usize) -> Result<&[u8], MapProblem> {
        if let Some(name) = self.renaming.new_name(entity) {
            return Ok(name.as_bytes());
        }
        let pair = self.block(entity)?.pairs.iter().rfind(|pair| pair.has_key("targetname"));
        Ok(pair.map_or(&[], |pair| pair.value))
    }

    fn line(&self, depth: usize, text: &[u8]) -> Vec<u8> {
        let indent = "\t".repeat(if self.vmf_name.is_some() { depth } else { 0 });
        [self.line_end.as_bytes(), indent.as_bytes(), text].concat()
    }

    fn pair(&self, depth: usize, key: &[u8], value: &[u8]) -> Vec<u8> {
        self.line(depth, &[b"\"", key, b"\" \"", value, b"\""].concat())
    }

    fn splices(&self, block: &EntitySpan, edit: &EntityEdit) -> Result<Vec<Splice>, MapProblem> {
        let name = edit.name.as_ref().map(|name| ("targetname", name));
        let keys = Vec::from_iter(name.into_iter().chain(edit.keys.iter().map(|(key, value)| (*key, value))));
        let is_removed = |pair: &PairSpan| {
            keys.iter().any(|(key, _)| pair.has_key(key))
                || edit.removed_outputs.iter().any(|(output, value)| pair.is(output, value))
        };
        let mut splices = Vec::new();
        for pair in &block.pairs {
            if is_removed(pair) {
                splices.push((pair.span.clone(), Vec::new()));
            } else if let Some(values) = self.renaming.values_for(&text_of(pair.key), pair.value) {
                let depth = if pair.span.end > block.end_of_keys { 2 } else { 1 };
                let lines = values.iter().flat_map(|value| self.pair(depth, pair.key, value));
                splices.push((pair.span.clone(), lines.collect()));
            }
        }

        let keys = keys.iter().flat_map(|(key, value)| self.pair(1, key.as_bytes(), value.as_bytes()));
        let mut outputs = Vec::new();
        for NewOutput { output, target, input } in &edit.added_outputs {
            let fields = [self.name_of(*target)?, input.as_bytes(), b"", b"0", b"-1"];
            outputs.extend(self.pair(2, output.as_bytes(), &fields.join(&self.separator)));
        }
        if self.vmf_name.is_some() && block.end_of_connections.is_none() && !outputs.is_empty() {
            outputs =
                [self.line(1, b"connections"), self.line(1, b"{"), outputs, self.line(1, b"}")].concat();
        }
        let after_keys = block.end_of_keys;
        let after_outputs = block.end_of_connections.unwrap_or(after_keys);
        splices.push((after_keys..after_keys, keys.collect()));
        splices.push((after_outputs..after_outputs, outputs));
        Ok(splices)
    }
}
