//! `MAP.toml`: finding it, showing its mistakes in place, and putting its settings into the profile.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use miette::{Diagnostic, Report, Result, miette};
use toml::Spanned;
use waysmith_check::Policy;
use waysmith_files::InputError;
use waysmith_game::{Profile, ProfileError};
use waysmith_level::MapConfig;
use xxhash_rust::xxh3::xxh3_64;

use crate::files::{beside, read_text};

pub const MOST_BYTES: u64 = 1 << 20;

/// The mistake, shown in the text of its file, unless that would flood the terminal.
pub fn in_place(path: &Path, text: &str, mistake: InputError) -> Report {
    mistake.in_file(path, text).into()
}

/// A mistake on the command line, which has no text to be shown in.
pub fn unplaced(mistake: InputError) -> Report {
    miette!(help = mistake.help().map(|help| help.to_string()).unwrap_or_default(), "{mistake}")
}

/// The same for a value whatever the order of its keys, the case of its names and the form of its numbers.
fn plainly_spelt(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => format!("'{}'", text.trim().to_ascii_lowercase()),
        toml::Value::Float(number) => number.to_string(),
        toml::Value::Array(items) => format!("[{}]", items.iter().map(plainly_spelt).join(",")),
        toml::Value::Table(table) => {
            let pairs = table.iter().map(|(key, value)| format!("{key}={}", plainly_spelt(value)));
            format!("{{{}}}", pairs.sorted().join(","))
        }
        other => other.to_string(),
    }
}

/// Empty for a map that has none.
#[derive(Default)]
pub struct AuthorFile {
    pub path: Option<PathBuf>,
    pub text: String,
    pub author: MapConfig,
}

impl AuthorFile {
    pub fn of_map(map: &Path) -> Result<Self> {
        let Some(path) = beside(map, "toml")? else { return Ok(Self::default()) };
        Self::new(read_text(&path, MOST_BYTES)?, path)
    }

    pub fn new(text: String, path: PathBuf) -> Result<Self> {
        let file = Self { text, path: Some(path), author: MapConfig::default() };
        let author = MapConfig::from_toml(&file.text).map_err(|mistake| file.showing(mistake))?;
        Ok(Self { author, ..file })
    }

    pub fn showing(&self, mistake: InputError) -> Report {
        in_place(self.path.as_deref().unwrap_or(Path::new("")), &self.text, mistake)
    }

    /// Of what a level depends on, whatever the layout and the comments. Level files store it, so it must not change
    /// between releases.
    pub fn checksum(&self) -> u64 {
        let mut table = self.text.parse::<toml::Table>().unwrap_or_default();
        table.retain(|key, value| {
            let is_empty = value.as_array().is_some_and(Vec::is_empty)
                || value.as_table().is_some_and(|it| it.is_empty());
            !is_empty && !["format", "rules", "waivers"].contains(&key)
        });
        xxh3_64(plainly_spelt(&table.into()).as_bytes())
    }

    pub fn policy(&self) -> Result<Policy> {
        let (MapConfig { rules, waivers, .. }, path) =
            (&self.author, self.path.as_deref().unwrap_or(Path::new("")));
        Policy::new(rules, waivers, path, &self.text).map_err(|mistake| self.showing(mistake))
    }

    /// The profile that the file names.
    pub fn game(&self) -> Result<Option<Profile>> {
        let named = |game: &Spanned<String>| {
            Profile::named(game.get_ref().trim()).map_err(|error| {
                self.showing(InputError::not_among(game, error.to_string(), &Vec::from_iter(Profile::ids())))
            })
        };
        self.author.game.as_ref().map(named).transpose()
    }

    pub fn with_class(&self, profile: Profile) -> Result<Profile> {
        let Some(class) = &self.author.class else { return Ok(profile) };
        let known: Vec<String> = profile.classes.keys().cloned().collect();
        let help = if known.is_empty() {
            "remove this line".into()
        } else {
            format!("choose one of {}", known.join(", "))
        };
        profile.with_class(class.get_ref().trim()).map_err(|error| {
            let mistake = InputError::at(class.span(), error.to_string(), help);
            self.showing(mistake.suggesting(class.get_ref(), known.iter().map(String::as_str)))
        })
    }

    pub fn with_settings(&self, mut profile: Profile) -> Result<Profile> {
        let (MapConfig { classes, server: wanted, .. }, entities) = (&self.author, &mut profile.entities);
        let lists = [
            (&mut entities.boxes, &classes.boxes),
            (&mut entities.weapons, &classes.weapons),
            (&mut entities.ammo, &classes.ammo),
            (&mut entities.health, &classes.health),
            (&mut entities.armor, &classes.armor),
            (&mut entities.items, &classes.items),
        ];
        lists
            .into_iter()
            .for_each(|(known, extra)| known.extend(extra.iter().map(|class| class.trim().into())));
        let server = &mut profile.server;
        let settings = [
            ("server.tick_seconds", &mut server.tick_seconds, &wanted.tick_seconds),
            ("server.gravity", &mut server.gravity, &wanted.gravity),
            ("server.friction", &mut server.friction, &wanted.friction),
            ("server.stop_speed", &mut server.stop_speed, &wanted.stop_speed),
            ("server.acceleration", &mut server.acceleration, &wanted.acceleration),
            ("server.air_acceleration", &mut server.air_acceleration, &wanted.air_acceleration),
            ("server.step_height", &mut server.step_height, &wanted.step_height),
        ];
        let mut places = Vec::new();
        for (key, setting, value) in settings {
            if let Some(value) = value {
                *setting = *value.get_ref();
                places.push((key, value.span()));
            }
        }
        profile.finished().map_err(|error: ProfileError| {
            let message = error.to_string();
            let place = places.into_iter().find(|(key, _)| message.contains(&format!("`{key}`")));
            let help = "change the value, or remove the line to keep the game's own";
            self.showing(InputError::at(place.map(|(_, span)| span).unwrap_or_default(), message, help))
        })
    }
}
