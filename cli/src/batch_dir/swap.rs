//! Moving staged files into a batch's folder.
//!
//! It only renames and removes, so it needs no room on the disk. Its steps are saved first and each can be repeated, so
//! the next run finishes a swap that was killed. The index goes first and comes last, so that no index ever lists files
//! of two batches.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use miette::{IntoDiagnostic, Report, Result};
use serde::{Deserialize, Serialize};
use waysmith_files::{FileError, remove_if_there, write_atomically};

use super::INDEX;
use super::work_dir::{self, WorkDir};

const JOURNAL: &str = "swap.json";

/// What happens at one path in the folder.
#[derive(Serialize, Deserialize)]
pub struct Step {
    pub name: PathBuf,
    /// A staged file goes there.
    pub has_new: bool,
    /// What is there now is kept, in another folder.
    pub sets_aside: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Swap {
    /// The name of the run's own folder in the work directory.
    run: PathBuf,
    /// That of the folder for what is set aside.
    aside: PathBuf,
    steps: Vec<Step>,
}

impl Swap {
    pub fn new(work: &WorkDir, mut steps: Vec<Step>) -> Self {
        let mut names = (1u32..).map(|number| PathBuf::from(format!("replaced-{number}")));
        let aside = names.find(|name| work.folder.join(name).symlink_metadata().is_err()).unwrap_or_default();
        steps.sort_by_key(|step| step.name == Path::new(INDEX));
        Self { run: work.run_name.clone().into(), aside, steps }
    }

    pub fn aside(&self) -> Option<&Path> {
        self.steps.iter().any(|step| step.sets_aside).then_some(&self.aside)
    }

    /// `root` is the work directory.
    pub fn is_pending(root: &Path) -> bool {
        root.join(JOURNAL).exists()
    }

    pub fn carry_out(&self, root: &Path) -> Result<()> {
        let (journal, text) = (root.join(JOURNAL), serde_json::to_vec(self).into_diagnostic()?);
        write_atomically(&journal, &text)
            .map_err(|error| Report::new(FileError::unwritable(&journal, error)))?;
        self.finish(root)
    }

    pub fn finish_pending(root: &Path) -> Result<()> {
        let journal = fs::read(root.join(JOURNAL)).unwrap_or_default();
        match serde_json::from_slice::<Self>(&journal) {
            Ok(swap) if swap.stays_in_folder() => swap.finish(root),
            _ => Ok(()),
        }
    }

    fn stays_in_folder(&self) -> bool {
        let names = self.steps.iter().map(|step| &step.name).chain([&self.run, &self.aside]);
        names.flat_map(|name| name.components()).all(|part| matches!(part, Component::Normal(_)))
    }

    fn finish(&self, root: &Path) -> Result<()> {
        let (folder, run) = (root.parent().unwrap_or(root), root.join(&self.run));
        let files = work_dir::files_in(&run);
        let is_due = |step: &&Step| !step.has_new || files.join(&step.name).exists();
        let failed = |step: &Step, error| Report::new(FileError::unwritable(&folder.join(&step.name), error));
        if let Some(index) = self.steps.last().filter(is_due) {
            self.clear(folder, index).map_err(|error| failed(index, error))?;
        }
        for step in self.steps.iter().filter(is_due) {
            self.take(folder, &files, step).map_err(|error| failed(step, error))?;
        }
        work_dir::empty(&run)
            .and_then(|()| fs::remove_file(root.join(JOURNAL)))
            .map_err(|error| Report::new(FileError::unwritable(root, error)))
    }

    fn take(&self, folder: &Path, files: &Path, step: &Step) -> io::Result<()> {
        if step.sets_aside || !step.has_new {
            self.clear(folder, step)?;
        }
        if step.has_new { rename(&files.join(&step.name), &folder.join(&step.name)) } else { Ok(()) }
    }

    fn clear(&self, folder: &Path, step: &Step) -> io::Result<()> {
        let (path, aside) = (folder.join(&step.name), folder.join(&self.aside).join(&step.name));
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
