//! Sentences, in both directions.
//!
//! A [`Phrasebook`] and the names of one puzzle's things make a [`Language`]. Its `lexicon` reads a line's words, and the
//! `matcher` scores them against each sentence.

mod lexicon;
mod matcher;
mod meaning;
mod phrasebook;

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;
use lexicon::{Lexicon, QUOTES, Token};
use matcher::{Fit, Heard, Sentence};
pub use meaning::{Meaning, Remark, Slot};
pub use phrasebook::Phrasebook;
use phrasebook::Piece;
use rustc_hash::FxHashSet;
use waysmith_files::InputError;

/// A line that scores less is like no sentence.
const THRESHOLD: f32 = 6.0;
/// In letters. A longer line is not read.
const LONGEST_LINE: usize = 1000;

/// For each kind of thing, what tells each from the others: `3`, or `hall`.
pub type Labels = BTreeMap<Slot, Vec<String>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Understanding {
    Sure(Remark),
    /// It is like a sentence, but has a word too few or too many.
    Unsure(Remark),
    /// With the player that it is for.
    None(Option<usize>),
}

pub struct Language {
    lexicon: Lexicon,
    /// In the order of their meanings.
    sentences: Vec<Sentence>,
    /// As bots say them.
    names: Labels,
}

impl Language {
    /// The labels have none of players or states.
    pub fn new(book: &Phrasebook, labels: &Labels, players: usize) -> Self {
        let mut lexicon = Lexicon::new(book);
        let texts = book.sentences.iter().flat_map(|(meaning, all)| all.iter().map(move |it| (*meaning, it)));
        let sentences = texts.filter_map(|(meaning, text)| {
            Some(Sentence::new(meaning, phrasebook::pieces(text.get_ref()).ok()?, &mut lexicon))
        });
        let sentences = sentences.collect();
        let mut language = Self { lexicon, sentences, names: Labels::new() };
        language.christen(Slot::Player, book.players.iter().cycle().take(players).cloned());
        for (slot, labels) in labels {
            let form = book.names[slot][0].get_ref();
            language.christen(*slot, labels.iter().map(|label| form.replace("{}", label)));
        }
        language
            .christen(Slot::State, book.states.iter().flat_map(|it| [it.closed.clone(), it.open.clone()]));
        language.add_other_names(book, labels);
        language
    }

    /// A name that is taken gets a number.
    fn christen(&mut self, slot: Slot, names: impl Iterator<Item = String>) {
        let free = |(value, name): (usize, String)| {
            let mut tries =
                std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}-{number}")));
            tries.find(|name| self.lexicon.name(name, slot, value, false)).unwrap_or_default()
        };
        let names = names.enumerate().map(free).collect();
        self.names.insert(slot, names);
    }

    /// None may begin with a word of a sentence, which it would swallow, and they yield to the names that bots say.
    fn add_other_names(&mut self, book: &Phrasebook, labels: &Labels) {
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
        let heard = Heard {
            tokens,
            negations: tokens.iter().filter(negates).count(),
            is_question: matcher::is_question(text),
        };
        let fits = self.sentences.iter().filter_map(|sentence| sentence.fit(&heard, &self.lexicon));
        let rank = |fit: &Fit| (fit.is_whole, fit.score.to_bits());
        match fits.filter(|fit| fit.score >= THRESHOLD).max_set_by_key(rank).as_slice() {
            [] => Understanding::None(to),
            [best, rivals @ ..] if best.is_whole && rivals.iter().all(|it| it.remark == best.remark) => {
                Understanding::Sure(Remark { to, ..best.remark })
            }
            [best, ..] => Understanding::Unsure(Remark { to, ..best.remark }),
        }
    }

    /// `quoted` is what a question asks about.
    pub fn say(&self, remark: Remark, quoted: Option<Remark>, random: &mut Rng) -> String {
        let first = self.sentences.partition_point(|it| it.meaning < remark.meaning);
        let end = self.sentences.partition_point(|it| it.meaning <= remark.meaning);
        let quote = quoted.map(|it| self.say(it, None, random)).unwrap_or_default();
        self.utter(
            &self.sentences[random.u32(first as u32..end as u32) as usize],
            remark,
            &quote,
            random.bool(),
        )
    }

    /// In the first sentence for it, and as few words as that allows.
    pub fn plainly(&self, remark: Remark) -> String {
        self.utter(
            &self.sentences[self.sentences.partition_point(|it| it.meaning < remark.meaning)],
            remark,
            "",
            false,
        )
    }

    fn utter(&self, sentence: &Sentence, remark: Remark, quote: &str, is_wordy: bool) -> String {
        let mut text =
            remark.to.map(|player| format!("{}, ", self.name(Slot::Player, player))).unwrap_or_default();
        for piece in &sentence.pieces {
            match piece {
                Piece::Text(words) => text += words,
                Piece::Optional(words) if is_wordy => text += words,
                Piece::Optional(_) => text.truncate(text.trim_end().len()),
                Piece::Slot(Slot::Quote) => {
                    text += &format!("{}{}{}", QUOTES[0], quote.trim_end_matches('.'), QUOTES[1])
                }
                Piece::Slot(slot) => {
                    let index = remark.meaning.slots().iter().position(|own| own == slot);
                    text += self.name(*slot, remark.values[index.unwrap_or(0)]);
                }
            }
        }
        let mut letters = text.trim().chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    /// Bots must understand each other, whichever sentence they pick.
    fn check(book: &Phrasebook) -> Result<(), InputError> {
        let language = Self::new(book, &book.names.keys().map(|slot| (*slot, vec!["1".into()])).collect(), 1);
        let written = language.sentences.iter().zip(book.sentences.values().flatten());
        let mistakes = written.cartesian_product([true, false]).filter_map(|((sentence, text), is_wordy)| {
            let remark = sentence.meaning.of([]).to(0);
            let line = language.utter(sentence, remark, "", is_wordy);
            let message = format!("\"{line}\" is not understood as {}", phrasebook::key(&remark.meaning));
            let help = "make it differ from the sentences of other meanings, and put no negation in brackets";
            (language.understand(&line) != Understanding::Sure(remark))
                .then(|| InputError::at(text.span(), message, help))
        });
        mistakes.max_by_key(|mistake| !mistake.span.is_empty()).map_or(Ok(()), Err)
    }
}

#[cfg(test)]
mod tests;
