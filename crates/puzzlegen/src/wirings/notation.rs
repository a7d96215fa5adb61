//! Wirings as text: the doors of each button in turn, and optionally those that start open, as in
//! `0,3 1 - open=2`.

use std::ops::Range;

use itertools::Itertools;
use waysmith_files::InputError;

use super::layout::PuzzleLayout;
use super::wiring::Wiring;

const OPEN_PREFIX: &str = "open=";
const NO_DOORS: &str = "-";
const SYNTAX_HELP: &str =
    "for each button write the numbers of its doors, as in `0,3 1 2,4`, or `-` for none";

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

    /// Parses one wiring from each line that is not blank. `#` begins a comment.
    pub fn parse_wirings(&self, text: &str) -> Result<Vec<Wiring>, InputError> {
        let lines = text.split(['\n', '\r']).filter_map(|line| line.split('#').next());
        lines.map(str::trim).filter(|line| !line.is_empty()).map(|line| self.parse_line(text, line)).collect()
    }

    fn parse_line(&self, text: &str, line: &str) -> Result<Wiring, InputError> {
        let mut wiring = Wiring { toggles: Vec::new(), open: self.open.clone() };
        for word in line.split_whitespace() {
            match word.split_at_checked(OPEN_PREFIX.len()) {
                Some((key, list)) if key.eq_ignore_ascii_case(OPEN_PREFIX) => {
                    wiring.open = self.parse_doors(text, list)?
                }
                _ => wiring.toggles.push(self.parse_doors(text, word)?),
            }
        }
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
            Err(_) => {
                Err(InputError::at(span_in(text, number), "this is not the number of a door", SYNTAX_HELP))
            }
        };
        list.split(',').map(parse_door).process_results(|doors| doors.sorted().dedup().collect())
    }
}
