//! Moving staged files into the batch directory, under a write-ahead journal.
//!
//! A swap only renames and removes, so it needs no room on the disk. Its steps are saved first and each is
//! idempotent, so the next run finishes a swap that was killed. The old index is removed first and the new
//! one arrives last, so no index ever lists files of two batches.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use waysmith_files::{remove_if_there, write_atomically};

use super::error::{Result, unwritable};
use super::names::{INDEX, LOCK, staged_files};

/// In the work directory.
const JOURNAL: &str = "swap.json";

/// What happens at one path in the batch directory.
#[derive(Serialize, Deserialize)]
pub struct SwapStep {
    pub name: PathBuf,
    /// A staged file is moved there. Otherwise the path is only cleared.
    pub has_new: bool,
    /// What is there is someone's work, and is moved to another folder instead of being removed.
    pub sets_aside: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Swap {
    /// The name of the run's folder in the work directory.
    run: PathBuf,
    /// The name of the folder, in the batch directory, for what is set aside.
    aside: PathBuf,
    steps: Vec<SwapStep>,
}

impl Swap {
    pub fn new(batch_dir: &Path, run_name: &str, mut steps: Vec<SwapStep>) -> Self {
        let mut names = (1u32..).map(|number| PathBuf::from(format!("replaced-{number}")));
        let aside = names.find(|name| batch_dir.join(name).symlink_metadata().is_err()).unwrap_or_default();
        steps.sort_by_key(|step| step.name == Path::new(INDEX));
        Self { run: run_name.into(), aside, steps }
    }

    /// The name of the folder for what is set aside, if anything is.
    pub fn aside(&self) -> Option<&Path> {
        self.steps.iter().any(|step| step.sets_aside).then_some(&self.aside)
    }

    pub fn is_pending(work_dir: &Path) -> bool {
        work_dir.join(JOURNAL).exists()
    }

    pub fn run(&self, work_dir: &Path) -> Result<()> {
        let journal = work_dir.join(JOURNAL);
        write_atomically(&journal, &serde_json::to_vec(self)?)
            .map_err(|error| unwritable(&journal, error))?;
        self.finish(work_dir)
    }

    /// A journal that cannot be read, or that names a path outside the batch directory, is ignored.
    pub fn finish_pending(work_dir: &Path) -> Result<()> {
        let journal = fs::read(work_dir.join(JOURNAL)).unwrap_or_default();
        match serde_json::from_slice::<Self>(&journal) {
            Ok(swap) if swap.stays_in_folder() => swap.finish(work_dir),
            _ => Ok(()),
        }
    }

    fn stays_in_folder(&self) -> bool {
        let names = self.steps.iter().map(|step| &step.name).chain([&self.run, &self.aside]);
        names.flat_map(|name| name.components()).all(|part| matches!(part, Component::Normal(_)))
    }

    fn finish(&self, work_dir: &Path) -> Result<()> {
        let batch_dir = work_dir.parent().unwrap_or(work_dir);
        let run = work_dir.join(&self.run);
        let staged = staged_files(&run);
        let is_due = |step: &&SwapStep| !step.has_new || staged.join(&step.name).exists();
        let failed = |step: &SwapStep, error| unwritable(&batch_dir.join(&step.name), error);
        if let Some(index) = self.steps.last().filter(is_due) {
            self.clear(batch_dir, index).map_err(|error| failed(index, error))?;
        }
        for step in self.steps.iter().filter(is_due) {
            self.apply(batch_dir, &staged, step).map_err(|error| failed(step, error))?;
        }
        remove_all_but_lock(&run)
            .and_then(|()| fs::remove_file(work_dir.join(JOURNAL)))
            .map_err(|error| unwritable(work_dir, error))
    }

    fn apply(&self, batch_dir: &Path, staged: &Path, step: &SwapStep) -> io::Result<()> {
        if step.sets_aside || !step.has_new {
            self.clear(batch_dir, step)?;
        }
        if step.has_new {
            rename(&staged.join(&step.name), &batch_dir.join(&step.name))?;
        }
        Ok(())
    }

    fn clear(&self, batch_dir: &Path, step: &SwapStep) -> io::Result<()> {
        let (path, aside) = (batch_dir.join(&step.name), batch_dir.join(&self.aside).join(&step.name));
        if !step.sets_aside {
            remove_if_there(&path)
        } else if path.exists() && !aside.exists() {
            rename(&path, &aside)
        } else {
            Ok(())
        }
    }
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    if let Some(parent) = to.parent().filter(|parent| !parent.is_dir()) {
        fs::create_dir_all(parent)?;
    }
    fs::rename(from, to)
}

fn remove_all_but_lock(run: &Path) -> io::Result<()> {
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
