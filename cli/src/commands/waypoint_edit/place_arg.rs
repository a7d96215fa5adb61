//! Places on the command line, as they are typed or pasted from the game's console.

use std::ffi::OsString;
use std::str::FromStr;

use miette::{Result, miette};
use waysmith_level::{Aim, Level, Place};

#[derive(Clone)]
pub enum PlaceArg {
    Waypoint(usize),
    /// A line that `getpos` has printed also has the direction of view.
    Place(Place, Option<Aim>),
}

impl FromStr for PlaceArg {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if let Ok(id) = text.parse() {
            return Ok(Self::Waypoint(id));
        }
        Ok(Self::Place(text.parse()?, view_angles(&text.to_ascii_lowercase())))
    }
}

fn view_angles(getpos_line: &str) -> Option<Aim> {
    let (_, angles) = getpos_line.split_once("setang")?;
    let mut numbers = angles.trim_start_matches("_exact").split_whitespace().map(str::parse::<f32>);
    Some(Aim([numbers.next()?.ok()?, numbers.next()?.ok()?]))
}

impl PlaceArg {
    /// An id becomes its waypoint's position, since ids change with every edit and every compile.
    pub fn resolve(&self, level: &Level) -> Result<Place> {
        match self {
            Self::Place(place, _) => Ok(place.clone()),
            Self::Waypoint(id) => match level.waypoints.get(*id) {
                Some(waypoint) => Ok(Place::Position(waypoint.position)),
                None => {
                    let help = format!("give an id below {}, a name, or a position", level.waypoints.len());
                    Err(miette!(help = help, "there is no waypoint {id}"))
                }
            },
        }
    }

    pub fn aim(&self) -> Option<Aim> {
        if let Self::Place(_, aim) = self { *aim } else { None }
    }
}

/// Joins each three numbers in a row into one argument, so that a position needs no quotes.
///
/// Four numbers are a position and a waypoint's id. That is an error if either end could be the id.
pub fn join_positions(args: impl Iterator<Item = OsString>) -> Result<Vec<OsString>> {
    let is_number = |word: &OsString| word.to_str().is_some_and(|word| word.parse::<f32>().is_ok());
    let is_id = |word: &OsString| word.to_str().is_some_and(|word| word.parse::<u32>().is_ok());
    let words = Vec::from_iter(args.filter(|word| word != "setpos"));
    let mut joined: Vec<OsString> = Vec::new();
    for run in words.chunk_by(|a, b| is_number(a) && is_number(b)) {
        let is_move = joined.last().is_some_and(|action| action == "move");
        let parts = match run {
            [first, _, _, last] if is_move || (is_id(first) && !is_id(last)) => vec![&run[..1], &run[1..]],
            [first, _, _, last] if is_id(last) && !is_id(first) => vec![&run[..3], &run[3..]],
            [_, _, _, _] => {
                let numbers = run.join(" ".as_ref());
                let help = "put the position in quotes";
                return Err(miette!(help = help, "which of {} is the position?", numbers.display()));
            }
            _ => run.chunks(if run.len() % 3 == 0 { 3 } else { 1 }).collect(),
        };
        joined.extend(parts.into_iter().map(|part| part.join(" ".as_ref())));
    }
    Ok(joined)
}
