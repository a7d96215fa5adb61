//! One run's access to a batch directory: saving its search, staging files, and publishing them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;
use waysmith_files::{FileError, Inputs, Loss, OutputFile, Stamp, write_atomically};
use waysmith_planner::Limit;

use super::contents::DirContents;
use super::entry_log::EntryLog;
use super::error::{Result, unreadable, unwritable};
use super::names::{CSV, INDEX, SHARED_DOMAIN, shard_index};
use super::swap::{Swap, SwapStep};
use super::work_dir::WorkDir;
use crate::batch::{Batch, BatchEntry, BatchError, BatchIndex, BatchProgress, Shard};

const RELEASE: &str = env!("CARGO_PKG_VERSION");
const MIN_TIME_BETWEEN_SAVES: Duration = Duration::from_secs(1);
/// A search runs at least this many times as long as its last save took, since a large batch is slow to save.
const SEARCH_TIME_PER_SAVE_TIME: u32 = 10;

pub struct BatchDir<'a> {
    /// As the user spelt it.
    path: &'a Path,
    /// The batch's index without any puzzles.
    header: BatchIndex,
    shard: Shard,
    is_forced: bool,
    inputs: &'a Inputs,
    work: WorkDir,
    /// As they were when the run began.
    pub(super) contents: DirContents,
}

/// How far the search for a batch's wirings has come.
#[derive(Serialize, Deserialize)]
pub struct SavedSearch {
    /// Another release may draw other wirings from the same seed.
    release: String,
    pub progress: BatchProgress,
    pub is_finished: bool,
}

impl SavedSearch {
    pub fn new(progress: BatchProgress, is_finished: bool) -> Self {
        Self { release: RELEASE.into(), progress, is_finished }
    }
}

pub enum SearchEnd {
    Finished,
    Failed(BatchError),
    /// The search can be resumed.
    Stopped(Limit),
}

pub struct Published {
    /// How many puzzles the index has, with those of other shards.
    pub puzzles: usize,
    /// The folder that other people's files were moved to, if there were any in the way.
    pub aside: Option<PathBuf>,
}

impl<'a> BatchDir<'a> {
    /// Fails at once if another run is writing here, or if the folder holds something that may not be
    /// replaced.
    pub fn open(
        path: &'a Path,
        batch: &Batch,
        shard: Shard,
        is_forced: bool,
        inputs: &'a Inputs,
    ) -> Result<Self> {
        FileError::unless_real_path(path)?;
        let header = batch.index();
        let work = WorkDir::enter(path, &header.fingerprint, shard)?;
        let contents =
            work.with_batch_dir_locked(|| Ok(DirContents::read(&work.batch_dir, path, &header, is_forced)?))?;
        let dir = Self { path, header, shard, is_forced, inputs, work, contents };
        dir.check(&dir.contents, Path::new(SHARED_DOMAIN), None)?;
        Ok(dir)
    }

    /// A puzzle of this batch that the folder already has.
    pub fn entry(&self, number: usize) -> Option<&BatchEntry> {
        self.contents.entry(number)
    }

    /// Whether an earlier run looked for traps, in which case this one should too.
    pub fn has_traps(&self) -> bool {
        self.contents.entries().any(|entry| entry.has_trap.is_some())
    }

    /// The search of an earlier run, unless it cannot be read or is of another release.
    pub fn saved_search(&self) -> Option<SavedSearch> {
        let search: SavedSearch = serde_json::from_slice(&fs::read(self.work.search_file()).ok()?).ok()?;
        (search.release == RELEASE).then_some(search)
    }

    pub fn save_search(&self, search: &SavedSearch) -> Result<()> {
        let path = self.work.search_file();
        write_atomically(&path, &serde_json::to_vec(search)?).map_err(|error| unwritable(&path, error))
    }

    /// Continues the batch's search from `progress`, and saves that from time to time and when it is stopped.
    pub fn search(
        &self,
        batch: &Batch,
        progress: &mut BatchProgress,
        mut on_progress: impl FnMut(&BatchProgress),
    ) -> Result<SearchEnd> {
        let mut next_save = Instant::now() + MIN_TIME_BETWEEN_SAVES;
        let mut saved = Ok(());
        let outcome = batch.run(self.shard, progress, |progress| {
            on_progress(progress);
            let start = Instant::now();
            if start >= next_save && saved.is_ok() && !progress.found.is_empty() {
                saved = self.save_search(&SavedSearch::new(progress.clone(), false));
                next_save =
                    Instant::now() + MIN_TIME_BETWEEN_SAVES.max(start.elapsed() * SEARCH_TIME_PER_SAVE_TIME);
            }
        });
        saved?;
        Ok(match outcome {
            Ok(Ok(())) => SearchEnd::Finished,
            Ok(Err(error)) => SearchEnd::Failed(error),
            Err(limit) => {
                self.save_search(&SavedSearch::new(progress.clone(), false))?;
                SearchEnd::Stopped(limit)
            }
        })
    }

