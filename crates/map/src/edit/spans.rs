//! Where each entity and each of its keys lies in the bytes of a `.vmf` or an entity lump.

use std::ops::Range;

use crate::Map;
use crate::text::{TextToken, Tokens, line_breaks, text_of};

pub struct PairSpan<'a> {
    /// Includes the white space before the key.
    pub span: Range<usize>,
    pub key: &'a [u8],
    pub value: &'a [u8],
}

/// A top-level block. Offsets are in bytes from the start of the text.
#[derive(Default)]
pub struct EntitySpan<'a> {
    pub line: u32,
    /// Where the block's name ends, or its `{` if it has no name. That is on `line`.
    pub opening: usize,
    /// Its own pairs, and those of its `connections` block.
    pub pairs: Vec<PairSpan<'a>>,
    pub end_of_keys: usize,
    pub end_of_connections: Option<usize>,
}

impl PairSpan<'_> {
    pub fn has_key(&self, key: &str) -> bool {
        text_of(self.key).split('#').next().is_some_and(|own| own.trim_end().eq_ignore_ascii_case(key))
    }

    pub fn is(&self, key: &str, value: &str) -> bool {
        self.has_key(key) && text_of(self.value) == value
    }
}

/// Finds the block of one of the map's entities, given the blocks of the text that it comes from.
pub fn block_of<'a>(blocks: &'a [EntitySpan<'a>], map: &Map, index: usize) -> Option<&'a EntitySpan<'a>> {
    let entity = &map.entities[index];
    let Some(site) = &entity.site else { return blocks.get(index) };
    let id = entity.text("hammerid");
    let from_line = &blocks[blocks.partition_point(|block| block.line < site.line)..];
    from_line.iter().find(|block| id.is_empty() || block.pairs.iter().any(|pair| pair.is("id", id)))
}

pub fn entity_spans(bytes: &[u8]) -> Vec<EntitySpan<'_>> {
    let mut tokens = Tokens::new(bytes);
    let mut blocks: Vec<EntitySpan> = Vec::new();
    let mut open_blocks = Vec::new();
    let mut line = 1;
    let mut lines_counted_to = 0;
    // A word that is a key or a block's name, depending on the next token.
    let mut word: Option<(Range<usize>, &[u8])> = None;
    loop {
        let start = tokens.position;
        let Some(token) = tokens.next() else { return blocks };
        let end = tokens.position;
        let pair = match (token, word.take()) {
            (TextToken::Text(key), None) => {
                word = Some((start..end, &bytes[key]));
                continue;
            }
            (TextToken::Text(value), Some((span, key))) => {
                Some(PairSpan { span: span.start..end, key, value: &bytes[value] })
            }
            (TextToken::Open, name) => {
                let (span, name) = name.unwrap_or((start..end, b""));
                line += line_breaks(&bytes[lines_counted_to..span.end]);
                lines_counted_to = span.end;
                if open_blocks.is_empty() {
                    blocks.push(EntitySpan { line, opening: span.end, ..EntitySpan::default() });
                }
                open_blocks.push(name);
                None
            }
            (TextToken::Close, _) => {
                open_blocks.pop();
                continue;
            }
        };
        let Some(block) = blocks.last_mut() else { continue };
        match open_blocks.as_slice() {
            [_] => block.end_of_keys = end,
            [_, inner] if inner.eq_ignore_ascii_case(b"connections") => block.end_of_connections = Some(end),
            _ => continue,
        }
        block.pairs.extend(pair);
    }
}
