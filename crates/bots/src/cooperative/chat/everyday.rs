//! Understanding everyday English, for the lines that are no sentence of the phrasebook.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Deserialize;

use super::language::SlotLabels;
use super::lexicon::{Lexicon, Token, Word};
use super::matcher::{is_question, value_in};
use super::meaning::{Meaning, Remark, Slot, UNSPECIFIED};
use super::pattern::{Line, PartialMatch, Pattern, PatternParser, is_word};
use super::phrasebook::Phrasebook;

/// No pattern is nearly as long.
const MAX_WORDS: usize = 40;

#[derive(Deserialize)]
struct EverydayFile {
    asides: Vec<String>,
    patterns: Vec<(Meaning, String)>,
    phrases: BTreeMap<String, String>,
    vague: BTreeMap<Slot, String>,
    aliases: BTreeMap<String, Vec<String>>,
    synonyms: BTreeMap<String, Vec<String>>,
}

struct MeaningPattern {
    meaning: Meaning,
    pattern: Pattern,
    needs_question_mark: bool,
}

pub struct EverydayEnglish {
    lexicon: Lexicon,
    asides: Vec<Vec<Word>>,
    patterns: Vec<MeaningPattern>,
    first_person: Word,
}

impl EverydayEnglish {
    /// `names` has every name of every thing. `book` adds its user's own synonyms and negations.
    pub fn new(book: &Phrasebook, names: &[(Slot, usize, String)], main_names: &SlotLabels) -> Self {
        let file: EverydayFile = toml::from_str(include_str!("everyday.toml")).expect("a test reads it");
        let mut lexicon = Lexicon::new(file.synonyms.iter().chain(&book.own_synonyms), &book.negations, &[]);
        let asides = file.asides.iter().chain(&book.own_fillers).map(|aside| lexicon.learn(aside)).collect();
        let mut parser = PatternParser { lexicon: &mut lexicon, phrases: &file.phrases, vague: &file.vague };
        let pattern = |(meaning, text): &(Meaning, String)| MeaningPattern {
            meaning: *meaning,
            pattern: parser.parse(text),
            needs_question_mark: text.ends_with('?'),
        };
        let patterns = file.patterns.iter().map(pattern).collect();
        for (slot, value, name) in names {
            for name in file.aliases.get(name).into_iter().flatten().chain([name]) {
                lexicon.name(name, *slot, *value, false);
            }
        }
        // One word of a name will do if no other thing of its kind has it, as `key` for `brass-key`.
        for (slot, names) in
            main_names.iter().filter(|(slot, _)| matches!(slot, Slot::Door | Slot::Button | Slot::Area))
        {
            let words = names.iter().enumerate().flat_map(|(value, name)| {
                name.split(|letter: char| !letter.is_alphabetic())
                    .map(move |word| (word.to_lowercase(), value))
            });
            for (word, values) in words.into_group_map() {
                if let [value] = values[..]
                    && word != "area"
                {
                    lexicon.name(&word, *slot, value, false);
                }
            }
        }
        Self { first_person: lexicon.learn("i")[0], lexicon, asides, patterns }
    }

    pub fn understand(&self, text: &str) -> Option<Remark> {
        let all = self.lexicon.read(&text.replace("'s ", " s ").replace("’s ", " s "));
        self.understand_tokens(self.lexicon.read(text), text).or_else(|| self.understand_tokens(all, text))
    }

    fn understand_tokens(&self, mut tokens: Vec<Token>, text: &str) -> Option<Remark> {
        let named = tokens.iter().filter_map(|token| value_in(token, Slot::Player)).unique().collect_vec();
        tokens.retain(|token| value_in(token, Slot::Player).is_none());
        if tokens.len() > MAX_WORDS {
            return None;
        }
        let line = Line { tokens: &tokens, skips: self.skips(&tokens) };
        let has_first_person = tokens.iter().any(|token| is_word(token, self.first_person));
        self.patterns.iter().find_map(|MeaningPattern { meaning, pattern, needs_question_mark }| {
            // "Bruno pressed it" is not about the speaker.
            let is_about_another = meaning.is_about_speaker() && !named.is_empty() && !has_first_person;
            if is_about_another
                || if is_question(text) { meaning.is_statement() } else { *needs_question_mark }
            {
                return None;
            }
            let ends = pattern.advance(&line, &[PartialMatch::default()]);
            let whole = ends.into_iter().filter(|end| line.skips[end.position].contains(&tokens.len()));
            let best =
                whole.min_by_key(|end| end.things.values().filter(|value| **value == UNSPECIFIED).count())?;
            let mut remark = Remark { to: named.iter().copied().exactly_one().ok(), ..meaning.of([]) };
            for (value, slot) in remark.values.iter_mut().zip(meaning.slots()) {
                *value = best.things.get(slot).copied().unwrap_or(UNSPECIFIED);
            }
            Some(remark)
        })
    }

    fn skips(&self, tokens: &[Token]) -> Vec<Vec<usize>> {
        let mut skips = vec![Vec::new(); tokens.len() + 1];
        for start in (0..=tokens.len()).rev() {
            let is_here = |aside: &&Vec<Word>| {
                (1..=tokens.len() - start).contains(&aside.len())
                    && aside.iter().zip(&tokens[start..]).all(|(word, token)| is_word(token, *word))
            };
            let after =
                self.asides.iter().filter(is_here).flat_map(|aside| skips[start + aside.len()].clone());
            skips[start] = [start].into_iter().chain(after).unique().collect();
        }
        skips
    }
}
