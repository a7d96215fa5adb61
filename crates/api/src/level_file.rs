//! A level as it is stored: with a record of what it was generated from, and a stamp that shows any edit.

use std::path::Path;

use waysmith_files::{Backup, Inputs, Origin, OutputFile, Stamp, decode, existing};
use waysmith_level::{Level, LevelError};

use crate::error::{Error, Result};
use crate::loaded_map::LoadedMap;
use crate::loader::MAX_JSON_BYTES;
use crate::paths::name_of;

/// The contents of a `NAME.level.json`. To read one, use [`Loader::open_level`](crate::Loader::open_level).
#[derive(Debug)]
pub struct LevelFile {
    /// The level.
    pub level: Level,
    /// In a file of version 0.1, only an edit of the graph shows.
    pub(crate) is_edited: bool,
}

impl LevelFile {
    /// Records in a level the files of the map that it was generated from, so that it can later be found stale.
    pub fn new(map: &LoadedMap, level: Level) -> Self {
        Self { level: Level { made_from: Some(map.made_from()), ..level }, is_edited: false }
    }

    /// The stamped JSON.
    pub fn to_bytes(&self) -> Vec<u8> {
        Stamp::Json.apply(self.level.to_json().as_bytes())
    }

    /// Writes the file. Unless the output is forced, only an untouched level file is replaced. One of version 0.1,
    /// in which an edit may not show, is copied to a backup first.
    pub fn save(&self, output: OutputFile) -> Result<Option<Backup>> {
        let origin = |old: &[u8]| self.origin_of(old);
        Ok(output.stamped(Stamp::Json).recognised_by(&origin).write(self.level.to_json().as_bytes())?)
    }

    pub(crate) fn read(path: &Path, inputs: &Inputs) -> Result<Self> {
        let text = inputs.read_text(path, MAX_JSON_BYTES)?;
        let mut file = Self::parse(&text).map_err(|error| Error::Level { path: path.into(), error })?;
        if file.level.map.is_empty() {
            file.level.map = name_of(path);
        }
        Ok(file)
    }

    fn parse(text: &str) -> Result<Self, LevelError> {
        let level = Level::from_json(text)?;
        let is_edited = match level.made_from {
            Some(_) => !Stamp::Json.is_intact(text.as_bytes()),
            None => level.input_hash().is_none(),
        };
        Ok(Self { level, is_edited })
    }

    /// Who wrote the file that this one is to replace.
    fn origin_of(&self, bytes: &[u8]) -> Origin {
        let Ok(Self { level: old, is_edited }) = Self::parse(&decode(bytes)) else {
            return Origin::Other("exists, and is not a generated level file");
        };
        if is_edited {
            Origin::Other("exists, and has been edited since it was generated")
        } else if old.is_based_on_graph() && !self.level.is_based_on_graph() {
            Origin::Other("exists, and keeps the waypoints of a --graph, which this run would drop")
        } else if old.made_from.is_some() {
            Origin::Waysmith
        } else {
            Origin::EarlierRelease
        }
    }
}

impl LoadedMap {
    /// Whether the file at `path` is an untouched level file that generating this map would only write again.
    pub fn is_source_of(&self, path: &Path) -> Result<bool> {
        let Some(bytes) = existing(path)? else { return Ok(false) };
        let Ok(LevelFile { level, is_edited }) = LevelFile::parse(&decode(&bytes)) else { return Ok(false) };
        Ok(!is_edited
            && level.made_from == Some(self.made_from())
            && level.input_hash() == Some(&self.fingerprint()))
    }
}
