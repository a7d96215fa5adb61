//! Entities, and the text of the entity lump.

use std::sync::Arc;

use glam::{Vec3, vec3};

use crate::bytes::before_nul;
use crate::tokens::{Token, Tokens, line_breaks, text_of};
use crate::{Placement, Problem};

pub(crate) const MOST_ENTITIES: usize = 100_000;

/// A line of a Hammer source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The path from the map's folder, with forward slashes.
    pub file: Arc<str>,
    /// Counting from 1.
    pub line: u32,
}

/// One block of the entity lump. Keys are in lower case, keep their order and may repeat.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entity {
    class: String,
    pairs: Vec<(String, String)>,
    /// Where its block begins, if the map was read from source.
    pub site: Option<Site>,
}

impl Entity {
    /// An entity with nothing but a class.
    pub fn new(class: &str) -> Self {
        Self::default().with("classname", class)
    }

    /// The entity with one more key.
    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        let key = key.split('#').next().unwrap_or(key).trim_end().to_ascii_lowercase();
        let value = value.to_string();
        if key == "classname" && self.class.is_empty() {
            self.class = value.to_ascii_lowercase();
        }
        self.pairs.push((key, value));
        self
    }

    /// The entity with one more key, written as three numbers.
    pub fn with_vector(self, key: &str, value: Vec3) -> Self {
        self.with(key, format!("{} {} {}", value.x, value.y, value.z))
    }

    /// The entity with this value in place of any that the key had.
    pub(crate) fn replacing(mut self, key: &str, value: impl ToString) -> Self {
        self.pairs.retain(|(name, _)| name != key);
        self.with(key, value)
    }

    /// The entity with each value as `change` returns it, given the key and the value.
    pub(crate) fn with_values(&self, mut change: impl FnMut(&str, &str) -> String) -> Self {
        let bare = Self { site: self.site.clone(), ..Self::default() };
        self.pairs().fold(bare, |entity, (key, value)| entity.with(key, change(key, value)))
    }

    /// The number that Hammer knows it by.
    pub fn hammer_id(&self) -> Option<u32> {
        self.text("hammerid").trim().parse().ok()
    }

    /// The class name in lower case.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// Every key with its value, in order.
    pub fn pairs(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.pairs.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The last value of a key, given in lower case.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.pairs.iter().rev().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// The value of a key; empty if it is missing, as in the game.
    pub fn text(&self, key: &str) -> &str {
        self.get(key).unwrap_or_default()
    }

    /// The number that a key's value begins with, or 0.
    pub fn number(&self, key: &str) -> f32 {
        leading_number(self.text(key))
    }

    /// The same, with what the game uses in place of 0.
    pub fn number_or(&self, key: &str, default: f32) -> f32 {
        Some(self.number(key)).filter(|number| *number != 0.0).unwrap_or(default)
    }

    /// Three numbers; those that are missing are 0.
    pub fn vector(&self, key: &str) -> Vec3 {
        let mut numbers = self.text(key).split_whitespace().map(leading_number);
        Vec3::from_array([(); 3].map(|()| numbers.next().unwrap_or(0.0)))
    }

    /// Whether any of these spawnflags is set.
    pub fn has_flag(&self, bits: u32) -> bool {
        // Read as an integer: an f32 would lose the low bits of large flag words.
        self.text("spawnflags").trim().parse::<i64>().is_ok_and(|flags| flags & i64::from(bits) != 0)
    }

    /// Whether the entity waits for an `Enable` input before it does anything.
    pub fn starts_disabled(&self) -> bool {
        self.number("startdisabled") != 0.0
    }

    /// The position in the world.
    pub fn origin(&self) -> Vec3 {
        self.vector("origin")
    }

    /// Where the entity's model stands.
    pub fn placement(&self) -> Placement {
        let angles = match (self.get("angles"), self.number("angle")) {
            (Some(_), _) => self.vector("angles"),
            (None, -1.0) => vec3(-90.0, 0.0, 0.0),
            (None, -2.0) => vec3(90.0, 0.0, 0.0),
            (None, yaw) => vec3(0.0, yaw, 0.0),
        };
        Placement { origin: self.origin(), angles, scale: 1.0 }
    }

    /// The index into [`Map::models`](crate::Map::models), for a brush entity.
    pub fn brush_model(&self) -> Option<usize> {
        self.text("model").strip_prefix('*')?.parse().ok()
    }

    /// Whether the `targetname` matches, ignoring case. A `*` in the pattern matches any remainder.
    pub fn is_named(&self, pattern: &str) -> bool {
        let name = self.text("targetname").as_bytes();
        !name.is_empty()
            && match pattern.split_once('*') {
                Some((prefix, _)) => name
                    .get(..prefix.len())
                    .is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes())),
                None => name.eq_ignore_ascii_case(pattern.as_bytes()),
            }
    }
}

