//! The files that this run has read, which it must not write over.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// By their lengths, so that a folder of maps is not compared pair by pair.
static INPUTS: Mutex<BTreeMap<u64, BTreeSet<PathBuf>>> = Mutex::new(BTreeMap::new());

pub fn protect(input: &Path) {
    if let Ok(file) = input.metadata() {
        let mut inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
        inputs.entry(file.len()).or_default().insert(input.into());
    }
}

/// It goes by the file itself, so links and other spellings of its path change nothing.
pub fn contains(path: &Path) -> bool {
    let Some(file) = path.metadata().ok().filter(|file| file.is_file()) else { return false };
    let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    let mut as_long = inputs.get(&file.len()).into_iter().flatten().filter(|input| input.is_file());
    as_long.any(|input| same_file::is_same_file(input, path).unwrap_or(false))
}
