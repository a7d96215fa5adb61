//! `puzzle-gen.work` in a batch directory, which exists only while a batch is unfinished, and its locks.
//!
//! Each run has a folder in it, named after its batch and shard, and holds a file lock there for as long as
//! it lives. The system releases that if the run is killed. A second lock, on the work directory itself, is
//! held while a run looks at other runs or at the batch directory.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::error::{BatchDirError, Result, unwritable};
use super::names::{LOCK, STAGING, WORK_DIR, staged_files};
use super::swap::Swap;
use crate::batch::Shard;

const MAX_LOCK_TRIES: usize = 100;

pub struct WorkDir {
    /// The batch directory, with links resolved.
    pub batch_dir: PathBuf,
    pub path: PathBuf,
    pub run_name: String,
    /// This run made the batch directory, and removes it again if it stays empty.
    has_made_batch_dir: bool,
    run_lock: Option<File>,
}

impl WorkDir {
    /// Fails if another run is writing here, unless that is another shard of the same batch.
    pub fn enter(shown: &Path, fingerprint: &str, shard: Shard) -> Result<Self> {
        let batch_dir = waysmith_files::resolved(shown);
        let batch_prefix = format!("{fingerprint}-of-{}-", shard.of);
        let mut work = Self {
            path: batch_dir.join(WORK_DIR),
            run_name: format!("{batch_prefix}{}", shard.number),
            has_made_batch_dir: !batch_dir.exists(),
            batch_dir,
            run_lock: None,
        };
        let run_lock = work.with_batch_dir_locked(|| {
            let conflicts = |name: &String| *name == work.run_name || !name.starts_with(&batch_prefix);
            if work.run_names().filter(conflicts).any(|name| is_running(&work.path.join(name))) {
                return Err(BatchDirError::Busy(shown.into()));
            }
            acquire_lock(&work.run_dir()).map_err(|error| unwritable(shown, error))
        })?;
        work.run_lock = Some(run_lock);
        Ok(work)
    }

    fn run_dir(&self) -> PathBuf {
        self.path.join(&self.run_name)
    }

    fn run_names(&self) -> impl Iterator<Item = String> {
        let entries = self.path.read_dir().into_iter().flatten().flatten();
        entries
            .filter(|entry| entry.path().is_dir())
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| name.contains("-of-"))
    }

    pub fn search_file(&self) -> PathBuf {
        self.run_dir().join("search.json")
    }

    pub fn staging(&self) -> PathBuf {
        self.run_dir().join(STAGING)
    }

    pub fn staged_files(&self) -> PathBuf {
        staged_files(&self.run_dir())
    }

    /// Does a job while the batch directory is consistent, and no other run changes it.
    pub fn with_batch_dir_locked<T>(&self, job: impl FnOnce() -> Result<T>) -> Result<T> {
        let _lock = self.lock().map_err(|error| unwritable(&self.batch_dir, error))?;
        Swap::finish_pending(&self.path)?;
        job()
    }

    /// The last run to leave removes the lock file, perhaps while this one is waiting for it. So a lock
    /// counts only if its file is still the one at the path.
    fn lock(&self) -> io::Result<Handle> {
        let mut failure = io::Error::from(ErrorKind::NotFound);
        for _ in 0..MAX_LOCK_TRIES {
            match (
                acquire_lock(&self.path).and_then(Handle::from_file),
                Handle::from_path(self.path.join(LOCK)),
            ) {
                (Ok(locked), Ok(present)) if locked == present => return Ok(locked),
                (Err(error), _) => failure = error,
                _ => {}
            }
        }
        Err(failure)
    }

    /// Removes the folders of stopped runs of other batches and, once this batch is complete, its own too.
    pub fn remove_abandoned_runs(&self, fingerprint: &str, is_complete: bool) {
        for name in self.run_names().filter(|name| is_complete || !name.starts_with(fingerprint)) {
            if !is_running(&self.path.join(&name)) {
                _ = fs::remove_dir_all(self.path.join(name));
            }
        }
    }
}

impl Drop for WorkDir {
    fn drop(&mut self) {
        let Ok(lock) = self.lock() else { return };
        if let Some(run_lock) = self.run_lock.take() {
            remove_if_only_lock(&self.run_dir(), run_lock);
        }
        remove_if_only_lock(&self.path, lock);
        if self.has_made_batch_dir {
            _ = fs::remove_dir(&self.batch_dir);
        }
    }
}

fn open_lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    File::options().create(true).truncate(false).read(true).write(true).open(folder.join(LOCK))
}

fn acquire_lock(folder: &Path) -> io::Result<File> {
    let file = open_lock(folder)?;
    file.lock()?;
    Ok(file)
}

fn is_running(run_dir: &Path) -> bool {
    open_lock(run_dir).is_ok_and(|lock| matches!(lock.try_lock(), Err(TryLockError::WouldBlock)))
}

fn remove_if_only_lock<Lock>(folder: &Path, lock: Lock) {
    if folder.read_dir().is_ok_and(|entries| entries.count() == 1) {
        _ = fs::remove_file(folder.join(LOCK));
        // Windows keeps a removed file in its folder until it is closed.
        drop(lock);
        _ = fs::remove_dir(folder);
    }
}