/// What divides the fields of an output: an escape from newer tools, and else a comma.
pub fn output_separator(output: &str) -> char {
    if output.contains('\x1b') { '\x1b' } else { ',' }
}

/// As C's `atof`, but never infinite or NaN.
pub fn leading_number(text: &str) -> f32 {
    const LONGEST: usize = 64;
    let text = text.trim_start();
    let length = text.bytes().take(LONGEST).take_while(|byte| b"0123456789+-.eE".contains(byte)).count();
    let longest = (1..=length).rev().find_map(|end| text[..end].parse::<f32>().ok());
    longest.filter(|number| number.is_finite()).unwrap_or(0.0)
}

pub(crate) fn parse_entities(lump: &[u8]) -> Result<Vec<Entity>, Problem> {
    let lump = before_nul(lump);
    let fault = |tokens: &Tokens, expected| Problem::EntityText {
        line: line_breaks(lump[..tokens.position].trim_ascii_end()) as usize + 1,
        expected,
    };
    let (mut tokens, mut entities) = (Tokens::new(lump), Vec::new());
    while let Some(token) = tokens.next() {
        if token != Token::Open {
            return Err(fault(&tokens, "`{`"));
        }
        let mut entity = Entity::default();
        loop {
            let key = match tokens.next() {
                Some(Token::Close) => break,
                Some(Token::Text(key)) => key,
                _ => return Err(fault(&tokens, "a key or `}`")),
            };
            let Some(Token::Text(value)) = tokens.next() else {
                return Err(fault(&tokens, "a value"));
            };
            entity = entity.with(&text_of(&lump[key]), text_of(&lump[value]));
        }
        entities.push(entity);
        Problem::check_limit("entities", entities.len(), MOST_ENTITIES)?;
    }
    Ok(entities)
}

pub(crate) fn write_entities(entities: &[Entity]) -> Vec<u8> {
    // The format has no escapes, so a quote in a value would end it and start a key of its own.
    let quoted = |text: &str| format!("\"{}\"", text.replace(['"', '\0'], "'"));
    let mut text = String::new();
    for entity in entities {
        text += "{\n";
        text.extend(entity.pairs.iter().map(|(key, value)| format!("{} {}\n", quoted(key), quoted(value))));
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
    fn the_last_value_wins_but_the_first_class() {
        let entity = Entity::new("a").with("classname", "b").with("speed", 1).with("Speed#2", "25fast");
        assert_eq!((entity.class(), entity.number("speed")), ("a", 25.0));
    }

    #[test]
    fn numbers_are_always_finite() {
        for text in ["nan", "inf", "1e99", "", "-"] {
            assert_eq!(leading_number(text), 0.0, "{text}");
        }
    }

    #[test]
    fn a_wildcard_ignores_what_follows_it() {
        let door = Entity::new("func_door").with("targetname", "Door_b");
        assert!(door.is_named("door*_a") && door.is_named("DOOR_B") && !door.is_named("door"));
        assert!(!Entity::new("func_door").is_named("*"));
    }

    #[test]
    fn an_unclosed_block_names_its_line() {
        let problem = parse_entities(b"{\n\"a\" \"b\"\n{").unwrap_err();
        assert!(matches!(problem, Problem::EntityText { line: 3, .. }), "{problem}");
    }

    #[test]
    fn a_quote_in_a_value_cannot_add_a_key() {
        let written = write_entities(&[Entity::new("light").with("message", "x\" \"origin\" \"1 2 3")]);
        assert_eq!(parse_entities(&written).unwrap()[0].get("origin"), None);
    }
}
