//! Places: the entity names and positions by which `MAP.toml` refers to a map.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::position::coordinates;

const COORDINATE_LIMIT: f32 = 65_536.0;

/// A place in the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "NameOrPosition", into = "NameOrPosition")]
#[schemars(with = "NameOrPosition")]
pub enum Place {
    /// The entity with this `targetname`, in any letter case.
    Name(String),
    /// A position in map units.
    Position(Vec3),
}

/// An entity's `targetname`, or a position: `[x, y, z]`, `"x y z"`, or what `getpos` prints.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected an entity's name, or a position such as [0, 128, 64]")]
enum NameOrPosition {
    Text(String),
    Numbers([f32; 3]),
}

impl From<Place> for NameOrPosition {
    fn from(place: Place) -> Self {
        match place {
            Place::Name(name) => Self::Text(name),
            Place::Position(position) => Self::Numbers(position.into()),
        }
    }
}

impl TryFrom<NameOrPosition> for Place {
    type Error = String;

    fn try_from(written: NameOrPosition) -> Result<Self, String> {
        let position = match written {
            NameOrPosition::Numbers(numbers) => Vec3::from(numbers),
            NameOrPosition::Text(text) => match parse_position(&text) {
                Some(position) => position,
                None => return Ok(Self::Name(text)),
            },
        };
        if position.abs().cmple(Vec3::splat(COORDINATE_LIMIT)).all() {
            Ok(Self::Position(position))
        } else {
            Err(format!("each coordinate must be a number within {COORDINATE_LIMIT} of 0"))
        }
    }
}

fn parse_position(text: &str) -> Option<Vec3> {
    let command = text.split(';').next()?.to_ascii_lowercase();
    let words = command.split(|letter: char| letter.is_whitespace() || ",[]".contains(letter));
    let words = words.filter(|word| !["", "setpos", "setpos_exact"].contains(word));
    let numbers: Vec<f32> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    <[f32; 3]>::try_from(numbers).ok().map(Vec3::from)
}

impl std::str::FromStr for Place {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        NameOrPosition::Text(text.into()).try_into()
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
