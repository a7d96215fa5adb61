//! Which button flips which doors. A [`Layout`] is a puzzle with that left open, and a [`Panel`] is the
//! entities of a level that it is about.

mod edits;
mod layout;
mod panel;
mod symmetry;

use std::ops::Range;

use itertools::Itertools;
pub use layout::{NoLayout, PuzzleLayout};
pub use panel::WirableParts;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub(crate) use symmetry::Shape;
use waysmith_files::InputError;

/// Doors are indices into those of a layout, in ascending order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Wiring {
    /// For each button, the doors that it flips.
    pub toggles: Vec<Vec<usize>>,
    /// The doors that are open at the start.
    pub open: Vec<usize>,
}

const OPEN: &str = "open=";
const NONE: &str = "-";

impl PuzzleLayout {
    /// As [`Layout::read`] takes it.
    pub fn text(&self, wiring: &Wiring) -> String {
        let list = |doors: &Vec<usize>| if doors.is_empty() { NONE.into() } else { doors.iter().join(",") };
        let says_open = !wiring.open.is_empty() || !self.open.is_empty();
        wiring
            .toggles
            .iter()
            .map(list)
            .chain(says_open.then(|| format!("{OPEN}{}", list(&wiring.open))))
            .join(" ")
    }

    /// One wiring for each line that is neither empty nor a comment.
    pub fn read(&self, text: &str) -> Result<Vec<Wiring>, InputError> {
        let span = |part: &str| {
            let start = part.as_ptr().addr() - text.as_ptr().addr();
            start..start + part.len()
        };
        let lines = text.split(['\n', '\r']).filter_map(|line| line.split('#').next());
        lines.map(str::trim).filter(|line| !line.is_empty()).map(|line| self.read_line(line, &span)).collect()
    }

    fn read_line(&self, line: &str, span: &impl Fn(&str) -> Range<usize>) -> Result<Wiring, InputError> {
        let example = "for each button write the numbers of its doors, as in `0,3 1 2,4`, or `-` for none";
        let doors = |list: &str| {
            let numbers =
                list.split(',').filter(|_| list != NONE).map(|number| match number.parse::<usize>() {
                    Ok(door) if door < self.doors.len() => Ok(door),
                    Ok(_) => {
                        let help = format!("doors are numbered from 0 to {}", self.doors.len() - 1);
                        Err(InputError::at(span(number), "there is no such door", help))
                    }
                    Err(_) if number.is_empty() => {
                        Err(InputError::at(span(list), "a number is missing", "put no space next to a comma"))
                    }
                    Err(_) => Err(InputError::at(span(number), "this is not the number of a door", example)),
                });
            numbers.process_results(|doors| doors.sorted().dedup().collect_vec())
        };
        let mut wiring = Wiring { toggles: Vec::new(), open: self.open.clone() };
        for word in line.split_whitespace() {
            match word.split_at_checked(OPEN.len()).filter(|(key, _)| key.eq_ignore_ascii_case(OPEN)) {
                Some((_, list)) => wiring.open = doors(list)?,
                None => wiring.toggles.push(doors(word)?),
            }
        }
        let (given, wanted) = (wiring.toggles.len(), self.buttons.len());
        if given != wanted {
            return Err(InputError::at(
                span(line),
                format!("this wires {given} buttons, and the puzzle has {wanted}"),
                example,
            ));
        }
        Ok(wiring)
    }
}
