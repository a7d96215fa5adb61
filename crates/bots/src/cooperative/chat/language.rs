//! Generating and parsing the sentences of one game.

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use waysmith_files::InputError;

use super::lexicon::{Lexicon, QUOTES, Token};
use super::matcher::{self, Sentence, SentenceMatch, TokenisedLine};
use super::meaning::{Remark, Slot};
use super::phrasebook::{self, Phrasebook, TemplatePart};

/// The least score at which a line resembles a sentence.
const THRESHOLD: f32 = 6.0;
/// The longest line that is parsed, in characters.
const LONGEST_LINE: usize = 1000;

/// For each kind of thing, what tells each from the others: `3`, or `hall`.
pub type SlotLabels = BTreeMap<Slot, Vec<String>>;

/// The result of parsing a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Understanding {
    Sure(Remark),
    /// The line resembles a sentence, but has a word too few or too many, or fits several.
    Unsure(Remark),
    /// The line resembles no sentence. It may still name the player that it is for.
    None(Option<usize>),
}

pub struct Language {
    lexicon: Lexicon,
    /// Sorted by meaning.
    sentences: Vec<Sentence>,
    /// The names that bots use.
    pub(super) names: SlotLabels,
}

impl Language {
    /// `labels` must not include players or door states, whose names come from the phrasebook.
    pub fn new(book: &Phrasebook, labels: &SlotLabels, players: usize) -> Self {
        let mut lexicon = Lexicon::new(book);
        let texts = book.sentences.iter().flat_map(|(meaning, all)| all.iter().map(move |it| (*meaning, it)));
        let sentences = texts.filter_map(|(meaning, text)| {
            Some(Sentence::new(meaning, phrasebook::parse_template(text.get_ref()).ok()?, &mut lexicon))
        });
        let sentences = sentences.collect();
        let mut language = Self { lexicon, sentences, names: SlotLabels::new() };
        language.assign_names(Slot::Player, book.players.iter().cycle().take(players).cloned());
        for (slot, labels) in labels {
            let form = book.names[slot][0].get_ref();
            language.assign_names(*slot, labels.iter().map(|label| form.replace("{}", label)));
        }
        language.assign_names(
            Slot::State,
            book.states.iter().flat_map(|it| [it.closed.clone(), it.open.clone()]),
        );
        language.add_other_names(book, labels);
        language
    }

