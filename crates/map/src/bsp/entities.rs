//! The text of the entity lump. vbsp lower-cases it, refuses Latin-1, and ends an entity at a `}` inside a value.

use crate::bytes::before_nul;
use crate::entity::MAX_ENTITIES;
use crate::text::{TextToken, Tokens, line_breaks, text_of};
use crate::{Entity, MapProblem};

pub fn parse_entities(lump: &[u8]) -> Result<Vec<Entity>, MapProblem> {
    let lump = before_nul(lump);
    let error = |tokens: &Tokens, expected| MapProblem::EntityText {
        line: line_breaks(lump[..tokens.position].trim_ascii_end()) as usize + 1,
        expected,
    };
    let (mut tokens, mut entities) = (Tokens::new(lump), Vec::new());
    while let Some(token) = tokens.next() {
        if token != TextToken::Open {
            return Err(error(&tokens, "`{`"));
        }
        let mut entity = Entity::default();
        loop {
            let key = match tokens.next() {
                Some(TextToken::Close) => break,
                Some(TextToken::Text(key)) => key,
                _ => return Err(error(&tokens, "a key or `}`")),
            };
            let Some(TextToken::Text(value)) = tokens.next() else {
                return Err(error(&tokens, "a value"));
            };
            entity = entity.with(&text_of(&lump[key]), text_of(&lump[value]));
        }
        entities.push(entity);
        MapProblem::check_limit("entities", entities.len(), MAX_ENTITIES)?;
    }
    Ok(entities)
}

pub fn write_entities(entities: &[Entity]) -> Vec<u8> {
    // The format has no escapes, so a quote in a value would end it and start a key of its own.
    let quoted = |text: &str| format!("\"{}\"", text.replace(['"', '\0'], "'"));
    let mut text = String::new();
    for entity in entities {
        text += "{\n";
        text.extend(entity.pairs().map(|(key, value)| format!("{} {}\n", quoted(key), quoted(value))));
        text += "}\n";
    }
    (text + "\0").into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_may_hold_braces_backslashes_and_latin_1() {
        let lump = b"\xef\xbb\xbf{\r\n\"ClassName\" \"Light\" // note\r\n\"message\" \"a}b\\\" \"by\" \"Ren\xe9\"}\0junk";
        let entities = parse_entities(lump).unwrap();
        assert_eq!(entities.len(), 1);
        assert_eq!(entities[0].class(), "light");
        assert_eq!(entities[0].text("message"), "a}b\\");
        assert_eq!(entities[0].text("by"), "Ren‹E9›");
    }

    #[test]
    fn an_unclosed_block_names_its_line() {
        let problem = parse_entities(b"{\n\"a\" \"b\"\n{").unwrap_err();
        assert!(matches!(problem, MapProblem::EntityText { line: 3, .. }), "{problem}");
    }

    #[test]
    fn a_quote_in_a_value_cannot_add_a_key() {
        let written = write_entities(&[Entity::new("light").with("message", "x\" \"origin\" \"1 2 3")]);
        assert_eq!(parse_entities(&written).unwrap()[0].get("origin"), None);
    }
}
