//! `puzzle-gen.work` in a batch's folder, which is there only while a batch is unfinished.
//!
//! Each run has a folder in it, named after its batch and its shard, and holds a lock on a file there for as long as it
//! lives. The system drops that when the run is killed. One more lock is held while a run looks at the others, or at
//! the batch's folder.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use miette::{Report, Result, miette};
use same_file::Handle;
use waysmith_files::FileError;
use waysmith_puzzlegen::Shard;

use super::swap::Swap;

const NAME: &str = "puzzle-gen.work";
const LOCK: &str = "lock";
const STAGING: &str = "staged";

pub struct WorkDir {
    /// That of the batch.
    pub folder: PathBuf,
    pub root: PathBuf,
    pub run_name: String,
    /// This run made the batch's folder, and takes it away again if it stays empty.
    has_made_folder: bool,
    lock: Option<File>,
}

pub fn files_in(run: &Path) -> PathBuf {
    run.join(STAGING).join("files")
}

/// Leaves only a run's lock.
pub fn empty(run: &Path) -> io::Result<()> {
    for entry in run.read_dir().into_iter().flatten() {
        let path = entry?.path();
        if path.is_dir() {
            fs::remove_dir_all(path)?;
        } else if !path.ends_with(LOCK) {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

fn open_lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    File::options().create(true).truncate(false).read(true).write(true).open(folder.join(LOCK))
}

fn is_running(run: &Path) -> bool {
    open_lock(run).is_ok_and(|lock| matches!(lock.try_lock(), Err(TryLockError::WouldBlock)))
}

/// Removes a folder that holds nothing but its lock.
fn remove_if_idle(folder: &Path) {
    if folder.read_dir().is_ok_and(|entries| entries.count() == 1) {
        _ = fs::remove_file(folder.join(LOCK));
        _ = fs::remove_dir(folder);
    }
}

impl WorkDir {
    /// Fails if another run is writing here, unless that is another shard of the same batch.
    pub fn enter(shown: &Path, fingerprint: &str, shard: Shard) -> Result<Self> {
        let (folder, batch) = (waysmith_files::resolved(shown), format!("{fingerprint}-of-{}-", shard.of));
        let (root, run_name) = (folder.join(NAME), format!("{batch}{}", shard.number));
        let mut this = Self { has_made_folder: !folder.exists(), folder, root, run_name, lock: None };
        let lock = this.with_folder_locked(|| {
            let is_rival = |name: &String| *name == this.run_name || !name.starts_with(&batch);
            if this.runs().filter(is_rival).any(|name| is_running(&this.root.join(name))) {
                let help =
                    "wait for that to end, or choose another folder; only shards of one batch can share one";
                return Err(miette!(help = help, "{}: another puzzle-gen is writing to it", shown.display()));
            }
            let lock = open_lock(&this.run()).and_then(|lock| lock.lock().map(|()| lock));
            lock.map_err(|error| Report::new(FileError::unwritable(shown, error)))
        })?;
        this.lock = Some(lock);
        Ok(this)
    }

    fn run(&self) -> PathBuf {
        self.root.join(&self.run_name)
    }

    fn runs(&self) -> impl Iterator<Item = String> {
        let entries = self.root.read_dir().into_iter().flatten().flatten();
        let names =
            entries.filter(|it| it.path().is_dir()).filter_map(|it| it.file_name().into_string().ok());
        names.filter(|name| name.contains("-of-"))
    }

    pub fn search_file(&self) -> PathBuf {
        self.run().join("search.json")
    }

    pub fn staging(&self) -> PathBuf {
        self.run().join(STAGING)
    }

    pub fn files(&self) -> PathBuf {
        files_in(&self.run())
    }

    /// Does a job while the batch's folder is whole, and no other run changes it.
    pub fn with_folder_locked<T>(&self, job: impl FnOnce() -> Result<T>) -> Result<T> {
        let _lock =
            self.lock_root().map_err(|error| Report::new(FileError::unwritable(&self.folder, error)))?;
        Swap::finish_pending(&self.root)?;
        job()
    }

    /// The last run to leave removes the file, perhaps while this one is waiting for it.
    fn lock_root(&self) -> io::Result<Handle> {
        const MOST_TRIES: usize = 100;
        let mut failure = io::Error::from(ErrorKind::NotFound);
        for _ in 0..MOST_TRIES {
            let locked =
                open_lock(&self.root).and_then(|lock| lock.lock().and_then(|()| Handle::from_file(lock)));
            match (locked, Handle::from_path(self.root.join(LOCK))) {
                (Ok(locked), Ok(present)) if locked == present => return Ok(locked),
                (Err(error), _) => failure = error,
                _ => {}
            }
        }
        Err(failure)
    }

    /// Removes what stopped runs of other batches have left and, once this batch is whole, its own.
    pub fn clear_abandoned(&self, fingerprint: &str, is_whole: bool) {
        for name in self.runs().filter(|name| is_whole || !name.starts_with(fingerprint)) {
            if !is_running(&self.root.join(&name)) {
                _ = fs::remove_dir_all(self.root.join(name));
            }
        }
    }
}

impl Drop for WorkDir {
    fn drop(&mut self) {
        let Ok(_root_lock) = self.lock_root() else { return };
        if self.lock.take().is_some() {
            remove_if_idle(&self.run());
        }
        remove_if_idle(&self.root);
        if self.has_made_folder {
            _ = fs::remove_dir(&self.folder);
        }
    }
}
