//! Where each entity and each of its keys is in the bytes of a Hammer source or an entity lump.

use std::ops::Range;

use crate::Map;
use crate::tokens::{Token, Tokens, line_breaks, text_of};

pub struct Pair<'a> {
    /// With the space before it.
    pub span: Range<usize>,
    pub key: &'a [u8],
    pub value: &'a [u8],
}

/// An outermost block.
#[derive(Default)]
pub struct Written<'a> {
    pub line: u32,
    /// Where that line's last word ends.
    pub opening: usize,
    /// Its own, and those of its `connections`.
    pub pairs: Vec<Pair<'a>>,
    pub end_of_keys: usize,
    pub end_of_connections: Option<usize>,
}

impl Pair<'_> {
    pub fn has_key(&self, key: &str) -> bool {
        text_of(self.key).split('#').next().is_some_and(|own| own.trim_end().eq_ignore_ascii_case(key))
    }

    pub fn is(&self, key: &str, value: &str) -> bool {
        self.has_key(key) && text_of(self.value) == value
    }
}

/// The block of an entity, among those of the text that it comes from.
pub fn block_of<'a>(blocks: &'a [Written<'a>], map: &Map, index: usize) -> Option<&'a Written<'a>> {
    let entity = &map.entities[index];
    let Some(site) = &entity.site else { return blocks.get(index) };
    let id = entity.text("hammerid");
    let on_line = &blocks[blocks.partition_point(|block| block.line < site.line)..];
    on_line.iter().find(|block| id.is_empty() || block.pairs.iter().any(|pair| pair.is("id", id)))
}

pub fn outermost_blocks(bytes: &[u8]) -> Vec<Written<'_>> {
    let (mut tokens, mut line, mut counted) = (Tokens::new(bytes), 1, 0);
    let (mut blocks, mut path) = (Vec::<Written>::new(), Vec::new());
    let mut word: Option<(Range<usize>, &[u8])> = None;
    loop {
        let start = tokens.position;
        let Some(token) = tokens.next() else { return blocks };
        let end = tokens.position;
        let mut pair = None;
        match (token, word.take()) {
            (Token::Text(key), None) => {
                word = Some((start..end, &bytes[key]));
                continue;
            }
            (Token::Text(value), Some((span, key))) => {
                pair = Some(Pair { span: span.start..end, key, value: &bytes[value] })
            }
            (Token::Open, name) => {
                let (span, name) = name.unwrap_or((start..end, b""));
                line += line_breaks(&bytes[counted..span.end]);
                counted = span.end;
                if path.is_empty() {
                    blocks.push(Written { line, opening: counted, ..Written::default() });
                }
                path.push(name);
            }
            (Token::Close, _) => {
                path.pop();
                continue;
            }
        }
        let Some(block) = blocks.last_mut() else { continue };
        match path.as_slice() {
            [_] => block.end_of_keys = end,
            [_, inner] if inner.eq_ignore_ascii_case(b"connections") => block.end_of_connections = Some(end),
            _ => continue,
        }
        block.pairs.extend(pair);
    }
}