    /// Moves the staged files into the folder, with an index of these puzzles and those of other shards.
    pub fn publish(&self, entries: Vec<BatchEntry>) -> Result<Published> {
        let published = self.work.with_batch_dir_locked(|| {
            // Other shards may have published since this run began.
            let contents = DirContents::read(&self.work.batch_dir, self.path, &self.header, self.is_forced)?;
            let puzzles = self.stage_indexes(entries, &contents)?;
            let swap = Swap::new(&self.work.batch_dir, &self.work.run_name, self.swap_steps(&contents)?);
            swap.run(&self.work.path)?;
            self.work.remove_abandoned_runs(&self.header.fingerprint, puzzles == self.header.request.count);
            Ok(Published { puzzles, aside: swap.aside().map(|name| self.path.join(name)) })
        });
        published.inspect_err(|_| self.discard_staged())
    }

    /// Also returns the puzzles that earlier runs have staged with the same `options`, by their numbers.
    pub(super) fn open_log(&self, options: &str) -> Result<(EntryLog, BTreeMap<usize, BatchEntry>)> {
        let heading = format!("{RELEASE} {options} {}", self.contents.is_replaced);
        let staging = self.work.staging();
        let opened = EntryLog::open(&staging, &heading).map_err(|error| unwritable(&staging, error))?;
        fs::create_dir_all(self.work.staged_files()).map_err(|error| unwritable(&staging, error))?;
        Ok(opened)
    }

    /// Stages a file if it may be published. Returns false if the folder already has the same file.
    pub(super) fn stage(&self, name: &Path, bytes: &[u8]) -> Result<bool> {
        let is_there = self.check(&self.contents, name, Some(bytes))? == Loss::NoChange;
        if is_there && !self.contents.is_replaced {
            return Ok(false);
        }
        self.write_staged(name, bytes)?;
        Ok(true)
    }

    /// For after a failure, whose cause may be that the staged files have filled the disk. The saved search
    /// stays.
    pub(super) fn discard_staged(&self) {
        if !Swap::is_pending(&self.work.path) {
            _ = fs::remove_dir_all(self.work.staging());
        }
    }

    fn check(&self, contents: &DirContents, name: &Path, new: Option<&[u8]>) -> Result<Loss> {
        let origin = |old: &[u8]| contents.origin_of(name, old);
        Ok(OutputFile::new(&self.path.join(name), self.is_forced, self.inputs)
            .recognised_by(&origin)
            .check(new)?)
    }

    fn write_staged(&self, name: &Path, bytes: &[u8]) -> Result<()> {
        let path = self.work.staged_files().join(name);
        fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| fs::write(&path, bytes))
            .map_err(|error| unwritable(&self.path.join(name), error))
    }

    /// Returns how many puzzles the batch's index has.
    fn stage_indexes(&self, mut entries: Vec<BatchEntry>, contents: &DirContents) -> Result<usize> {
        let write_json = |name: &str, index: &BatchIndex| {
            self.write_staged(Path::new(name), &Stamp::Json.apply(index.to_json()?.as_bytes()))
        };
        if self.shard != Shard::WHOLE {
            let own = self.header.with_puzzles(entries);
            write_json(&shard_index(self.shard), &own)?;
            let all = contents.entries().cloned().chain(own.puzzles).map(|entry| (entry.number, entry));
            entries = BTreeMap::from_iter(all).into_values().collect();
        }
        let index = self.header.with_puzzles(entries).ranked();
        self.write_staged(Path::new(CSV), &index.to_csv()?)?;
        write_json(INDEX, &index)?;
        Ok(index.puzzles.len())
    }

    /// A step for each staged file and each obsolete one.
    fn swap_steps(&self, contents: &DirContents) -> Result<Vec<SwapStep>> {
        let staged = self.work.staged_files();
        let mut has_new =
            BTreeMap::from_iter(contents.obsolete_files().map(|name| (PathBuf::from(name), false)));
        for entry in WalkDir::new(&staged) {
            let entry = entry.map_err(|error| unreadable(&staged, error.into()))?;
            if entry.file_type().is_file()
                && let Ok(name) = entry.path().strip_prefix(&staged)
            {
                has_new.insert(name.into(), true);
            }
        }
        let step = |(name, has_new): (PathBuf, bool)| {
            Ok(SwapStep { sets_aside: self.must_set_aside(contents, &name, has_new)?, name, has_new })
        };
        Vec::from_iter(has_new).into_par_iter().map(step).collect()
    }

    /// Whether someone's work is at a path of the folder. That is an error unless the run is forced.
    fn must_set_aside(&self, contents: &DirContents, name: &Path, has_new: bool) -> Result<bool> {
        let target = self.work.batch_dir.join(name);
        if target.is_dir() {
            if !self.is_forced {
                return Err(FileError::refused(&self.path.join(name), "exists, and is a folder").into());
            }
            return Ok(true);
        }
        if !target.exists() {
            return Ok(false);
        }
        let staged = self.work.staged_files().join(name);
        let new =
            if has_new { Some(fs::read(&staged).map_err(|error| unreadable(&staged, error))?) } else { None };
        Ok(self.check(contents, name, new.as_deref())? == Loss::Forced)
    }
}
