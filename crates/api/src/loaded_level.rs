//! Opening a level file, which must fit the options and must not be stale.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use waysmith_level::Level;

use crate::error::{Error, Result};
use crate::level_file::LevelFile;
use crate::loaded_map::LoadedMap;
use crate::loader::Loader;
use crate::paths::is_level_file;
use crate::staleness::{self, Freshness};
use crate::warning::Warning;

/// A level file that is not known to be stale. [`Loader::open_level`] gives one.
#[derive(Debug)]
pub struct LoadedLevel {
    /// The level. If its file has been edited, it has no [`Level::input_hash`], so that nothing exported from it passes
    /// for up to date with the map.
    pub level: Level,
    /// The path that it was opened by.
    pub path: PathBuf,
    /// The map that it was generated from, if that was given or lies beside it.
    pub map_path: Option<PathBuf>,
}

/// What [`Loader::open`] finds at a path.
pub enum MapOrLevel {
    /// A map, whose level is yet to be generated.
    Map(Box<LoadedMap>),
    /// A level file.
    Level(Box<LoadedLevel>),
}

impl Loader {
    /// Opens a `.json` as a level file, and anything else as a map.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<MapOrLevel> {
        Ok(if is_level_file(path.as_ref()) {
            MapOrLevel::Level(Box::new(self.open_level(path)?))
        } else {
            MapOrLevel::Map(Box::new(self.open_map(path)?))
        })
    }

    /// Opens a level file. It fails if the map or `MAP.toml` beside the file has changed since the level was
    /// generated, or if the options name another game or class than the level's.
    pub fn open_level(&self, path: impl AsRef<Path>) -> Result<LoadedLevel> {
        self.open_level_of(path.as_ref(), None)
    }

    /// Like [`open_level`](Self::open_level), but compares the level with `map`, if that is given.
    pub fn open_level_of(&self, path: &Path, map: Option<&Path>) -> Result<LoadedLevel> {
        let LevelFile { mut level, is_edited } = LevelFile::read(path, self.inputs())?;
        self.check_player(path, &level)?;
        let map_path = match staleness::check(self, path, &level, map)? {
            Freshness::Fresh(map) => Some(map),
            Freshness::NoMap => map.map(Path::to_owned),
            Freshness::Unsure(map) => {
                self.warn(Warning::PossiblyStale { level: path.into(), map: map.clone() });
                Some(map)
            }
            Freshness::Stale(changed) => return Err(Error::Stale { path: path.into(), changed }),
        };
        if is_edited {
            level.mark_edited();
        }
        Ok(LoadedLevel { level, path: path.into(), map_path })
    }

    /// Opens the map that a level was generated from, with the level's game and class. It fails if the map is missing,
    /// or would now be played with another profile or other models.
    pub fn open_map_of(&self, loaded: &LoadedLevel) -> Result<LoadedMap> {
        let LoadedLevel { level, path, map_path } = loaded;
        let Some(map_path) = map_path else {
            let extension = if level.map_size.is_some() { "bsp" } else { "vmf" };
            return Err(Error::MissingMap { path: path.clone(), map: format!("{}.{extension}", level.map) });
        };
        let map = self.defaulting_to(level).open_map(map_path)?;
        if map.has_other_settings_than(level) {
            return Err(Error::OtherSettings { path: path.clone() });
        }
        Ok(map)
    }

    fn check_player(&self, path: &Path, level: &Level) -> Result<()> {
        let is_other_game = self.profile.as_ref().is_some_and(|profile| profile.id != level.game);
        let is_other_class =
            self.options.class.as_ref().is_some_and(|class| level.class != Some(class.to_ascii_lowercase()));
        if is_other_game || is_other_class {
            let player = std::iter::once(&level.game).chain(&level.class).join(" ");
            return Err(Error::OtherPlayer { path: path.into(), player });
        }
        Ok(())
    }
}

impl MapOrLevel {
    /// The level, which for a map is generated now.
    pub fn into_level(self) -> Result<Level> {
        match self {
            Self::Map(map) => map.generate(),
            Self::Level(loaded) => Ok(loaded.level),
        }
    }
}
