//! What a pack is made from: a map, or a level file with or without its map.

use std::path::Path;

use miette::Result;
use waysmith_api::{Error, Export, GraphFile, Level, LoadedLevel, LoadedMap, MapOrLevel, PackTarget};
use waysmith_level::PlayerSize;
use waysmith_sim::player_size;

use super::report;
use crate::console::{self, about};
use crate::reader::Reader;

/// How many trips decide whether a pack is fit.
const TRIPS: u32 = 200;

pub enum Source {
    Map(Box<LoadedMap>),
    /// With its map, or else with what it would take to open that.
    Level(Box<LoadedLevel>, Result<Box<LoadedMap>, &'static str>),
}

impl Source {
    pub fn open(reader: &Reader, path: &Path) -> Result<Self> {
        reader.load(|loader| match loader.open(path)? {
            MapOrLevel::Map(map) => Ok(Self::Map(map)),
            MapOrLevel::Level(file) => {
                let map = match loader.open_map_of(&file) {
                    Ok(map) => Ok(Box::new(map)),
                    Err(Error::MissingMap { .. }) => Err("put the map beside the level file"),
                    Err(Error::OtherSettings { .. }) => {
                        Err("give the --profile and --game-dir that it was generated with")
                    }
                    Err(error) => return Err(error),
                };
                Ok(Self::Level(file, map))
            }
        })
    }

    /// The id of the game's profile, and the size of its players.
    pub fn game(&self) -> (&str, PlayerSize) {
        match self {
            Self::Map(map) => (&map.profile().id, player_size(map.profile())),
            Self::Level(file, _) => (&file.level.game, file.level.player),
        }
    }

    /// The fingerprint that its pack would be stamped with.
    pub fn fingerprint(&self) -> String {
        match self {
            Self::Map(map) => map.fingerprint(),
            Self::Level(file, Ok(_)) => file.level.input_hash().unwrap_or_default().into(),
            Self::Level(file, Err(_)) => waysmith_packs::untried(file.level.input_hash().unwrap_or_default()),
        }
    }

    /// Returns the pack, its level, and the lines that say how its bots fare.
    pub fn export(self, target: PackTarget) -> Result<(Export, Level, Vec<String>)> {
        let (map, level) = match self {
            Self::Map(map) => {
                // Generating takes a while, and need not be waited for.
                about(map.path(), target.check_game(&map.profile().id, &player_size(map.profile())))?;
                let level = map.generate()?;
                (map, level)
            }
            Self::Level(file, Ok(map)) => (map, file.level),
            Self::Level(file, Err(remedy)) => {
                let export = about(&file.path, waysmith_api::export(&file.level, target))?;
                return Ok((export, file.level, report::untried(target, remedy)));
            }
        };
        console::show_activity(format!("{}: bots", map.name()));
        let exporter = map.exporter(&level)?;
        let export = exporter.export(target)?;
        // The puzzle mod's bots make no trips.
        let mut lines = Vec::new();
        if target != PackTarget::Botrix2013 {
            lines = report::fitness(&exporter.playtest(
                &GraphFile::parse(map.path(), &export.bytes)?.pack,
                TRIPS,
                1,
            ));
        }
        drop(exporter);
        Ok((export, level, lines))
    }
}
