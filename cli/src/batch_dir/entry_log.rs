//! The puzzles whose files have been staged, one a line, so that a later run goes on after them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use miette::{IntoDiagnostic, Report, Result};
use rayon::prelude::*;
use waysmith_files::FileError;
use waysmith_puzzlegen::BatchEntry;

pub struct EntryLog {
    path: PathBuf,
    file: Mutex<File>,
}

impl EntryLog {
    /// If the log in the folder has another heading, the folder is emptied first.
    pub fn open(staging: &Path, heading: &str) -> io::Result<(Self, BTreeMap<usize, BatchEntry>)> {
        let path = staging.join("entries.jsonl");
        let old = fs::read(&path).unwrap_or_default();
        let lines = old.strip_prefix(format!("{heading}\n").as_bytes());
        if lines.is_none() && staging.exists() {
            fs::remove_dir_all(staging)?;
        }
        fs::create_dir_all(staging)?;
        let mut file = File::options().create(true).append(true).open(&path)?;
        // A kill may have left the last line unfinished.
        writeln!(file, "{}", if lines.is_none() { heading } else { "" })?;
        let lines = lines.unwrap_or_default().par_split(|byte| *byte == b'\n');
        let entries = lines.filter_map(|line| serde_json::from_slice::<BatchEntry>(line).ok());
        let entries = entries.filter(|entry| entry.number > 0).map(|entry| (entry.number, entry)).collect();
        Ok((Self { path, file: Mutex::new(file) }, entries))
    }

    pub fn add(&self, entry: &BatchEntry) -> Result<()> {
        let line = serde_json::to_string(entry).into_diagnostic()? + "\n";
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.write_all(line.as_bytes()).map_err(|error| Report::new(FileError::unwritable(&self.path, error)))
    }
}
