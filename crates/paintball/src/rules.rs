//! The rules of a match. Distances are in map units, of which the paper's metre is 40.

use schemars::JsonSchema;
use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize};
use waysmith_files::{InputError, TomlKind};

/// Each player acts twice a second.
pub const TURN_SECONDS: f32 = 0.5;

const FILE_KIND: TomlKind = TomlKind {
    format: 1,
    top_level_keys: &[
        "format",
        "players",
        "lives",
        "respawn",
        "respawn_seconds",
        "match_seconds",
        "answer_seconds",
    ],
    manual: "docs/matches.md",
};

/// The rules of `bot-match`. Every key may be left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Rules {
    /// The version of this file format: 1.
    pub format: u32,
    /// In each team, from 1 to 16.
    #[serde(deserialize_with = "between::<_, _, 1, 16>")]
    pub players: u32,
    /// For each player, from 1 to 100.
    #[serde(deserialize_with = "between::<_, _, 1, 100>")]
    pub lives: u32,
    pub respawn: Respawn,
    /// How long a player who was hit stays out.
    #[serde(deserialize_with = "between::<_, _, 0, 600>")]
    pub respawn_seconds: f32,
    /// After this time the higher score wins. At most 7,200.
    #[serde(deserialize_with = "between::<_, _, 1, 7200>")]
    pub match_seconds: f32,
    /// How long a program may think in one turn, by the clock. It has five times that for its first.
    #[serde(deserialize_with = "between::<_, _, 0, 3600>")]
    pub answer_seconds: f32,
    pub sight: Sector,
    pub hearing: Hearing,
    pub shot: Shot,
    pub melee: Melee,
    pub grenade: Grenade,
    pub score: Score,
}

/// Where players start, and come back after a hit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Respawn {
    /// At one of their team's spawns.
    Spawns,
    /// At any waypoint of the playing area, as in the paper.
    Anywhere,
}

/// Accepts any letter case.
impl<'de> Deserialize<'de> for Respawn {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match String::deserialize(input)?.to_ascii_lowercase().as_str() {
            "spawns" => Ok(Self::Spawns),
            "anywhere" => Ok(Self::Anywhere),
            other => Err(Error::unknown_variant(other, &["spawns", "anywhere"])),
        }
    }
}

/// What a player sees.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Sector {
    /// In degrees, as seen from above.
    #[serde(deserialize_with = "between::<_, _, 1, 360>")]
    pub arc: f32,
    #[serde(deserialize_with = "distance")]
    pub range: f32,
}

/// How far each noise is heard. Walls do not muffle it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Hearing {
    #[serde(deserialize_with = "distance")]
    pub run: f32,
    #[serde(deserialize_with = "distance")]
    pub walk: f32,
    #[serde(deserialize_with = "distance")]
    pub crouch: f32,
    #[serde(deserialize_with = "distance")]
    pub talk: f32,
    #[serde(deserialize_with = "distance")]
    pub shot: f32,
    #[serde(deserialize_with = "distance")]
    pub melee: f32,
    /// A grenade that lands.
    #[serde(deserialize_with = "distance")]
    pub grenade: f32,
    #[serde(deserialize_with = "distance")]
    pub explosion: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Shot {
    /// At this distance, half of all aimed shots hit a player who stands still in plain view.
    #[serde(deserialize_with = "between::<_, _, 1, 32768>")]
    pub even_distance: f32,
    /// The time from any attack to the next.
    #[serde(deserialize_with = "between::<_, _, 0, 60>")]
    pub reload_seconds: f32,
}

/// A blow hits every enemy in its arc and range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Melee {
    #[serde(deserialize_with = "between::<_, _, 1, 360>")]
    pub arc: f32,
    #[serde(deserialize_with = "distance")]
    pub range: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Grenade {
    /// For each player, in the whole match.
    #[serde(deserialize_with = "between::<_, _, 0, 100>")]
    pub count: u32,
    /// Of the hardest throw.
    #[serde(deserialize_with = "between::<_, _, 1, 4000>")]
    pub speed: f32,
    /// From landing to going off.
    #[serde(deserialize_with = "between::<_, _, 0, 60>")]
    pub fuse_seconds: f32,
    /// It hits all within this who are not behind cover, friend or foe.
    #[serde(deserialize_with = "distance")]
    pub radius: f32,
}

/// The points for each of these.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Score {
    pub life_taken: i32,
    pub friendly_hit: i32,
    pub life_left: i32,
    pub grenade_left: i32,
    pub head_shot: i32,
    /// For each full set of a blow, a shot and a grenade that hit.
    pub variety: i32,
}

fn between<'de, D: Deserializer<'de>, T, const MIN: u32, const MAX: u32>(input: D) -> Result<T, D::Error>
where
    T: Deserialize<'de> + Into<f64> + Copy,
{
    let value = T::deserialize(input)?;
    if !(MIN.into()..=MAX.into()).contains(&Into::<f64>::into(value)) {
        return Err(Error::custom(format!("this must be from {MIN} to {MAX}")));
    }
    Ok(value)
}

fn distance<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    between::<D, f32, 0, 65_536>(input)
}

impl Rules {
    pub fn from_toml(text: &str) -> Result<Self, InputError> {
        FILE_KIND.read(text)
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            format: FILE_KIND.format,
            players: 5,
            lives: 5,
            respawn: Respawn::Spawns,
            respawn_seconds: 6.0,
            match_seconds: 1200.0,
            answer_seconds: 2.0,
            sight: Sector::default(),
            hearing: Hearing::default(),
            shot: Shot::default(),
            melee: Melee::default(),
            grenade: Grenade::default(),
            score: Score::default(),
        }
    }
}

impl Default for Sector {
    fn default() -> Self {
        Self { arc: 120.0, range: 2000.0 }
    }
}

impl Default for Hearing {
    fn default() -> Self {
        Self {
            run: 600.0,
            walk: 250.0,
            crouch: 60.0,
            talk: 200.0,
            shot: 2000.0,
            melee: 300.0,
            grenade: 400.0,
            explosion: 2400.0,
        }
    }
}

impl Default for Shot {
    fn default() -> Self {
        Self { even_distance: 1000.0, reload_seconds: 1.0 }
    }
}

impl Default for Melee {
    fn default() -> Self {
        Self { arc: 120.0, range: 80.0 }
    }
}

impl Default for Grenade {
    fn default() -> Self {
        Self { count: 3, speed: 750.0, fuse_seconds: 1.0, radius: 200.0 }
    }
}

impl Default for Score {
    fn default() -> Self {
        Self {
            life_taken: 100,
            friendly_hit: -100,
            life_left: 20,
            grenade_left: 10,
            head_shot: 50,
            variety: 100,
        }
    }
}
