//! Reading files within a size limit, and remembering them so that no output replaces one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::error::FileError;
use crate::text::{decode, decode_checked};

/// The set of files that a run has read. Clones share the set.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// Keyed by file length, so that a folder of maps is not compared pair by pair.
    by_length: Arc<Mutex<BTreeMap<u64, BTreeSet<PathBuf>>>>,
}

impl Inputs {
    /// Adds a file that is read by other means.
    pub fn protect(&self, path: &Path) {
        if let Ok(file) = path.metadata() {
            let mut by_length = self.by_length.lock().unwrap_or_else(PoisonError::into_inner);
            by_length.entry(file.len()).or_default().insert(path.into());
        }
    }

    /// Compares the files themselves, so links and other spellings of a path make no difference.
    pub fn contains(&self, path: &Path) -> bool {
        let Some(file) = path.metadata().ok().filter(|file| file.is_file()) else { return false };
        let by_length = self.by_length.lock().unwrap_or_else(PoisonError::into_inner);
        let mut candidates = by_length.get(&file.len()).into_iter().flatten();
        candidates.any(|input| input.is_file() && same_file::is_same_file(input, path).unwrap_or(false))
    }

    pub fn read_bytes(&self, path: &Path, max_bytes: u64) -> Result<Vec<u8>, FileError> {
        let unreadable = |error| FileError::Unreadable { path: path.into(), error };
        let file = File::open(path).map_err(unreadable)?;
        if file.metadata().map_err(unreadable)?.len() > max_bytes {
            return Err(FileError::TooLarge { path: path.into(), max_bytes });
        }
        self.protect(path);
        let mut bytes = Vec::new();
        file.take(max_bytes).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }

    /// Reads and [`decode`]s a file, and fails if any of it is malformed.
    pub fn read_text(&self, path: &Path, max_bytes: u64) -> Result<String, FileError> {
        let bytes = self.read_bytes(path, max_bytes)?;
        let (text, is_malformed) = decode_checked(&bytes);
        if is_malformed {
            let index = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER));
            return Err(FileError::NotUtf8 { path: path.into(), line: index.unwrap_or(0) + 1 });
        }
        Ok(text.into_owned())
    }

    /// Reads a file that is ASCII apart from its comments, so that malformed bytes do no harm.
    pub fn read_ascii(&self, path: &Path, max_bytes: u64) -> Result<String, FileError> {
        let text = decode(&self.read_bytes(path, max_bytes)?).into_owned();
        if text.contains('\0') {
            return Err(FileError::NotText { path: path.into() });
        }
        Ok(text)
    }
}
