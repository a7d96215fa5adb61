//! Decoding and comparing text, whatever editor or checkout it has been through.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use xxhash_rust::xxh3::Xxh3;

/// Like [`decode`], and also says whether any byte was malformed.
pub fn decode_checked(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    (text, is_malformed)
}

/// Decodes UTF-8, or what a byte order mark names, since PowerShell's `>` writes UTF-16. The mark is dropped, and
/// malformed bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    decode_checked(bytes).0
}

/// Encodes a new version of a file as UTF-8, with a byte order mark if the old version had one.
pub fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    let mark = if Encoding::for_bom(old).is_some() { "\u{feff}" } else { "" };
    [mark, text].concat().into_bytes()
}

/// Whether the bytes decode to `text`, line endings aside.
pub fn has_text(bytes: &[u8], text: &str) -> bool {
    decode(bytes).lines().eq(text.lines())
}

/// A hash that ignores line endings. Stored files hold it, so it must not change between releases.
pub fn hash_of_lines(text: &str) -> u64 {
    let mut hash = Xxh3::new();
    for (index, line) in text.lines().enumerate() {
        hash.update(if index == 0 { b"" } else { b"\n" });
        hash.update(line.as_bytes());
    }
    hash.digest()
}

/// The position of a byte offset. Both numbers start at 1, and columns count characters.
pub fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_counts_characters_and_stops_at_the_end() {
        assert_eq!(line_and_column("a\néb", 0), (1, 1));
        assert_eq!(line_and_column("a\néb", 4), (2, 2));
        assert_eq!(line_and_column("a\néb", 99), (2, 3));
    }
}
