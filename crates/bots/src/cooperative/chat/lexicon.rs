//! Tokenising a line: synonyms, names of several words, and the correction of typos.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::meaning::Slot;

/// Typos are not corrected in shorter words, which resemble too many others.
const SHORTEST_CORRECTED: usize = 3;
pub const QUOTES: [char; 2] = ['“', '”'];

/// The id of a word. Synonyms share one.
pub type Word = u32;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Word(Word),
    /// Each thing that the name may refer to, and its word if it is a single word.
    Name(Vec<(Slot, usize)>, Option<Word>),
    Unknown {
        may_negate: bool,
    },
}

#[derive(Default)]
pub struct Lexicon {
    /// The words that each spelling stands for. "isn't" stands for two.
    readings: FxHashMap<String, Vec<Word>>,
    count: Word,
    negations: FxHashSet<Word>,
    fillers: FxHashSet<Word>,
    names: FxHashMap<Vec<Word>, Vec<(Slot, usize)>>,
    longest_name: usize,
}

/// Splits a text into runs of letters and of digits, in lower case and without apostrophes.
fn spellings(text: &str) -> Vec<String> {
    let letters = text.chars().filter(|letter| !"'’".contains(*letter)).flat_map(char::to_lowercase);
    let runs = letters.chunk_by(|letter| (letter.is_alphanumeric(), letter.is_numeric()));
    runs.into_iter().filter(|((is_word, _), _)| *is_word).map(|(_, run)| run.collect()).collect()
}

impl Lexicon {
    pub fn new<'a>(
        synonyms: impl IntoIterator<Item = (&'a String, &'a Vec<String>)>,
        negations: &[String],
        fillers: &[String],
    ) -> Self {
        let mut lexicon = Self::default();
        for (meant, others) in synonyms {
            let words = lexicon.learn(meant);
            lexicon.readings.extend(others.iter().map(|other| (spellings(other).concat(), words.clone())));
        }
        lexicon.negations = negations.iter().flat_map(|word| lexicon.learn(word)).collect();
        lexicon.fillers = fillers.iter().flat_map(|word| lexicon.learn(word)).collect();
        lexicon
    }

    /// Adds the words of a text to the lexicon, and returns them.
    pub fn learn(&mut self, text: &str) -> Vec<Word> {
        let mut words = Vec::new();
        for spelling in spellings(text) {
            self.count += 1;
            words.extend_from_slice(self.readings.entry(spelling).or_insert(vec![self.count]));
        }
        words
    }

    /// Registers a name, and returns whether it was free. It is not if another thing of the same kind has it.
    /// A name that `yields` is also refused if a player, a state or a numbered thing has it.
    pub fn name(&mut self, text: &str, slot: Slot, value: usize, yields: bool) -> bool {
        let words = self.learn(text);
        self.longest_name = self.longest_name.max(words.len());
        let is_taken = |(other, _): &(Slot, usize)| *other == slot || (yields && *other < Slot::Area);
        let is_free =
            !words.is_empty() && !self.names.get(&words).is_some_and(|things| things.iter().any(is_taken));
        if is_free {
            self.names.entry(words).or_default().push((slot, value));
        }
        is_free
    }

    pub fn is_negation(&self, word: Word) -> bool {
        self.negations.contains(&word)
    }

    pub fn is_filler(&self, word: Word) -> bool {
        self.fillers.contains(&word) && !self.is_negation(word)
    }

    pub fn read(&self, text: &str) -> Vec<Token> {
        if let Some((before, rest)) = text.split_once(QUOTES[0])
            && let Some((_, after)) = rest.split_once(QUOTES[1])
        {
            return [self.read(before), vec![Token::Name(vec![(Slot::Quote, 0)], None)], self.read(after)]
                .concat();
        }
        let words = spellings(text).into_iter().flat_map(|spelling| match self.words_for(&spelling) {
            Ok(words) => words.iter().copied().map(Ok).collect(),
            Err(may_negate) => vec![Err(may_negate)],
        });
        let words = words.collect_vec();
        let (mut tokens, mut rest) = (Vec::new(), words.as_slice());
        while let Some(first) = rest.first() {
            let known = rest.iter().take(self.longest_name).map_while(|word| word.ok()).collect_vec();
            let name =
                (1..=known.len()).rev().find_map(|length| Some((length, self.names.get(&known[..length])?)));
            let (length, token) = match (name, *first) {
                (Some((length, things)), _) => {
                    (length, Token::Name(things.clone(), first.ok().filter(|_| length == 1)))
                }
                (None, Ok(word)) => (1, Token::Word(word)),
                (None, Err(may_negate)) => (1, Token::Unknown { may_negate }),
            };
            tokens.push(token);
            rest = &rest[length..];
        }
        tokens
    }

    /// Looks up a spelling, and corrects one typo if that leads to only one word. The error says whether the
    /// unknown word may be a mistyped negation.
    fn words_for(&self, spelling: &str) -> Result<&[Word], bool> {
        if let Some(words) = self.readings.get(spelling) {
            return Ok(words);
        }
        if spelling.starts_with(char::is_numeric) {
            return Err(false);
        }
        let near = self.readings.iter().filter(|(known, _)| {
            known.len().abs_diff(spelling.len()) <= 4 && strsim::osa_distance(known, spelling) == 1
        });
        let near = near.filter(|(known, _)| !known.starts_with(char::is_numeric)).collect_vec();
        let negates = |words: &[Word]| words.iter().any(|word| self.is_negation(*word));
        let may_negate = near.iter().any(|(_, words)| negates(words));
        let is_likely = |known: &str| {
            known.chars().count() >= SHORTEST_CORRECTED && known.chars().next() == spelling.chars().next()
        };
        let likely = near.iter().filter(|(known, _)| may_negate || is_likely(known));
        // Two letters in the wrong order are the commonest slip, but no doubt about a negation is settled that way.
        let is_swap = |known: &str| !may_negate && known.chars().sorted().eq(spelling.chars().sorted());
        let likeliest = likely.max_set_by_key(|(known, _)| is_swap(known));
        let only = likeliest.into_iter().map(|(_, words)| words.as_slice()).unique().exactly_one().ok();
        only.filter(|_| spelling.chars().count() >= SHORTEST_CORRECTED).ok_or(may_negate)
    }
}
