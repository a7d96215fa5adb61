//! Generating and parsing the sentences of one game.

use std::collections::BTreeMap;
use std::sync::{OnceLock, RwLock};

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use waysmith_files::InputError;

use super::everyday::EverydayEnglish;
use super::lexicon::{Lexicon, QUOTES, Token, Word};
use super::matcher::{self, Sentence, SentenceMatch, TokenisedLine};
use super::meaning::{Meaning, Remark, Slot};
use super::phrasebook::{self, Phrasebook, TemplatePart};

/// The least score at which a line resembles a sentence.
const THRESHOLD: f32 = 6.0;
/// The longest line that is parsed, in characters.
const LONGEST_LINE: usize = 1000;
const MAX_REMEMBERED_LINES: usize = 50_000;

/// For each kind of thing, the name of each.
pub type SlotLabels = BTreeMap<Slot, Vec<String>>;
pub type ThingLabels = BTreeMap<Slot, Vec<ThingLabel>>;

#[derive(Clone, Default)]
pub struct ThingLabel {
    /// What tells it from others of its kind: `3`, or `hall`.
    pub id: String,
    /// The mapper's own name for it, which bots say in place of "door 3".
    pub own_name: Option<String>,
}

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
    /// Every name of every thing, with its kind and its value.
    all_names: Vec<(Slot, usize, String)>,
    book: Phrasebook,
    /// It is made when a person first needs it.
    everyday: OnceLock<EverydayEnglish>,
    /// Bots say the same lines in game after game.
    remembered: RwLock<FxHashMap<String, Understanding>>,
}

impl Language {
    /// `labels` must not include players or door states. `players` has the names that the level gives them, if any.
    pub fn new(book: &Phrasebook, labels: &ThingLabels, players: &[Option<String>]) -> Self {
        // A door that is called "gate" is the only gate.
        let own_names = labels.values().flatten().filter_map(|label| label.own_name.as_ref()).collect_vec();
        let mut synonyms = book.synonyms.clone();
        for others in synonyms.values_mut() {
            others.retain(|word| !own_names.iter().any(|name| name.eq_ignore_ascii_case(word)));
        }
        let mut lexicon = Lexicon::new(&synonyms, &book.negations, &book.fillers);
        let texts = book.sentences.iter().flat_map(|(meaning, all)| all.iter().map(move |it| (*meaning, it)));
        let sentences = texts.filter_map(|(meaning, text)| {
            Some(Sentence::new(meaning, phrasebook::parse_template(text.get_ref()).ok()?, &mut lexicon))
        });
        let (sentences, everyday) = (sentences.collect(), OnceLock::new());
        let mut language = Self {
            lexicon,
            sentences,
            names: SlotLabels::new(),
            all_names: Vec::new(),
            book: book.clone(),
            everyday,
            remembered: RwLock::default(),
        };
        let words = FxHashSet::from_iter(language.sentences.iter().flat_map(Sentence::plain_words));
        let states = Vec::from_iter(book.states.iter().flat_map(|it| [it.closed.clone(), it.open.clone()]));
        let mut reserved = words.clone();
        reserved.extend(states.iter().chain(&book.negations).flat_map(|word| language.lexicon.learn(word)));

        let player_names = players.iter().zip(book.players.iter().cycle());
        let player_names =
            player_names.map(|(own, usual)| language.own_name(own, &reserved).unwrap_or(usual).clone());
        let player_names = player_names.collect_vec();
        language.assign_names(Slot::Player, player_names);
        for (slot, labels) in labels {
            let form = book.names[slot][0].get_ref();
            let name = |it: &ThingLabel| {
                language.own_name(&it.own_name, &reserved).cloned().unwrap_or(form.replace("{}", &it.id))
            };
            let names = labels.iter().map(name).collect();
            language.assign_names(*slot, names);
        }
        language.assign_names(Slot::State, states);
        language.add_other_names(book, labels, &words);
        language
    }

