//! Lines of an entity's text, to show in a message.

use std::path::PathBuf;

use crate::Map;
use crate::tokens::{line_breaks, text_of};
use crate::written::{Written, block_of, outermost_blocks};

/// The most that is shown on either side of a key, where a file has no line breaks.
const WIDEST_MARGIN: usize = 200;

/// One key of one entity.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// An index into [`Map::entities`].
    pub entity: usize,
    /// In lower case.
    pub key: String,
    /// Which of its values, if the key repeats.
    pub value: Option<String>,
}

/// The line of a [`Mark`], between its neighbours.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    /// The Hammer source. Without one, this is from the entity lump.
    pub file: Option<PathBuf>,
    /// Of the marked text, counting from 1.
    pub line: u32,
    /// What comes before the marked text, that text, and what follows.
    pub parts: [String; 3],
}

/// For marks whose entities all come from these bytes.
pub(crate) fn all(file: Option<PathBuf>, bytes: &[u8], map: &Map, marks: &[&Mark]) -> Vec<Option<Excerpt>> {
    let blocks = outermost_blocks(bytes);
    let excerpt = |mark: &&Mark| {
        let (line, parts) = around(bytes, block_of(&blocks, map, mark.entity)?, mark)?;
        Some(Excerpt { file: file.clone(), line, parts })
    };
    marks.iter().map(excerpt).collect()
}

fn around(bytes: &[u8], block: &Written, mark: &Mark) -> Option<(u32, [String; 3])> {
    // An instance changes the names in values, and may add keys.
    let exact =
        mark.value.as_ref().and_then(|value| block.pairs.iter().find(|pair| pair.is(&mark.key, value)));
    let by_key = |key: &str| block.pairs.iter().find(|pair| pair.has_key(key));
    let span = &exact.or_else(|| by_key(&mark.key)).or_else(|| by_key("classname"))?.span;
    let start = span.end - bytes[span.clone()].trim_ascii_start().len();
    let is_break = |byte: &u8| *byte == b'\n';
    let before = &bytes[start.saturating_sub(WIDEST_MARGIN)..start];
    let after = &bytes[span.end..bytes.len().min(span.end + WIDEST_MARGIN)];
    let before = &before[before.rsplitn(3, is_break).nth(2).map_or(0, |earlier| earlier.len() + 1)..];
    let after = &after[..after.len() - after.splitn(3, is_break).nth(2).map_or(0, |later| later.len() + 1)];
    let line = block.line + line_breaks(&bytes[block.opening..start]);
    Some((line, [before, &bytes[start..span.end], after].map(|part| text_of(part).replace('\r', ""))))
}
