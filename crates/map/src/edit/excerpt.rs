//! Lines of an entity's text, to show in a message.

use std::path::{Path, PathBuf};

use super::spans::{EntitySpan, block_of};
use crate::Map;
use crate::text::{line_breaks, text_of};

/// Limits the bytes shown on either side of a key, for a file with no line breaks.
const MAX_CONTEXT_BYTES: usize = 200;

/// One key of one entity.
#[derive(Clone, Debug, PartialEq)]
pub struct EntityKey {
    /// An index into [`Map::entities`].
    pub entity: usize,
    /// In lower case.
    pub key: String,
    /// Which of its values, if the key repeats.
    pub value: Option<String>,
}

/// The line of an entity's key, with the line before it and the line after it.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    /// The `.vmf` file, or `None` for the entity lump of a compiled map.
    pub file: Option<PathBuf>,
    /// The line of the key, counting from 1.
    pub line: u32,
    /// The text before the key, the key with its value, and the text after them.
    pub parts: [String; 3],
}

impl Excerpt {
    /// `bytes` are the text that the key's entity comes from, and `blocks` are the spans in it.
    pub(crate) fn find(
        file: Option<&Path>,
        bytes: &[u8],
        blocks: &[EntitySpan],
        map: &Map,
        key: &EntityKey,
    ) -> Option<Self> {
        let block = block_of(blocks, map, key.entity)?;
        // An instance changes the names in values, and may add keys, so there may be no exact match.
        let exact =
            key.value.as_ref().and_then(|value| block.pairs.iter().find(|pair| pair.is(&key.key, value)));
        let by_key = |key: &str| block.pairs.iter().find(|pair| pair.has_key(key));
        let span = &exact.or_else(|| by_key(&key.key)).or_else(|| by_key("classname"))?.span;
        let start = span.end - bytes[span.clone()].trim_ascii_start().len();
        let is_break = |byte: &u8| *byte == b'\n';
        let before = &bytes[start.saturating_sub(MAX_CONTEXT_BYTES)..start];
        let after = &bytes[span.end..bytes.len().min(span.end + MAX_CONTEXT_BYTES)];
        let before = &before[before.rsplitn(3, is_break).nth(2).map_or(0, |earlier| earlier.len() + 1)..];
        let after =
            &after[..after.len() - after.splitn(3, is_break).nth(2).map_or(0, |later| later.len() + 1)];
        let line = block.line + line_breaks(&bytes[block.opening..start]);
        let parts = [before, &bytes[start..span.end], after].map(|part| text_of(part).replace('\r', ""));
        Some(Self { file: file.map(Path::to_owned), line, parts })
    }
}
