//! How well a line fits one sentence. The score is that of the Botrix thesis (Godin, 2013).

use super::lexicon::{Lexicon, Token, Word};
use super::meaning::{Meaning, Remark, Slot};
use super::phrasebook::TemplatePart;

#[derive(Clone, Copy, PartialEq)]
enum Element {
    Word(Word),
    Slot(Slot),
}

pub struct Sentence {
    pub meaning: Meaning,
    pub parts: Vec<TemplatePart>,
    /// The words and variables of the template, each with whether it is optional.
    words: Vec<(Element, bool)>,
    negations: usize,
    is_question: bool,
}

pub struct SentenceMatch {
    pub remark: Remark,
    /// At most 10: 6 for the required words, 1 for the optional ones and 3 for their order, less up to 4 for
    /// extra words.
    pub score: f32,
    /// The line has every required word, and otherwise only optional words and fillers.
    pub is_exact: bool,
}

pub struct TokenisedLine<'a> {
    pub tokens: &'a [Token],
    pub negations: usize,
    pub is_question: bool,
}

pub fn is_question(text: &str) -> bool {
    text.contains(['?', '？', '؟'])
}

impl Sentence {
    pub fn new(meaning: Meaning, parts: Vec<TemplatePart>, lexicon: &mut Lexicon) -> Self {
        let mut words = Vec::new();
        for part in &parts {
            match part {
                TemplatePart::Slot(slot) => words.push((Element::Slot(*slot), false)),
                TemplatePart::Text(text) | TemplatePart::Optional(text) => {
                    let is_optional = matches!(part, TemplatePart::Optional(_));
                    words.extend(
                        lexicon.learn(text).into_iter().map(|word| (Element::Word(word), is_optional)),
                    );
                }
            }
        }
        let negations = words
            .iter()
            .filter(|(it, _)| matches!(it, Element::Word(word) if lexicon.is_negation(*word)))
            .count();
        let is_question =
            parts.iter().any(|part| matches!(part, TemplatePart::Text(text) if is_question(text)));
        Self { meaning, parts, words, negations, is_question }
    }

    pub fn plain_words(&self) -> impl Iterator<Item = Word> {
        self.words.iter().filter_map(|(it, _)| if let Element::Word(word) = it { Some(*word) } else { None })
    }

    /// Scores a line. `None` if it lacks one of the variables, or has another number of negations.
    pub fn fit(&self, line: &TokenisedLine, lexicon: &Lexicon) -> Option<SentenceMatch> {
        if line.negations != self.negations {
            return None;
        }
        let tokens = line.tokens;
        let mut remark = self.meaning.of([]);
        for (value, slot) in remark.values.iter_mut().zip(self.meaning.slots()) {
            *value = tokens.iter().find_map(|token| value_in(token, *slot))?;
        }
        let places = self.places_in(tokens);
        let share = |is_optional: bool| {
            let own = self.words.iter().zip(&places).filter(|((_, it), _)| *it == is_optional);
            let (found, all) =
                own.fold((0, 0), |(found, all), (_, place)| (found + u16::from(place.is_some()), all + 1));
            if all == 0 { 1.0 } else { f32::from(found) / f32::from(all as u16) }
        };
        let found = Vec::from_iter(places.iter().flatten().copied());
        let in_order =
            1.0 - (found.len() - longest_increasing(&found)) as f32 / self.words.len().max(1) as f32;
        let mut extra = (0..tokens.len()).filter(|place| !found.contains(place));
        let of_extra = extra.clone().count() as f32 / tokens.len().max(1) as f32;
        let required = share(false);
        Some(SentenceMatch {
            remark,
            score: 6.0 * required + share(true) + 3.0 * in_order - 4.0 * of_extra,
            is_exact: required == 1.0
                && (self.is_question || !line.is_question)
                && extra.all(|place| matches!(tokens[place], Token::Word(word) if lexicon.is_filler(word))),
        })
    }

    /// For each word of the template, the index of the token that matches it. Required words choose first.
    fn places_in(&self, tokens: &[Token]) -> Vec<Option<usize>> {
        let mut places = vec![None; self.words.len()];
        for is_optional in [false, true] {
            for (index, (element, _)) in self.words.iter().enumerate().filter(|(_, it)| it.1 == is_optional) {
                let is_match = |place: &usize| match *element {
                    Element::Word(word) => {
                        matches!(tokens[*place], Token::Word(own) | Token::Name(_, Some(own)) if own == word)
                    }
                    Element::Slot(slot) => value_in(&tokens[*place], slot).is_some(),
                };
                let start = places[..index].iter().rev().find_map(|place| *place).unwrap_or(0);
                let mut free = (start..tokens.len()).chain(0..start).filter(is_match);
                places[index] = free.find(|place| !places.contains(&Some(*place)));
            }
        }
        places
    }
}

pub fn value_in(token: &Token, slot: Slot) -> Option<usize> {
    let Token::Name(things, _) = token else { return None };
    things.iter().find(|(own, _)| *own == slot).map(|(_, value)| *value)
}

/// The length of the longest increasing subsequence, by patience sorting.
fn longest_increasing(numbers: &[usize]) -> usize {
    let mut ends: Vec<usize> = Vec::new();
    for number in numbers {
        let length = ends.partition_point(|end| end < number);
        if length == ends.len() { ends.push(*number) } else { ends[length] = *number }
    }
    ends.len()
}

#[cfg(test)]
mod tests {
    use super::super::phrasebook::parse_template;
    use super::*;

    fn score(sentence: &str, line: &str) -> f32 {
        let mut lexicon = Lexicon::default();
        lexicon.name("7", Slot::Button, 7, false);
        let sentence = Sentence::new(Meaning::Press, parse_template(sentence).unwrap(), &mut lexicon);
        let line = TokenisedLine { tokens: &lexicon.read(line), negations: 0, is_question: false };
        (sentence.fit(&line, &lexicon).unwrap().score * 100.0).round() / 100.0
    }

    /// The lines have the shapes of the examples in the thesis, and these are its figures.
    #[test]
    fn scores_are_those_of_the_thesis() {
        assert_eq!(score("we press (the big) knob $button", "we press the big knob 7"), 10.0);
        assert_eq!(score("we press (big) knob $button", "we press knob 7"), 9.0);
        assert_eq!(score("friend (kindly) lean on knob $button", "lean on yonder knob 7 kindly"), 7.63);
        assert_eq!(score("we (have) spied knob $button", "we quite like knob 7"), 5.9);
        assert_eq!(score("we (have) spied (one) knob $button", "look behold one knob 7"), 4.9);
    }
}
