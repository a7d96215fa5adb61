//! The file of sentences.

use std::collections::BTreeMap;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use toml::Spanned;
use waysmith_files::{InputError, TomlKind};

use super::{Language, Meaning, Slot};

const DIALECT: TomlKind = TomlKind {
    format: 1,
    top_level_keys: &["format", "replace", "players", "negations", "fillers"],
    manual: "docs/chat.md",
};
const MOST_SENTENCES: usize = 2000;
const LONGEST_SENTENCE: usize = 200;

/// What bots say and understand.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Phrasebook {
    /// The version of this format: 1.
    format: Option<u32>,
    /// Nothing built-in is used.
    replace: bool,
    /// Their names.
    pub(super) players: Vec<String>,
    /// Words that turn a meaning round.
    pub(super) negations: Vec<String>,
    /// Words that may be ignored.
    pub(super) fillers: Vec<String>,
    /// How each kind of thing is called, with `{}` for its number or name.
    #[schemars(with = "BTreeMap<Slot, Vec<String>>")]
    pub(super) names: BTreeMap<Slot, Vec<Spanned<String>>>,
    pub(super) states: Option<States>,
    /// Each word on the right is read as what is on the left.
    pub(super) synonyms: BTreeMap<String, Vec<String>>,
    /// By meaning. Words in brackets are optional.
    #[schemars(with = "BTreeMap<Meaning, Vec<String>>")]
    pub(super) sentences: BTreeMap<Meaning, Vec<Spanned<String>>>,
}

/// The words for a door's states.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct States {
    pub closed: String,
    pub open: String,
}

/// A stretch of a sentence.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    Optional(String),
    Slot(Slot),
}

impl Phrasebook {
    /// The text of the built-in file.
    pub const ENGLISH: &str = include_str!("phrases.toml");

    /// The built-in one.
    pub fn english() -> Self {
        DIALECT.read(Self::ENGLISH).expect("a test reads it")
    }

    /// A user's file, which adds to the built-in one unless it says to replace that.
    pub fn from_toml(text: &str) -> Result<Self, InputError> {
        let (own, mut english): (Self, _) = (DIALECT.read(text)?, Self::english());
        own.check_texts()?;
        // A mistake must not be shown at a place of another file.
        let unplaced = |it: &mut Spanned<String>| *it = Spanned::new(0..0, it.get_ref().clone());
        english.sentences.values_mut().flatten().for_each(unplaced);
        let book = if own.replace { own.completing(&english)? } else { own.extending(english) };
        Language::check(&book).map(|()| book)
    }

    fn check_texts(&self) -> Result<(), InputError> {
        if let Some(slot) =
            [Slot::Player, Slot::State, Slot::Quote].iter().find(|it| self.names.contains_key(it))
        {
            let span = self.names[slot].first().map(Spanned::span).unwrap_or_default();
            return Err(InputError::at(
                span,
                format!("{} is no kind of thing", key(slot)),
                "remove it from `[names]`",
            ));
        }
        let mut words = self.states.iter().flat_map(|it| [&it.closed, &it.open]).chain(&self.players);
        if words.any(|word| !word.contains(char::is_alphanumeric)) {
            return Err(InputError::at(
                0..0,
                "a player or a state has no name",
                "give it one in `players` or `[states]`",
            ));
        }
        for form in self.names.values().flatten() {
            if form.get_ref().matches("{}").count() != 1 {
                return Err(InputError::at(
                    form.span(),
                    "this is no form of a thing's name",
                    "write as in \"door {}\"",
                ));
            }
        }
        let sentences =
            self.sentences.iter().flat_map(|(meaning, all)| all.iter().map(move |it| (meaning, it)));
        for (index, (meaning, sentence)) in sentences.enumerate() {
            let mistake = |message: &str, help: String| InputError::at(sentence.span(), message, help);
            if index >= MOST_SENTENCES || sentence.get_ref().chars().count() > LONGEST_SENTENCE {
                let help =
                    format!("write up to {MOST_SENTENCES} sentences of up to {LONGEST_SENTENCE} letters");
                return Err(mistake("this is too much", help));
            }
            let slots = pieces(sentence.get_ref()).map(|all| {
                all.into_iter()
                    .filter_map(|it| if let Piece::Slot(slot) = it { Some(slot) } else { None })
                    .collect_vec()
            });
            let wanted =
                meaning.slots().iter().map(|slot| format!("`${slot:?}`").to_lowercase()).join(" and ");
            let help = if wanted.is_empty() { "write no `$`".into() } else { format!("write {wanted} once") };
            match slots {
                Err(fault) => return Err(mistake(fault, help + ", and only plain words in brackets")),
                Ok(slots) if !slots.iter().sorted().eq(meaning.slots().iter().sorted()) => {
                    return Err(mistake("the sentence has other variables than its meaning", help));
                }
                Ok(_) => {}
            }
        }
        Ok(())
    }

    fn completing(self, english: &Self) -> Result<Self, InputError> {
        let meanings = english.sentences.keys().filter(|it| self.sentences.get(it).is_none_or(Vec::is_empty));
        let names = english.names.keys().filter(|it| self.names.get(it).is_none_or(Vec::is_empty));
        let lists = [("`players`", self.players.is_empty()), ("`negations`", self.negations.is_empty())];
        let lists = lists.into_iter().chain([("`[states]`", self.states.is_none())]).filter(|it| it.1);
        let missing = lists.map(|it| it.0.into()).chain(names.map(key)).chain(meanings.map(key));
        let missing = missing.take(5).join(", ");
        let help = "start from what `bot-playtest --print-phrases` prints, or leave out `replace`";
        if missing.is_empty() {
            Ok(self)
        } else {
            Err(InputError::at(0..0, format!("the file lacks {missing}"), help))
        }
    }

    fn extending(self, mut book: Self) -> Self {
        book.players = if self.players.is_empty() { book.players } else { self.players };
        book.states = self.states.or(book.states);
        book.negations.extend(self.negations);
        book.fillers.extend(self.fillers);
        self.names.into_iter().for_each(|(slot, forms)| book.names.entry(slot).or_default().extend(forms));
        self.synonyms
            .into_iter()
            .for_each(|(word, others)| book.synonyms.entry(word).or_default().extend(others));
        self.sentences
            .into_iter()
            .for_each(|(meaning, all)| book.sentences.entry(meaning).or_default().extend(all));
        book
    }
}

/// As the file has it.
pub fn key(word: &impl Serialize) -> String {
    format!(
        "`{}`",
        toml::Value::try_from(word).ok().as_ref().and_then(toml::Value::as_str).unwrap_or_default()
    )
}

pub fn pieces(mut text: &str) -> Result<Vec<Piece>, &'static str> {
    let mut pieces = Vec::new();
    while let Some(start) = text.find(['(', ')', '$']) {
        pieces.push(Piece::Text(text[..start].into()));
        let rest = &text[start + 1..];
        if text[start..].starts_with('$') {
            let (name, after) =
                rest.split_at(rest.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(rest.len()));
            let slot: Result<_, serde::de::value::Error> =
                Slot::deserialize(name.to_lowercase().into_deserializer());
            pieces.push(Piece::Slot(slot.map_err(|_| "there is no such variable")?));
            text = after;
        } else {
            let pair = rest
                .split_once(')')
                .filter(|(words, _)| text[start..].starts_with('(') && !words.contains(['(', '$']));
            let (words, after) = pair.ok_or("the brackets do not pair up round plain words")?;
            pieces.push(Piece::Optional(words.into()));
            text = after;
        }
    }
    pieces.push(Piece::Text(text.into()));
    Ok(pieces)
}
