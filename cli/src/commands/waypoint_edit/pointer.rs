//! Places as they are typed or pasted.

use std::ffi::OsString;
use std::str::FromStr;

use miette::{Result, miette};
use waysmith_level::{Aim, Level, Place};

#[derive(Clone)]
pub enum Pointer {
    Waypoint(usize),
    /// With the direction of view, in a line of `getpos`.
    Place(Place, Option<Aim>),
}

impl FromStr for Pointer {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().trim_start_matches('\u{feff}');
        if let Ok(id) = text.parse() {
            return Ok(Self::Waypoint(id));
        }
        let angles = text.to_ascii_lowercase().split_once("setang").and_then(|(_, angles)| {
            let mut numbers = angles.trim_start_matches("_exact").split_whitespace().map(str::parse::<f32>);
            Some(Aim([numbers.next()?.ok()?, numbers.next()?.ok()?]))
        });
        Ok(Self::Place(text.parse()?, angles))
    }
}

impl Pointer {
    /// Ids change with every edit and every compile, so the file gets positions.
    pub fn place(&self, level: &Level) -> Result<Place> {
        match self {
            Self::Place(place, _) => Ok(place.clone()),
            Self::Waypoint(id) => {
                level.waypoints.get(*id).map(|it| Place::Position(it.position)).ok_or_else(|| {
                    let help = format!("give an id below {}, a name, or a position", level.waypoints.len());
                    miette!(help = help, "there is no waypoint {id}")
                })
            }
        }
    }

    pub fn aim(&self) -> Option<Aim> {
        if let Self::Place(_, aim) = self { *aim } else { None }
    }
}

/// Makes one argument of each three numbers in a row, so that a position needs no quotes.
pub fn with_positions_joined(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let is_number = |word: &OsString| word.to_str().is_some_and(|word| word.parse::<f32>().is_ok());
    let words = Vec::from_iter(arguments.filter(|word| word != "setpos"));
    let runs = words.chunk_by(|a, b| is_number(a) && is_number(b));
    runs.flat_map(|run| run.chunks(if run.len() % 3 == 0 { 3 } else { 1 }))
        .map(|it| it.join(" ".as_ref()))
        .collect()
}
