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
        let text = text.trim();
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

/// Makes one argument of each position, so that it needs no quotes. The error is four numbers of which either end may be
/// an id.
pub fn with_positions_joined(arguments: impl Iterator<Item = OsString>) -> Result<Vec<OsString>> {
    let is = |word: &OsString, fits: fn(&str) -> bool| word.to_str().is_some_and(fits);
    let [is_number, is_id]: [fn(&str) -> bool; 2] =
        [|it| it.parse::<f32>().is_ok(), |it| it.parse::<u32>().is_ok()];
    let words = Vec::from_iter(arguments.filter(|word| word != "setpos"));
    let mut joined: Vec<OsString> = Vec::new();
    for run in words.chunk_by(|a, b| is(a, is_number) && is(b, is_number)) {
        let is_move = joined.last().is_some_and(|action| action == "move");
        let parts = match run {
            [id, _, _, last] if is_move || (is(id, is_id) && !is(last, is_id)) => vec![&run[..1], &run[1..]],
            [first, _, _, id] if is(id, is_id) && !is(first, is_id) => vec![&run[..3], &run[3..]],
            [_, _, _, _] => {
                let numbers = run.join(" ".as_ref());
                return Err(miette!(
                    help = "put the position in quotes",
                    "which of {} is the position?",
                    numbers.display()
                ));
            }
            _ => run.chunks(if run.len() % 3 == 0 { 3 } else { 1 }).collect(),
        };
        joined.extend(parts.into_iter().map(|part| part.join(" ".as_ref())));
    }
    Ok(joined)
}
