//! The folder of a batch.
//!
//! A run changes nothing in it until all of its puzzles are ready. It keeps them, and the progress of its search, in a
//! [`work_dir`], which also keeps other runs out. It then holds them against the folder's [`contents`], and a [`swap`]
//! moves them in.

mod contents;
mod entry_log;
mod swap;
mod work_dir;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use contents::Contents;
pub use contents::listing_of_map;
use entry_log::EntryLog;
use miette::{IntoDiagnostic, Report, Result, miette};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use swap::{Step, Swap};
use walkdir::WalkDir;
use waysmith_files::{FileError, Loss, Stamp};
use waysmith_puzzlegen::{BatchEntry, BatchIndex, BatchProgress, Shard};
use work_dir::WorkDir;

use crate::output;

pub const SHARED_DOMAIN: &str = "domain.pddl";
const INDEX: &str = "index.json";
const TABLE: &str = "index.csv";
const RELEASE: &str = env!("CARGO_PKG_VERSION");

pub struct BatchDir<'a> {
    folder: &'a Path,
    /// With no puzzles.
    pub head: BatchIndex,
    shard: Shard,
    is_forced: bool,
    work: WorkDir,
    /// As they were when the run began.
    pub contents: Contents,
}

/// How far the search for wirings has come.
#[derive(Serialize, Deserialize)]
pub struct Search {
    /// Another may draw otherwise.
    release: String,
    pub progress: BatchProgress,
    pub is_finished: bool,
}

impl Search {
    pub fn new(progress: BatchProgress, is_finished: bool) -> Self {
        Self { release: RELEASE.into(), progress, is_finished }
    }
}

pub struct Published {
    /// How many the index now has.
    pub puzzles: usize,
    /// Where other people's files went.
    pub aside: Option<PathBuf>,
}

impl<'a> BatchDir<'a> {
    /// Fails at once if another run is writing here, or if the index may not be replaced.
    pub fn open(folder: &'a Path, head: BatchIndex, shard: Shard, is_forced: bool) -> Result<Self> {
        FileError::unless_real_path(folder)?;
        let work = WorkDir::enter(folder, &head.fingerprint, shard)?;
        let contents = work.with_folder_locked(|| Contents::read(&work.folder, folder, &head, is_forced))?;
        let this = Self { folder, head, shard, is_forced, work, contents };
        this.check(&this.contents, Path::new(SHARED_DOMAIN), None)?;
        Ok(this)
    }

    fn check(&self, contents: &Contents, name: &Path, new: Option<&[u8]>) -> Result<Loss> {
        let origin = |old: &[u8]| contents.origin_of(name, old);
        Ok(output::to(&self.folder.join(name), self.is_forced).recognised_by(&origin).check(new)?)
    }

    /// What cannot be read is done again.
    pub fn search(&self) -> Option<Search> {
        let search: Search = serde_json::from_slice(&fs::read(self.work.search_file()).ok()?).ok()?;
        (search.release == RELEASE).then_some(search)
    }

    pub fn save(&self, search: &Search) -> Result<()> {
        let (path, bytes) = (self.work.search_file(), serde_json::to_vec(search).into_diagnostic()?);
        waysmith_files::write_atomically(&path, &bytes)
            .map_err(|error| Report::new(FileError::unwritable(&path, error)))
    }

    /// The puzzles whose files earlier runs have staged, by their numbers. With other `options`, staging begins anew.
    pub fn staged_entries(&self, options: &str) -> Result<(EntryLog, BTreeMap<usize, BatchEntry>)> {
        let heading = format!("{RELEASE} {options} {}", self.contents.is_replaced);
        let (staging, files) = (self.work.staging(), self.work.files());
        let opened = EntryLog::open(&staging, &heading).and_then(|it| fs::create_dir_all(files).map(|()| it));
        opened.map_err(|error| Report::new(FileError::unwritable(&staging, error)))
    }

    /// Returns false if the folder has that very file already.
    pub fn stage(&self, name: &Path, bytes: &[u8]) -> Result<bool> {
        let is_there = self.check(&self.contents, name, Some(bytes))? == Loss::NoChange;
        if is_there && !self.contents.is_replaced {
            return Ok(false);
        }
        self.put(name, bytes).map(|()| true)
    }

    fn put(&self, name: &Path, bytes: &[u8]) -> Result<()> {
        let path = self.work.files().join(name);
        let written =
            fs::create_dir_all(path.parent().unwrap_or(&path)).and_then(|()| fs::write(&path, bytes));
        written.map_err(|error| Report::new(FileError::unwritable(&self.folder.join(name), error)))
    }

    /// After a failure, which may be that they have filled the disk. The search's progress stays.
    pub fn discard_staged(&self) {
        if !Swap::is_pending(&self.work.root) {
            _ = fs::remove_dir_all(self.work.staging());
        }
    }

    /// Moves the staged files into the folder, with an index that has these puzzles and those of other shards.
    pub fn publish(&self, entries: Vec<BatchEntry>) -> Result<Published> {
        self.work.with_folder_locked(|| {
            let contents = Contents::read(&self.work.folder, self.folder, &self.head, self.is_forced)?;
            let puzzles = self.stage_indices(entries, &contents)?;
            let swap = Swap::new(&self.work, self.steps(&contents)?);
            swap.carry_out(&self.work.root)?;
            self.work.clear_abandoned(&self.head.fingerprint, puzzles == self.head.request.count);
            Ok(Published { puzzles, aside: swap.aside().map(|name| self.folder.join(name)) })
        })
    }

    fn stage_indices(&self, mut entries: Vec<BatchEntry>, contents: &Contents) -> Result<usize> {
        let put_json = |name: &str, index: &BatchIndex| {
            self.put(Path::new(name), &Stamp::Json.apply(index.to_json().into_diagnostic()?.as_bytes()))
        };
        if self.shard != Shard::WHOLE {
            let own = self.head.with_puzzles(entries);
            put_json(&format!("shard-{}-of-{}.json", self.shard.number, self.shard.of), &own)?;
            let all = contents.entries().cloned().chain(own.puzzles).map(|entry| (entry.number, entry));
            entries = BTreeMap::from_iter(all).into_values().collect();
        }
        let index = self.head.with_puzzles(entries).ranked();
        self.put(Path::new(TABLE), &index.to_csv().map_err(|error| miette!("{error}"))?)?;
        put_json(INDEX, &index).map(|()| index.puzzles.len())
    }

    /// For each staged file, and each file of the batch that goes.
    fn steps(&self, contents: &Contents) -> Result<Vec<Step>> {
        let files = self.work.files();
        let mut names =
            BTreeMap::from_iter(contents.of_other_batches().map(|name| (PathBuf::from(name), false)));
        for staged in WalkDir::new(&files) {
            let staged = staged.into_diagnostic()?;
            if staged.file_type().is_file() {
                names.insert(staged.path().strip_prefix(&files).into_diagnostic()?.into(), true);
            }
        }
        let step = |(name, has_new): (PathBuf, bool)| {
            let target = self.work.folder.join(&name);
            let sets_aside = if target.is_dir() {
                if !self.is_forced {
                    return Err(
                        FileError::refused(&self.folder.join(&name), "exists, and is a folder").into()
                    );
                }
                true
            } else if target.exists() {
                let new = has_new.then(|| fs::read(files.join(&name))).transpose().into_diagnostic()?;
                self.check(contents, &name, new.as_deref())? == Loss::Forced
            } else {
                false
            };
            Ok(Step { name, has_new, sets_aside })
        };
        Vec::from_iter(names).into_par_iter().map(step).collect()
    }
}