    /// The name, unless it is made of words that sentences need.
    fn own_name<'n>(&mut self, name: &'n Option<String>, reserved: &FxHashSet<Word>) -> Option<&'n String> {
        name.as_ref().filter(|name| self.lexicon.learn(name).iter().any(|word| !reserved.contains(word)))
    }

    /// Gives each thing of one kind its main name. A name that is taken gets a number appended.
    fn assign_names(&mut self, slot: Slot, names: Vec<String>) {
        let free = |(value, name): (usize, String)| {
            let mut tries =
                std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}-{number}")));
            tries.find(|name| self.lexicon.name(name, slot, value, false)).unwrap_or_default()
        };
        let names: Vec<String> = names.into_iter().enumerate().map(free).collect();
        self.all_names.extend(names.iter().enumerate().map(|(value, name)| (slot, value, name.clone())));
        self.names.insert(slot, names);
    }

    /// Adds the alternative names that people may type. They yield to the main names, and none may begin with
    /// one of the `words` of sentences, which it would swallow.
    fn add_other_names(&mut self, book: &Phrasebook, labels: &ThingLabels, words: &FxHashSet<Word>) {
        for (slot, labels) in labels {
            for (form, (value, label)) in book.names[slot].iter().cartesian_product(labels.iter().enumerate())
            {
                let name = form.get_ref().replace("{}", &label.id);
                let own = self.lexicon.learn(&name);
                if !own.first().is_some_and(|word| words.contains(word) || self.lexicon.is_negation(*word)) {
                    self.lexicon.name(&name, *slot, value, true);
                }
                self.all_names.push((*slot, value, name));
            }
            if matches!(slot, Slot::Button | Slot::Door) {
                self.all_names
                    .extend(labels.iter().enumerate().map(|(value, label)| (*slot, value, label.id.clone())));
            }
        }
    }

    /// Whether bots have a sentence for it.
    pub fn can_say(&self, meaning: Meaning) -> bool {
        self.sentences.binary_search_by_key(&meaning, |sentence| sentence.meaning).is_ok()
    }

    pub fn name(&self, slot: Slot, value: usize) -> &str {
        &self.names[&slot][value]
    }

    pub fn understand(&self, text: &str) -> Understanding {
        if let Some(known) = self.remembered.read().ok().and_then(|lines| lines.get(text).copied()) {
            return known;
        }
        let understanding = self.parse(text);
        if let Ok(mut lines) = self.remembered.write()
            && lines.len() < MAX_REMEMBERED_LINES
        {
            lines.insert(text.into(), understanding);
        }
        understanding
    }

    fn parse(&self, text: &str) -> Understanding {
        if text.chars().nth(LONGEST_LINE).is_some() {
            return Understanding::None(None);
        }
        let by_sentence = self.match_sentences(text);
        // Sentences match in any order of words, so "is door 3 shut" would pass for a statement.
        let asks = text.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("is"));
        if self.book.replace || (matches!(by_sentence, Understanding::Sure(_)) && !asks) {
            return by_sentence;
        }
        let everyday =
            self.everyday.get_or_init(|| EverydayEnglish::new(&self.book, &self.all_names, &self.names));
        everyday.understand(text).map_or(by_sentence, Understanding::Sure)
    }

    fn match_sentences(&self, text: &str) -> Understanding {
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
        let rank =
            |fit: &SentenceMatch| (fit.is_exact, fit.score.to_bits(), fit.remark.meaning.is_required());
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
        let first = || vec![ThingLabel { id: "1".into(), own_name: None }];
        let language = Self::new(book, &book.names.keys().map(|slot| (*slot, first())).collect(), &[None]);
        // A user's sentence may take the place of a built-in one that bots can do without.
        let written = language.sentences.iter().zip(book.sentences.values().flatten());
        let written =
            written.filter(|(sentence, text)| sentence.meaning.is_required() || !text.span().is_empty());
        let mistakes =
            written.cartesian_product([true, false]).filter_map(|((sentence, text), with_optional_words)| {
                let remark = sentence.meaning.of([]).to(0);
                let line = language.render(sentence, remark, "", with_optional_words);
                let message = format!("\"{line}\" is not understood as {}", phrasebook::key(&remark.meaning));
                let help =
                    "make it differ from the sentences of other meanings, and put no negation in brackets";
                (language.match_sentences(&line) != Understanding::Sure(remark))
                    .then(|| InputError::at(text.span(), message, help))
            });
        mistakes.max_by_key(|mistake| !mistake.span.is_empty()).map_or(Ok(()), Err)
    }
}
