//! Reading a user's phrasebook: validating it, and merging it with the built-in one.

use itertools::Itertools;
use toml::Spanned;
use waysmith_files::InputError;

use super::language::Language;
use super::meaning::Slot;
use super::phrasebook::{PHRASEBOOK_FILE, Phrasebook, TemplatePart, key, parse_template};

const MAX_SENTENCES: usize = 2000;
const LONGEST_SENTENCE: usize = 200;

impl Phrasebook {
    /// Reads a user's file, which adds to the built-in phrases unless it sets `replace`.
    pub fn from_toml(text: &str) -> Result<Self, InputError> {
        let own: Self = PHRASEBOOK_FILE.read(text)?;
        own.check_texts()?;
        // The spans of the built-in sentences point into another file, so an error must not show them.
        let mut english = Self::english();
        for sentence in english.sentences.values_mut().flatten() {
            *sentence = Spanned::new(0..0, sentence.get_ref().clone());
        }
        let book = if own.replace { own.require_complete(&english)? } else { own.merged_into(english) };
        Language::check(&book)?;
        Ok(book)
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
            if index >= MAX_SENTENCES || sentence.get_ref().chars().count() > LONGEST_SENTENCE {
                let help =
                    format!("write up to {MAX_SENTENCES} sentences of up to {LONGEST_SENTENCE} letters");
                return Err(mistake("this is too much", help));
            }
            let slots = parse_template(sentence.get_ref()).map(|all| {
                all.into_iter()
                    .filter_map(|it| if let TemplatePart::Slot(slot) = it { Some(slot) } else { None })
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

    /// A file that replaces the built-in one must have every entry that bots cannot do without.
    fn require_complete(self, english: &Self) -> Result<Self, InputError> {
        let meanings = english
            .sentences
            .keys()
            .filter(|it| it.is_required() && self.sentences.get(it).is_none_or(Vec::is_empty));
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

    fn merged_into(self, mut book: Self) -> Self {
        if !self.players.is_empty() {
            book.players = self.players;
        }
        book.states = self.states.or(book.states);
        book.negations.extend(self.negations);
        (book.own_fillers, book.own_synonyms) = (self.fillers.clone(), self.synonyms.clone());
        book.fillers.extend(self.fillers);
        for (slot, forms) in self.names {
            book.names.entry(slot).or_default().extend(forms);
        }
        for (word, others) in self.synonyms {
            book.synonyms.entry(word).or_default().extend(others);
        }
        for (meaning, all) in self.sentences {
            book.sentences.entry(meaning).or_default().extend(all);
        }
        book
    }
}
