//! Entities as lists of keys and values, read by the engine's rules.

use std::sync::Arc;

use glam::{Vec3, vec3};

use crate::Placement;

pub(crate) const MAX_ENTITIES: usize = 100_000;

/// A line of a `.vmf` file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The path from the map's folder, with forward slashes.
    pub file: Arc<str>,
    /// Counting from 1.
    pub line: u32,
}

/// An entity's keys and values. Keys are in lower case, keep their order and may repeat, as outputs do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entity {
    class: String,
    pairs: Vec<(String, String)>,
    /// Where its block begins, if the map was read from a `.vmf`.
    pub site: Option<Site>,
}

impl Entity {
    pub fn new(class: &str) -> Self {
        Self::default().with("classname", class)
    }

    /// Appends a key, without the `#2` that Hammer adds to a repeated one.
    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        let key = key.split('#').next().unwrap_or(key).trim_end().to_ascii_lowercase();
        let value = value.to_string();
        if key == "classname" && self.class.is_empty() {
            self.class = value.to_ascii_lowercase();
        }
        self.pairs.push((key, value));
        self
    }

    /// Appends a key whose value is three numbers.
    pub fn with_vector(self, key: &str, value: Vec3) -> Self {
        self.with(key, format!("{} {} {}", value.x, value.y, value.z))
    }

    /// Appends a key, and removes any values that it had.
    pub fn replacing(self, key: &str, value: impl ToString) -> Self {
        self.without(key).with(key, value)
    }

    /// Removes all values of a key, given in lower case.
    pub fn without(mut self, key: &str) -> Self {
        self.pairs.retain(|(name, _)| name != key);
        self
    }

    /// Copies the entity, with each value replaced by `change(key, value)`.
    pub(crate) fn with_values(&self, mut change: impl FnMut(&str, &str) -> String) -> Self {
        let bare = Self { site: self.site.clone(), ..Self::default() };
        self.pairs().fold(bare, |entity, (key, value)| entity.with(key, change(key, value)))
    }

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

    /// Like [`Self::number`], for a key that the game gives a default if it is missing or 0.
    pub fn number_or(&self, key: &str, default: f32) -> f32 {
        let number = self.number(key);
        if number == 0.0 { default } else { number }
    }

    /// A key's value as three numbers, with 0 for any that are missing.
    pub fn vector(&self, key: &str) -> Vec3 {
        let mut numbers = self.text(key).split_whitespace().map(leading_number);
        Vec3::from_array([(); 3].map(|()| numbers.next().unwrap_or(0.0)))
    }

    /// Whether any of these spawnflags is set.
    pub fn has_spawnflag_bits(&self, bits: u32) -> bool {
        // Read as an integer: an f32 would lose the low bits of large flag words.
        self.text("spawnflags").trim().parse::<i64>().is_ok_and(|flags| flags & i64::from(bits) != 0)
    }

    pub fn origin(&self) -> Vec3 {
        self.vector("origin")
    }

    /// The origin with the `angles`, or else with the older `angle`, which is a yaw, or −1 for up and −2 for down.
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

/// The separator between the fields of an output's value: ESC from newer tools, and otherwise a comma.
pub fn output_separator(output: &str) -> char {
    if output.contains('\x1b') { '\x1b' } else { ',' }
}

/// Parses the number that a text begins with, as C's `atof` does. Gives 0 in place of infinity or NaN.
pub fn leading_number(text: &str) -> f32 {
    const MAX_LENGTH: usize = 64;
    let text = text.trim_start();
    let length = text.bytes().take(MAX_LENGTH).take_while(|byte| b"0123456789+-.eE".contains(byte)).count();
    let longest = (1..=length).rev().find_map(|end| text[..end].parse::<f32>().ok());
    longest.filter(|number| number.is_finite()).unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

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
}
