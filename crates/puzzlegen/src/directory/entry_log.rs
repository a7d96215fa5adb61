//! An append-only log of the puzzles whose files have been staged, so that a later run can resume after them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::error::{Result, unwritable};
use crate::batch::BatchEntry;

/// A heading, followed by one entry a line as JSON.
pub struct EntryLog {
    path: PathBuf,
    file: Mutex<File>,
}

impl EntryLog {
    /// Also returns the entries that are logged, by their numbers. If the log has another heading, the
    /// staging folder is emptied first.
    pub fn open(staging: &Path, heading: &str) -> io::Result<(Self, BTreeMap<usize, BatchEntry>)> {
        let path = staging.join("entries.jsonl");
        let old = fs::read(&path).unwrap_or_default();
        let lines = old.strip_prefix(format!("{heading}\n").as_bytes());
        if lines.is_none() && staging.exists() {
            fs::remove_dir_all(staging)?;
        }
        fs::create_dir_all(staging)?;
        let mut file = File::options().create(true).append(true).open(&path)?;
        // An old log gets a line break, since a kill may have left its last line unfinished.
        writeln!(file, "{}", if lines.is_none() { heading } else { "" })?;
        let lines = lines.unwrap_or_default().par_split(|byte| *byte == b'\n');
        let entries = lines.filter_map(|line| serde_json::from_slice::<BatchEntry>(line).ok());
        let entries = entries.filter(|entry| entry.number > 0).map(|entry| (entry.number, entry)).collect();
        Ok((Self { path, file: Mutex::new(file) }, entries))
    }

    pub fn add(&self, entry: &BatchEntry) -> Result<()> {
        let line = serde_json::to_string(entry)? + "\n";
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.write_all(line.as_bytes()).map_err(|error| unwritable(&self.path, error))
    }
}
