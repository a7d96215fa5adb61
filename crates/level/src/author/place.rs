use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const COORDINATE_LIMIT: f32 = 65_536.0;

/// A place in the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Written", into = "Written")]
#[schemars(with = "Written")]
pub enum Place {
    /// The entity of this name.
    Name(String),
    /// In map units.
    Position(Vec3),
}

/// An entity's `targetname`, or a position: `[x, y, z]`, `"x y z"`, or what `getpos` prints.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected an entity's name, or a position such as [0, 128, 64]")]
#[schemars(rename = "NameOrPosition")]
enum Written {
    Text(String),
    Numbers([f32; 3]),
}

impl From<Place> for Written {
    fn from(place: Place) -> Self {
        match place {
            Place::Name(name) => Self::Text(name),
            Place::Position(position) => Self::Numbers(position.into()),
        }
    }
}

impl TryFrom<Written> for Place {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let position = match written {
            Written::Numbers(numbers) => Vec3::from(numbers),
            Written::Text(text) => match position_in(&text) {
                Some(position) => position,
                None => return Ok(Self::Name(text)),
            },
        };
        let is_in_world = position.abs().cmple(Vec3::splat(COORDINATE_LIMIT)).all();
        (is_in_world.then_some(Self::Position(position)))
            .ok_or_else(|| format!("each coordinate must be a number within {COORDINATE_LIMIT} of 0"))
    }
}

fn position_in(text: &str) -> Option<Vec3> {
    let command = text.split(';').next()?.to_ascii_lowercase();
    let words = command.split(|letter: char| letter.is_whitespace() || ",[]".contains(letter));
    let words = words.filter(|word| !["", "setpos", "setpos_exact"].contains(word));
    let numbers: Vec<f32> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    <[f32; 3]>::try_from(numbers).ok().map(Vec3::from)
}

impl std::str::FromStr for Place {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Written::Text(text.into()).try_into()
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Name(name) => write!(out, "`{name}`"),
            Self::Position(position) => out.write_str(&coordinates(*position)),
        }
    }
}

/// `x y z`, in whole units.
pub fn coordinates(position: Vec3) -> String {
    // Adding 0 turns −0 into 0.
    let Vec3 { x, y, z } = position.round() + 0.0;
    format!("{x} {y} {z}")
}

/// The console command that leads to a place for the feet. A player who is put exactly on a floor sticks in it.
pub fn setpos(feet: Vec3) -> String {
    format!("setpos {}", coordinates(feet + Vec3::Z))
}
