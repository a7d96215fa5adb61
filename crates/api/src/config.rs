//! A map's `MAP.toml`: finding it, pointing at its mistakes, and applying its settings to the profile.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use waysmith_check::{Policy, excerpt};
use waysmith_files::{InputError, Inputs};
use waysmith_game::Profile;
use waysmith_level::MapConfig;
use waysmith_map::Excerpt;
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Error, Result};
use crate::paths::{CONFIG_EXTENSION, beside};

/// The size limit of a hand-written TOML file.
pub(crate) const MAX_TOML_BYTES: u64 = 1 << 20;

/// A map's `MAP.toml`. The default stands for a map that has none.
#[derive(Debug, Default)]
pub struct ConfigFile {
    path: Option<PathBuf>,
    text: String,
    config: MapConfig,
}

impl ConfigFile {
    pub(crate) fn of_map(map: &Path, inputs: &Inputs) -> Result<Self> {
        let Some(path) = beside(map, CONFIG_EXTENSION)? else { return Ok(Self::default()) };
        Self::parse(inputs.read_text(&path, MAX_TOML_BYTES)?, path)
    }

    pub(crate) fn parse(text: String, path: PathBuf) -> Result<Self> {
        let config = MapConfig::from_toml(&text).map_err(|error| error.in_file(&path, &text))?;
        Ok(Self { path: Some(path), text, config })
    }

    /// Where the file is, if the map has one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The text of the file, if the map has one.
    pub fn text(&self) -> Option<&str> {
        self.path.is_some().then_some(&self.text)
    }

    /// What the file says.
    pub fn config(&self) -> &MapConfig {
        &self.config
    }

    /// A hash of the settings that a level depends on, whatever the file's layout and comments. Level files store it,
    /// so it is the same in every release.
    pub fn checksum(&self) -> u64 {
        let mut table = self.text.parse::<toml::Table>().unwrap_or_default();
        table.retain(|key, value| {
            let is_empty = value.as_array().is_some_and(Vec::is_empty)
                || value.as_table().is_some_and(toml::Table::is_empty);
            !is_empty && !["format", "rules", "waivers", "assumptions"].contains(&key)
        });
        xxh3_64(canonical_text(&table.into()).as_bytes())
    }

    /// The file's rule levels and waivers.
    pub fn policy(&self) -> Result<Policy> {
        let MapConfig { rules, waivers, .. } = &self.config;
        Policy::new(rules, waivers, self.path_or_empty(), &self.text).map_err(|error| self.locate(error))
    }

    /// The first line of one of its assumptions.
    pub(crate) fn assumption_excerpt(&self, index: usize) -> Option<Excerpt> {
        let start = self.config.assumptions.get(index)?.span().start;
        let length = self.text[start..].lines().next()?.len();
        Some(excerpt(self.path.clone()?, &self.text, start..start + length))
    }

    fn path_or_empty(&self) -> &Path {
        self.path().unwrap_or(Path::new(""))
    }

    /// Attaches this file to an error whose span lies in it.
    pub(crate) fn locate(&self, error: InputError) -> Error {
        error.in_file(self.path_or_empty(), &self.text).into()
    }

    /// The profile of the game that the file names, if it names one.
    pub(crate) fn game(&self) -> Result<Option<Profile>> {
        let Some(game) = &self.config.game else { return Ok(None) };
        Profile::named(game.get_ref().trim()).map(Some).map_err(|error| {
            self.locate(InputError::not_among(game, error.to_string(), &Vec::from_iter(Profile::ids())))
        })
    }

    pub(crate) fn apply_class(&self, profile: Profile) -> Result<Profile> {
        let Some(class) = &self.config.class else { return Ok(profile) };
        let known: Vec<String> = profile.classes.keys().cloned().collect();
        profile.with_class(class.get_ref().trim()).map_err(|error| {
            self.locate(if known.is_empty() {
                InputError::at(class.span(), error.to_string(), "remove this line")
            } else {
                InputError::not_among(
                    class,
                    error.to_string(),
                    &known.iter().map(String::as_str).collect_vec(),
                )
            })
        })
    }

    /// Applies the file's `[classes]` and `[server]`.
    pub(crate) fn apply_settings(&self, mut profile: Profile) -> Result<Profile> {
        let (entities, extra) = (&mut profile.entities, &self.config.classes);
        let lists = [
            (&mut entities.boxes, &extra.boxes),
            (&mut entities.weapons, &extra.weapons),
            (&mut entities.ammo, &extra.ammo),
            (&mut entities.health, &extra.health),
            (&mut entities.armor, &extra.armor),
            (&mut entities.items, &extra.items),
        ];
        for (classes, extra) in lists {
            classes.extend(extra.iter().map(|class| class.trim().into()));
        }
        let (server, wanted) = (&mut profile.server, &self.config.server);
        let settings = [
            ("server.tick_seconds", &mut server.tick_seconds, &wanted.tick_seconds),
            ("server.gravity", &mut server.gravity, &wanted.gravity),
            ("server.friction", &mut server.friction, &wanted.friction),
            ("server.stop_speed", &mut server.stop_speed, &wanted.stop_speed),
            ("server.acceleration", &mut server.acceleration, &wanted.acceleration),
            ("server.air_acceleration", &mut server.air_acceleration, &wanted.air_acceleration),
            ("server.step_height", &mut server.step_height, &wanted.step_height),
        ];
        let mut spans = Vec::new();
        for (key, setting, value) in settings {
            if let Some(value) = value {
                *setting = *value.get_ref();
                spans.push((key, value.span()));
            }
        }
        profile.validated().map_err(|error| {
            let culprit = spans.into_iter().find(|(key, _)| error.is_about(key));
            let span = culprit.map(|(_, span)| span).unwrap_or_default();
            let help = "change the value, or remove the line to keep the game's own";
            self.locate(InputError::at(span, error.to_string(), help))
        })
    }
}

/// A text that is the same whatever the order of a value's keys, the case of its strings and the form of its numbers.
fn canonical_text(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => format!("'{}'", text.trim().to_ascii_lowercase()),
        toml::Value::Float(number) => number.to_string(),
        toml::Value::Array(items) => format!("[{}]", items.iter().map(canonical_text).join(",")),
        toml::Value::Table(table) => {
            let pairs = table.iter().map(|(key, value)| format!("{key}={}", canonical_text(value)));
            format!("{{{}}}", pairs.sorted().join(","))
        }
        other => other.to_string(),
    }
}
