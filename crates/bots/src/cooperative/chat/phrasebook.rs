//! The phrasebook file, and the syntax of its sentence templates.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use toml::Spanned;
use waysmith_files::TomlKind;

use super::meaning::{Meaning, Slot};

pub(super) const PHRASEBOOK_FILE: TomlKind = TomlKind {
    format: 1,
    top_level_keys: &["format", "replace", "players", "negations", "fillers"],
    manual: "docs/playtest.md",
};

/// What bots say and understand.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Phrasebook {
    /// The version of this format: 1.
    format: Option<u32>,
    /// Use this file alone, instead of adding it to the built-in English phrases.
    pub(super) replace: bool,
    /// The names of the players, unless the level gives some.
    pub(super) players: Vec<String>,
    /// Words that negate a sentence.
    pub(super) negations: Vec<String>,
    /// Words that may be ignored.
    pub(super) fillers: Vec<String>,
    /// What each kind of thing is called, with `{}` for its number or name.
    #[schemars(with = "BTreeMap<Slot, Vec<String>>")]
    pub(super) names: BTreeMap<Slot, Vec<Spanned<String>>>,
    pub(super) states: Option<StateWords>,
    /// Each word on the right is read as what is on the left.
    pub(super) synonyms: BTreeMap<String, Vec<String>>,
    /// The sentences for each meaning. Words in brackets are optional.
    #[schemars(with = "BTreeMap<Meaning, Vec<String>>")]
    pub(super) sentences: BTreeMap<Meaning, Vec<Spanned<String>>>,
    /// Those of the synonyms and fillers that a user has added.
    #[serde(skip)]
    pub(super) own_synonyms: BTreeMap<String, Vec<String>>,
    #[serde(skip)]
    pub(super) own_fillers: Vec<String>,
}

/// The words for a door's states.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StateWords {
    pub closed: String,
    pub open: String,
}

/// A part of a sentence template.
#[derive(Clone, Debug, PartialEq)]
pub enum TemplatePart {
    Text(String),
    Optional(String),
    Slot(Slot),
}

impl Phrasebook {
    /// The text of the built-in file.
    pub const ENGLISH: &str = include_str!("phrases.toml");

    /// The built-in phrasebook.
    pub fn english() -> Self {
        PHRASEBOOK_FILE.read(Self::ENGLISH).expect("a test reads it")
    }
}

/// A meaning or a slot as the file spells it, in backticks.
pub fn key(word: &impl Serialize) -> String {
    format!(
        "`{}`",
        toml::Value::try_from(word).ok().as_ref().and_then(toml::Value::as_str).unwrap_or_default()
    )
}

pub fn slot_named(name: &str) -> Option<Slot> {
    let slot: Result<_, serde::de::value::Error> = Slot::deserialize(name.to_lowercase().into_deserializer());
    slot.ok()
}

/// Splits a sentence template into text, `(optional words)` and `$variables`.
pub fn parse_template(mut text: &str) -> Result<Vec<TemplatePart>, &'static str> {
    let mut parts = Vec::new();
    while let Some(start) = text.find(['(', ')', '$']) {
        parts.push(TemplatePart::Text(text[..start].into()));
        let rest = &text[start + 1..];
        if text[start..].starts_with('$') {
            let (name, after) =
                rest.split_at(rest.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(rest.len()));
            parts.push(TemplatePart::Slot(slot_named(name).ok_or("there is no such variable")?));
            text = after;
        } else {
            let pair = rest
                .split_once(')')
                .filter(|(words, _)| text[start..].starts_with('(') && !words.contains(['(', '$']));
            let (words, after) = pair.ok_or("the brackets do not pair up round plain words")?;
            parts.push(TemplatePart::Optional(words.into()));
            text = after;
        }
    }
    parts.push(TemplatePart::Text(text.into()));
    Ok(parts)
}
