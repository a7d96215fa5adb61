//! Where each entity and each of its keys is in the text of a Hammer source or an entity lump.

use std::ops::Range;

use crate::Map;
use crate::tokens::{Token, next_token};

pub struct Pair<'a> {
    /// With the space before it.
    pub span: Range<usize>,
    key: &'a str,
    value: &'a str,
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

/// One character for each byte, so that any encoding comes back as it was.
pub fn as_text(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

pub fn as_bytes(text: &str) -> impl Iterator<Item = u8> {
    text.chars().map(|letter| letter as u8)
}

/// As the map's reader takes the same bytes.
pub fn decoded(text: &str) -> String {
    String::from_utf8_lossy(&Vec::from_iter(as_bytes(text))).into_owned()
}

impl Pair<'_> {
    pub fn has_key(&self, key: &str) -> bool {
        self.key.split('#').next().is_some_and(|own| own.trim_end().eq_ignore_ascii_case(key))
    }

    pub fn is(&self, key: &str, value: &str) -> bool {
        self.has_key(key) && decoded(self.value) == value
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

pub fn outermost_blocks(text: &str) -> Vec<Written<'_>> {
    let (mut rest, mut line, mut counted) = (text, 1, 0);
    let (mut blocks, mut path) = (Vec::<Written>::new(), Vec::new());
    let mut word: Option<(Range<usize>, &str)> = None;
    loop {
        let start = text.len() - rest.len();
        let Some(token) = next_token(&mut rest) else { return blocks };
        let end = text.len() - rest.len();
        let mut pair = None;
        match (token, word.take()) {
            (Token::Text(key), None) => {
                word = Some((start..end, key));
                continue;
            }
            (Token::Text(value), Some((span, key))) => {
                pair = Some(Pair { span: span.start..end, key, value })
            }
            (Token::Open, name) => {
                let (span, name) = name.unwrap_or((start..end, ""));
                line += text[counted..span.end].matches('\n').count() as u32;
                counted = span.end;
                blocks.extend(path.is_empty().then(|| Written {
                    line,
                    opening: counted,
                    ..Written::default()
                }));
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
            [_, inner] if inner.eq_ignore_ascii_case("connections") => block.end_of_connections = Some(end),
            _ => continue,
        }
        block.pairs.extend(pair);
    }
}