    /// Gives each thing of one kind its main name. A name that is taken gets a number appended.
    fn assign_names(&mut self, slot: Slot, names: impl Iterator<Item = String>) {
        let free = |(value, name): (usize, String)| {
            let mut tries =
                std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}-{number}")));
            tries.find(|name| self.lexicon.name(name, slot, value, false)).unwrap_or_default()
        };
        let names = names.enumerate().map(free).collect();
        self.names.insert(slot, names);
    }

    /// Adds the alternative names that people may type. They yield to the main names, and none may begin with
    /// a word of a sentence, which it would swallow.
    fn add_other_names(&mut self, book: &Phrasebook, labels: &SlotLabels) {
        let words = FxHashSet::from_iter(self.sentences.iter().flat_map(Sentence::plain_words));
        for (slot, labels) in labels {
            for (form, (value, label)) in
                book.names[slot][1..].iter().cartesian_product(labels.iter().enumerate())
            {
                let name = form.get_ref().replace("{}", label);
                let own = self.lexicon.learn(&name);
                if !own.first().is_some_and(|word| words.contains(word) || self.lexicon.is_negation(*word)) {
                    self.lexicon.name(&name, *slot, value, true);
                }
            }
        }
    }

    pub fn name(&self, slot: Slot, value: usize) -> &str {
        &self.names[&slot][value]
    }

    pub fn understand(&self, text: &str) -> Understanding {
        if text.chars().nth(LONGEST_LINE).is_some() {
            return Understanding::None(None);
        }
        let tokens = self.lexicon.read(text);
        let player = |token: &Token| matcher::value_in(token, Slot::Player);
        let (to, tokens) = match tokens.as_slice() {
            [first, rest @ ..] if player(first).is_some() => (player(first), rest),
            [rest @ .., last] if player(last).is_some() => (player(last), rest),
            all => (None, all),
        };
        let negates = |token: &&Token| match token {
            Token::Word(word) => self.lexicon.is_negation(*word),
            other => **other == Token::Unknown { may_negate: true },
        };
        let line = TokenisedLine {
            tokens,
            negations: tokens.iter().filter(negates).count(),
            is_question: matcher::is_question(text),
        };
        let fits = self.sentences.iter().filter_map(|sentence| sentence.fit(&line, &self.lexicon));
        let rank = |fit: &SentenceMatch| (fit.is_exact, fit.score.to_bits());
        match fits.filter(|fit| fit.score >= THRESHOLD).max_set_by_key(rank).as_slice() {
            [] => Understanding::None(to),
            [best, rivals @ ..] if best.is_exact && rivals.iter().all(|it| it.remark == best.remark) => {
                Understanding::Sure(Remark { to, ..best.remark })
            }
            [best, ..] => Understanding::Unsure(Remark { to, ..best.remark }),
        }
    }

    /// Words a remark with a random one of its sentences. `quoted` is the remark that a question asks about.
    pub fn say(&self, remark: Remark, quoted: Option<Remark>, random: &mut Rng) -> String {
        let first = self.sentences.partition_point(|it| it.meaning < remark.meaning);
        let end = self.sentences.partition_point(|it| it.meaning <= remark.meaning);
        let quote = quoted.map(|it| self.say(it, None, random)).unwrap_or_default();
        self.render(
            &self.sentences[random.u32(first as u32..end as u32) as usize],
            remark,
            &quote,
            random.bool(),
        )
    }

    /// Words a remark with its first sentence, and without optional words.
    pub fn plainly(&self, remark: Remark) -> String {
        self.render(
            &self.sentences[self.sentences.partition_point(|it| it.meaning < remark.meaning)],
            remark,
            "",
            false,
        )
    }

    fn render(&self, sentence: &Sentence, remark: Remark, quote: &str, with_optional_words: bool) -> String {
        let mut text =
            remark.to.map(|player| format!("{}, ", self.name(Slot::Player, player))).unwrap_or_default();
        for part in &sentence.parts {
            match part {
                TemplatePart::Text(words) => text += words,
                TemplatePart::Optional(words) if with_optional_words => text += words,
                TemplatePart::Optional(_) => text.truncate(text.trim_end().len()),
                TemplatePart::Slot(Slot::Quote) => {
                    text += &format!("{}{}{}", QUOTES[0], quote.trim_end_matches('.'), QUOTES[1])
                }
                TemplatePart::Slot(slot) => {
                    let index = remark.meaning.slots().iter().position(|own| own == slot);
                    text += self.name(*slot, remark.values[index.unwrap_or(0)]);
                }
            }
        }
        let mut letters = text.trim().chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    /// Checks that every sentence is parsed as its own meaning, so that bots understand each other.
    pub(super) fn check(book: &Phrasebook) -> Result<(), InputError> {
        let language = Self::new(book, &book.names.keys().map(|slot| (*slot, vec!["1".into()])).collect(), 1);
        let written = language.sentences.iter().zip(book.sentences.values().flatten());
        let mistakes =
            written.cartesian_product([true, false]).filter_map(|((sentence, text), with_optional_words)| {
                let remark = sentence.meaning.of([]).to(0);
                let line = language.render(sentence, remark, "", with_optional_words);
                let message = format!("\"{line}\" is not understood as {}", phrasebook::key(&remark.meaning));
                let help =
                    "make it differ from the sentences of other meanings, and put no negation in brackets";
                (language.understand(&line) != Understanding::Sure(remark))
                    .then(|| InputError::at(text.span(), message, help))
            });
        mistakes.max_by_key(|mistake| !mistake.span.is_empty()).map_or(Ok(()), Err)
    }
}
