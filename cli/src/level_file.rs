//! A level file on disk, and whether it is as it was generated.

use std::path::Path;

use miette::Result;
use waysmith_files::{Origin, Stamp, decode, has_text};
use waysmith_level::Level;

use crate::files::{MOST_LEVEL_BYTES, about, name_of, read_text};

pub struct LevelFile {
    pub level: Level,
    /// Of a file of version 0.1, only an edit of the graph shows.
    pub is_edited: bool,
}

impl LevelFile {
    pub fn read(path: &Path) -> Result<Self> {
        let mut file = about(path, Self::parse(&read_text(path, MOST_LEVEL_BYTES)?))?;
        if file.level.map.is_empty() {
            file.level.map = name_of(path);
        }
        Ok(file)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let level = Level::from_json(text)?;
        let is_edited = match level.made_from {
            Some(_) => !Stamp::Json.is_intact(text.as_bytes()),
            None => level.source().is_none(),
        };
        Ok(Self { level, is_edited })
    }
}

/// Of the file that a level is to replace.
pub fn origin(old: &[u8], new: &Level, has_graph: bool) -> Origin {
    let Ok(LevelFile { level, is_edited }) = LevelFile::parse(&decode(old)) else {
        return Origin::Other("exists, and is not a generated level file");
    };
    let differs_only_in_hashes = || {
        has_text(
            old,
            &Level { fingerprint: level.fingerprint.clone(), made_from: None, ..new.clone() }.to_json(),
        )
    };
    if is_edited {
        Origin::Other("exists, and has been edited since it was generated")
    } else if level.is_based_on_graph() && !has_graph {
        Origin::Other("exists, and keeps the waypoints of a --graph, which this run would drop")
    } else if level.made_from.is_some() || differs_only_in_hashes() {
        Origin::Waysmith
    } else {
        Origin::EarlierRelease
    }
}
