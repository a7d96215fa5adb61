//! Patterns of words, with choices and things in them. `everyday.toml` tells their syntax.

use std::collections::BTreeMap;
use std::iter::Peekable;

use super::lexicon::{Lexicon, Token, Word};
use super::matcher::value_in;
use super::meaning::{Slot, UNSPECIFIED};
use super::phrasebook::slot_named;

#[derive(Clone)]
pub enum Pattern {
    Word(Word),
    /// A thing by its name, or by one of the words that leave open which it is.
    Thing(Slot, Option<Box<Pattern>>),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
}

pub struct PatternParser<'a> {
    pub lexicon: &'a mut Lexicon,
    pub phrases: &'a BTreeMap<String, String>,
    pub vague: &'a BTreeMap<Slot, String>,
}

impl PatternParser<'_> {
    pub fn parse(&mut self, text: &str) -> Pattern {
        let spaced =
            "()[]|".chars().fold(text.to_owned(), |text, mark| text.replace(mark, &format!(" {mark} ")));
        self.choice(&mut spaced.split_whitespace().peekable())
    }

    /// Reads up to and with the closing bracket.
    fn choice<'t>(&mut self, parts: &mut Peekable<impl Iterator<Item = &'t str>>) -> Pattern {
        let (mut choices, mut sequence) = (Vec::new(), Vec::new());
        while let Some(part) = parts.next().filter(|part| ![")", "]"].contains(part)) {
            if part == "|" {
                choices.push(Pattern::Sequence(std::mem::take(&mut sequence)));
            } else if part == "(" {
                sequence.push(self.choice(parts));
            } else if part == "[" {
                sequence.push(Pattern::Choice(vec![self.choice(parts), Pattern::Sequence(Vec::new())]));
            } else if let Some(slot) = part.strip_prefix('$').and_then(slot_named) {
                sequence.push(Pattern::Thing(
                    slot,
                    self.vague.get(&slot).map(|words| Box::new(self.parse(words))),
                ));
            } else if let Some(name) = part.strip_prefix('<') {
                sequence.push(self.parse(&self.phrases[name.trim_end_matches('>')]));
            } else {
                sequence.extend(self.lexicon.learn(part).into_iter().map(Pattern::Word));
            }
        }
        choices.push(Pattern::Sequence(sequence));
        Pattern::Choice(choices)
    }
}

/// How far a match has come, and the things that it has met.
#[derive(Clone, Default, PartialEq)]
pub struct PartialMatch {
    pub position: usize,
    pub things: BTreeMap<Slot, usize>,
}

pub struct Line<'a> {
    pub tokens: &'a [Token],
    /// For each position, those that can be got to by leaving out asides, itself included.
    pub skips: Vec<Vec<usize>>,
}

pub fn is_word(token: &Token, word: Word) -> bool {
    matches!(*token, Token::Word(own) | Token::Name(_, Some(own)) if own == word)
}

impl Pattern {
    /// Every way in which the matches so far go on through this pattern.
    pub fn advance(&self, line: &Line, matches: &[PartialMatch]) -> Vec<PartialMatch> {
        let next_tokens = || {
            let starts =
                matches.iter().flat_map(|from| line.skips[from.position].iter().map(move |at| (from, *at)));
            starts.filter_map(|(from, at)| {
                Some((PartialMatch { position: at + 1, ..from.clone() }, line.tokens.get(at)?))
            })
        };
        let mut ends = Vec::new();
        match self {
            _ if matches.is_empty() => {}
            Self::Word(word) => {
                ends.extend(next_tokens().filter(|(_, token)| is_word(token, *word)).map(|(end, _)| end))
            }
            Self::Thing(slot, vague) => {
                for (mut end, token) in next_tokens() {
                    if let Some(value) = value_in(token, *slot) {
                        end.things.insert(*slot, value);
                        ends.push(end);
                    }
                }
                for mut end in vague.iter().flat_map(|words| words.advance(line, matches)) {
                    end.things.entry(*slot).or_insert(UNSPECIFIED);
                    ends.push(end);
                }
            }
            Self::Sequence(parts) => {
                ends = parts.iter().fold(matches.to_vec(), |matches, part| part.advance(line, &matches))
            }
            Self::Choice(choices) => {
                for end in choices.iter().flat_map(|choice| choice.advance(line, matches)) {
                    if !ends.contains(&end) {
                        ends.push(end);
                    }
                }
            }
        }
        ends
    }
}
