//! The names of the files in a batch directory and in its work directory.

use std::path::{Path, PathBuf};

use crate::batch::Shard;

pub const INDEX: &str = "index.json";
pub const CSV: &str = "index.csv";
/// The domain of all puzzles that need none of their own.
pub const SHARED_DOMAIN: &str = "domain.pddl";
/// What may follow a puzzle's stem. The empty one is that of a folder with a lump.
const PUZZLE_SUFFIXES: [&str; 9] =
    [".pddl", ".domain.pddl", ".plan.txt", ".vmf", ".bsp", ".toml", ".spec.toml", ".hulls", ""];

pub const WORK_DIR: &str = "puzzle-gen.work";
/// In the work directory, and in each run's folder there.
pub const LOCK: &str = "lock";
/// In a run's folder.
pub const STAGING: &str = "staged";

pub fn shard_index(shard: Shard) -> String {
    format!("shard-{}-of-{}.json", shard.number, shard.of)
}

/// Whether a file is the index of the batch or of a shard.
pub fn is_index(name: &str) -> bool {
    name == INDEX || (name.starts_with("shard-") && name.ends_with(".json"))
}

pub fn plan_file(stem: &str) -> String {
    format!("{stem}.plan.txt")
}

/// The number of the puzzle that a file belongs to, if it belongs to one.
pub fn puzzle_number(name: &str) -> Option<usize> {
    let rest = name.strip_prefix("puzzle-")?;
    PUZZLE_SUFFIXES
        .iter()
        .find_map(|suffix| rest.strip_suffix(suffix).filter(|digits| digits.len() >= 4)?.parse().ok())
}

/// The folder with the files that a run has staged.
pub fn staged_files(run: &Path) -> PathBuf {
    run.join(STAGING).join("files")
}
