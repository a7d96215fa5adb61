//! Changes to the text of entities, in a Hammer source or an entity lump, that leave every other byte alone.

use std::ops::Range;

use crate::written::{Pair, Written, as_bytes, as_text, block_of, outermost_blocks};
use crate::{Map, Problem, output_separator};

/// What to change in one entity. What is written must be ASCII, without quotes.
#[derive(Clone, Debug, Default)]
pub struct EntityEdit {
    /// An index into [`Map::entities`].
    pub entity: usize,
    /// Keys in lower case, each with the value that replaces any that it had.
    pub keys: Vec<(&'static str, String)>,
    /// Outputs to remove: their names in lower case and their values, as the entity lists them.
    pub removed_outputs: Vec<(String, String)>,
    /// Outputs to add: a name, and the five fields of the value.
    pub added_outputs: Vec<(&'static str, [String; 5])>,
}

/// `source` is the file's name, if it is a Hammer source.
pub fn apply(
    bytes: &[u8],
    source: Option<&str>,
    map: &Map,
    edits: &[EntityEdit],
) -> Result<Vec<u8>, Problem> {
    let body = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let text = as_text(body);
    let blocks = outermost_blocks(&text);
    let style = Style {
        line_end: if text.contains("\r\n") { "\r\n" } else { "\n" },
        separator: output_separator(&text),
        is_source: source.is_some(),
    };
    let mut splices = Vec::new();
    for edit in edits {
        let entity = &map.entities[edit.entity];
        let is_here = entity.site.as_ref().is_none_or(|site| Some(&*site.file) == source);
        let block = block_of(&blocks, map, edit.entity).filter(|_| is_here);
        let block = block.ok_or_else(|| Problem::InSource {
            line: entity.site.as_ref().map_or(0, |site| site.line),
            hammer_id: entity.hammer_id(),
            what: format!("this {} comes from an instance, and cannot be changed here", entity.class()),
            remedy: "collapse the instance in Hammer, or give the compiled map",
        })?;
        splices.extend(style.splices(block, edit));
    }
    splices.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut edited, mut copied) = (String::new(), 0);
    for (span, replacement) in splices {
        edited.extend([&text[copied..span.start], &replacement]);
        copied = span.end;
    }
    let mark = bytes[..bytes.len() - body.len()].iter().copied();
    Ok(mark.chain(as_bytes(&edited)).chain(as_bytes(&text[copied..])).collect())
}

struct Style {
    line_end: &'static str,
    separator: char,
    is_source: bool,
}

impl Style {
    fn line(&self, depth: usize, text: &str) -> String {
        format!("{}{}{text}", self.line_end, "\t".repeat(if self.is_source { depth } else { 0 }))
    }

    fn splices(&self, block: &Written, edit: &EntityEdit) -> Vec<(Range<usize>, String)> {
        let goes = |pair: &&Pair| {
            edit.keys.iter().any(|(key, _)| pair.has_key(key))
                || edit.removed_outputs.iter().any(|(output, value)| pair.is(output, value))
        };
        let mut splices: Vec<_> =
            block.pairs.iter().filter(goes).map(|pair| (pair.span.clone(), String::new())).collect();
        let pair = |depth: usize, key: &str, value: &str| self.line(depth, &format!("\"{key}\" \"{value}\""));
        let keys: String = edit.keys.iter().map(|(key, value)| pair(1, key, value)).collect();
        let mut outputs: String = (edit.added_outputs.iter())
            .map(|(output, fields)| pair(2, output, &fields.join(&self.separator.to_string())))
            .collect();
        if self.is_source && block.end_of_connections.is_none() && !outputs.is_empty() {
            outputs = [self.line(1, "connections"), self.line(1, "{"), outputs, self.line(1, "}")].concat();
        }
        let (after_keys, after_outputs) = (block.end_of_keys, block.end_of_connections);
        let after_outputs = after_outputs.unwrap_or(after_keys);
        splices.extend([(after_keys..after_keys, keys), (after_outputs..after_outputs, outputs)]);
        splices
    }
}
