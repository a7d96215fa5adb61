//! Wirings as text: the doors of each button in turn, and optionally those that start open, as in
//! `0,3 1 - open=2`. Where they have names, that is also `lever=gate,hatch red=vault open=cell`.

use std::ops::Range;

use itertools::Itertools;
use waysmith_files::InputError;

use waysmith_planner::Name;

use super::layout::PuzzleLayout;
use super::wiring::Wiring;

const OPEN_PREFIX: &str = "open=";
const NO_DOORS: &str = "-";
const SYNTAX_HELP: &str =
    "for each button write the numbers of its doors, as in `0,3 1 2,4`, or `-` for none";

/// The name of a button or door, if it can stand in a wiring.
fn word_for(name: &Name) -> Option<&str> {
    let word = if name.label.is_empty() { &name.symbol } else { &name.label };
    let is_plain = word.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && word.bytes().all(|letter| letter.is_ascii_alphanumeric() || b"-_".contains(&letter));
    (is_plain && !word.eq_ignore_ascii_case("open")).then_some(word)
}

fn find_named(names: &[Name], word: &str) -> Option<usize> {
    names.iter().position(|name| word_for(name).is_some_and(|own| own.eq_ignore_ascii_case(word)))
}

/// The byte range within `text` of one of its substrings.
fn span_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

impl PuzzleLayout {
    /// Writes a wiring as one line.
    pub fn format_wiring(&self, wiring: &Wiring) -> String {
        let list =
            |doors: &Vec<usize>| if doors.is_empty() { NO_DOORS.into() } else { doors.iter().join(",") };
        let mut words = wiring.toggles.iter().map(list).collect_vec();
        if !wiring.open.is_empty() || !self.open.is_empty() {
            words.push(format!("{OPEN_PREFIX}{}", list(&wiring.open)));
        }
        words.join(" ")
    }

    /// The same by the names of the buttons and doors, if all have names that can be written so.
    pub fn format_named_wiring(&self, wiring: &Wiring) -> Option<String> {
        let list = |doors: &Vec<usize>| {
            let words: Vec<&str> =
                doors.iter().map(|door| word_for(&self.doors[*door])).collect::<Option<_>>()?;
            Some(if words.is_empty() { NO_DOORS.into() } else { words.join(",") })
        };
        let wires = self.buttons.iter().zip(&wiring.toggles);
        let mut words: Vec<String> = wires
            .map(|(button, doors)| Some(format!("{}={}", word_for(button)?, list(doors)?)))
            .collect::<Option<_>>()?;
        if !wiring.open.is_empty() || !self.open.is_empty() {
            words.push(format!("{OPEN_PREFIX}{}", list(&wiring.open)?));
        }
        Some(words.join(" "))
    }

    /// Parses `BUTTON=DOORS`, which is a part of `text`.
    pub fn parse_wire(&self, text: &str, wire: &str) -> Result<(usize, Vec<usize>), InputError> {
        let Some((word, list)) = wire.split_once('=') else {
            let help = "write each as in `lever=gate,hatch`, or name no button at all";
            return Err(InputError::at(
                span_in(text, wire),
                "this does not say which button it is for",
                help,
            ));
        };
        let number = word.parse().ok().filter(|number| *number < self.buttons.len());
        let button = number.or_else(|| find_named(&self.buttons, word)).ok_or_else(|| {
            let help = format!("give its name, or a number from 0 to {}", self.buttons.len() - 1);
            InputError::at(span_in(text, word), "no such button can be wired", help)
                .suggesting(word, self.buttons.iter().filter_map(word_for))
        })?;
        Ok((button, self.parse_doors(text, list)?))
    }

    /// Parses one wiring from each line that is not blank. `#` begins a comment.
    pub fn parse_wirings(&self, text: &str) -> Result<Vec<Wiring>, InputError> {
        let lines = text.split(['\n', '\r']).filter_map(|line| line.split('#').next());
        lines.map(str::trim).filter(|line| !line.is_empty()).map(|line| self.parse_line(text, line)).collect()
    }

    fn parse_line(&self, text: &str, line: &str) -> Result<Wiring, InputError> {
        let mut wiring = Wiring { toggles: Vec::new(), open: self.open.clone() };
        let mut wires = Vec::new();
        for word in line.split_whitespace() {
            match word.split_at_checked(OPEN_PREFIX.len()) {
                Some((key, list)) if key.eq_ignore_ascii_case(OPEN_PREFIX) => {
                    wiring.open = self.parse_doors(text, list)?
                }
                _ => wires.push(word),
            }
        }
        if wires.iter().any(|wire| wire.contains('=')) {
            wiring.toggles.resize(self.buttons.len(), Vec::new());
            for wire in wires {
                let (button, doors) = self.parse_wire(text, wire)?;
                wiring.toggles[button] =
                    wiring.toggles[button].iter().copied().merge(doors).dedup().collect();
            }
            return Ok(wiring);
        }
        wiring.toggles = wires.into_iter().map(|list| self.parse_doors(text, list)).try_collect()?;
        let (given, expected) = (wiring.toggles.len(), self.buttons.len());
        if given != expected {
            let message = format!("this wires {given} buttons, and the puzzle has {expected}");
            return Err(InputError::at(span_in(text, line), message, SYNTAX_HELP));
        }
        Ok(wiring)
    }

    fn parse_doors(&self, text: &str, list: &str) -> Result<Vec<usize>, InputError> {
        if list == NO_DOORS {
            return Ok(Vec::new());
        }
        let parse_door = |number: &str| match number.parse::<usize>() {
            Ok(door) if door < self.doors.len() => Ok(door),
            Ok(_) => {
                let help = format!("doors are numbered from 0 to {}", self.doors.len() - 1);
                Err(InputError::at(span_in(text, number), "there is no such door", help))
            }
            Err(_) if number.is_empty() => Err(InputError::at(
                span_in(text, list),
                "a number is missing",
                "put no space next to a comma",
            )),
            Err(_) => find_named(&self.doors, number).ok_or_else(|| {
                InputError::at(
                    span_in(text, number),
                    "this is not the number of a door, nor the name of one",
                    SYNTAX_HELP,
                )
                .suggesting(number, self.doors.iter().filter_map(word_for))
            }),
        };
        list.split(',').map(parse_door).process_results(|doors| doors.sorted().dedup().collect())
    }
}
