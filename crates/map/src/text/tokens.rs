//! The tokenizer for entity lumps, `.vmf` files, materials and `gameinfo.txt`.
//!
//! The engine knows no encoding. It compares names byte by byte, and ignores letter case only for `A` to `Z`.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Decodes UTF-8. Any other byte is escaped, as in `T‹FC›r`, so that names which differ for the engine differ here too.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes)
        && !text.contains('‹')
    {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        // The escape character is itself escaped, or a name that has it could pass for another.
        text += &chunk.valid().replace('‹', "‹E2›‹80›‹B9›");
        for byte in chunk.invalid() {
            _ = write!(text, "‹{byte:02X}›");
        }
    }
    text.into()
}

#[derive(PartialEq)]
pub enum TextToken {
    Open,
    Close,
    /// A word or a quoted string, as a range of bytes that leaves out the quotes.
    Text(Range<usize>),
}

/// Quotes have no escapes, and may hold braces and line breaks.
pub struct Tokens<'a> {
    pub bytes: &'a [u8],
    /// Where the last token ended.
    pub position: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 } }
    }

    fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) -> Range<usize> {
        let start = self.position;
        self.position += self.bytes[start..].iter().take_while(|byte| is_skipped(**byte)).count();
        start..self.position
    }
}

impl Iterator for Tokens<'_> {
    type Item = TextToken;

    fn next(&mut self) -> Option<TextToken> {
        self.skip_while(|byte| byte <= b' ');
        while self.bytes[self.position..].starts_with(b"//") {
            self.skip_while(|byte| byte != b'\n');
            self.skip_while(|byte| byte <= b' ');
        }
        let token = match self.bytes.get(self.position)? {
            b'{' => TextToken::Open,
            b'}' => TextToken::Close,
            b'"' => {
                self.position += 1;
                TextToken::Text(self.skip_while(|byte| byte != b'"'))
            }
            _ => return Some(TextToken::Text(self.skip_while(|byte| byte > b' ' && !b"{}".contains(&byte)))),
        };
        self.position = self.bytes.len().min(self.position + 1);
        Some(token)
    }
}

pub fn line_breaks(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|byte| **byte == b'\n').count() as u32
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn names_that_differ_for_the_engine_differ_as_text() {
        assert_eq!([text_of(b"T\xfcr"), text_of("Tür".as_bytes())], ["T‹FC›r", "Tür"]);
        let parts: [&[u8]; 9] =
            [b"\xfc", b"\xdc", b"\xc3", b"\xbc", b"\xe2\x80", b"\xb9", b"FC", b"fc", "›".as_bytes()];
        let (mut random, mut seen) = (fastrand::Rng::with_seed(1), HashMap::new());
        for _ in 0..50_000 {
            let name = Vec::from_iter((0..random.usize(..6)).map(|_| parts[random.usize(..9)])).concat();
            let earlier = seen.entry(text_of(&name).to_ascii_lowercase()).or_insert(name.clone());
            assert!(earlier.eq_ignore_ascii_case(&name), "{earlier:?} and {name:?}");
        }
    }
}
