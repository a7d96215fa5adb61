//! The one rule for writing. Without `--force`, a file is replaced only if Waysmith can tell that it wrote the file and
//! that nobody has changed it since. An input is never replaced, and no file is left half written.

mod inputs;
mod stamp;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
pub use inputs::protect;
use miette::{Report, Result, miette};
pub use stamp::{Stamp, hash_of_lines};

use crate::console;

/// No file that Waysmith writes is larger.
const MOST_BYTES: u64 = 4 << 30;
pub const SOMEONES_WORK: &str = "exists, and someone has written or edited it";

/// Who wrote the file that is at a path.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// And nobody has changed it since.
    Waysmith,
    /// Version 0.1, which stamped too little of it to rule out an edit. A backup is kept.
    EarlierRelease,
    /// With what to say of it.
    Other(&'static str),
}

impl Origin {
    pub const UNKNOWN: Self = Self::Other(SOMEONES_WORK);

    pub fn ours_if(is_ours: bool) -> Self {
        if is_ours { Self::Waysmith } else { Self::UNKNOWN }
    }
}

/// What writing to a path takes away.
#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    /// There is no file, or one that can be made again.
    Nothing,
    /// The file has the very bytes that are to be written.
    NoChange,
    /// Perhaps an edit.
    EarlierRelease,
    /// Someone's work, and `--force` was given.
    Forced,
}

/// Tells from a file's bytes who wrote it.
type Recogniser<'a> = &'a dyn Fn(&[u8]) -> Origin;

/// A path to write to.
#[derive(Clone, Copy)]
pub struct Output<'a> {
    path: &'a Path,
    is_forced: bool,
    stamp: Option<Stamp>,
    origin: Option<Recogniser<'a>>,
    may_be_input: bool,
    always_backs_up: bool,
}

impl<'a> Output<'a> {
    /// As it is, it recognises only a file with the same bytes.
    pub fn new(path: &'a Path, is_forced: bool) -> Self {
        Self { path, is_forced, stamp: None, origin: None, may_be_input: false, always_backs_up: false }
    }

    /// What is written gets this stamp, and a file on which it is intact is ours.
    pub fn stamped(self, stamp: Stamp) -> Self {
        Self { stamp: Some(stamp), ..self }
    }

    /// For a kind of file that takes more than a stamp to recognise.
    pub fn recognised_by(self, origin: Recogniser<'a>) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// For a file that is read in order to be brought up to date, such as `MAP.toml` in an edit.
    pub fn updated_in_place(self) -> Self {
        Self { may_be_input: true, ..self }
    }

    pub fn with_backup(self, always_backs_up: bool) -> Self {
        Self { always_backs_up, ..self }
    }

    fn origin(&self, old: &[u8]) -> Origin {
        match self.origin {
            Some(origin) => origin(old),
            None => Origin::ours_if(self.stamp.is_some_and(|stamp| stamp.is_intact(old))),
        }
    }

    /// Fails if the rule forbids it. `new` is what is to be written, if that is known yet.
    pub fn check(&self, new: Option<&[u8]>) -> Result<Loss> {
        let real = present_or_resolved(self.path);
        let old = read_existing(&real, self.path)?;
        if old.is_some() && old.as_deref() == new {
            return Ok(Loss::NoChange);
        }
        if !self.may_be_input && inputs::contains(&real) {
            let help = "choose another path; not even --force replaces an input";
            return Err(miette!(help = help, "{}: this is an input of the command", self.path.display()));
        }
        match old.map_or(Origin::Waysmith, |old| self.origin(&old)) {
            Origin::Waysmith => Ok(Loss::Nothing),
            _ if self.is_forced => Ok(Loss::Forced),
            Origin::EarlierRelease => Ok(Loss::EarlierRelease),
            Origin::Other(what_it_is) => Err(refusal(self.path, what_it_is)),
        }
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let stamped = self.stamp.map(|stamp| stamp.apply(bytes));
        let new = stamped.as_deref().unwrap_or(bytes);
        // A file that lacks only the stamp has nothing to lose.
        let loss = match self.check(Some(new)) {
            Err(_) if self.stamp.is_some() && matches!(self.check(Some(bytes)), Ok(Loss::NoChange)) => {
                Loss::Nothing
            }
            loss => loss?,
        };
        if loss == Loss::NoChange {
            return Ok(());
        }
        self.back_up(loss)?;
        replace(self.path, new)
    }

    /// `-` stands for standard output.
    pub fn write_or_print(&self, bytes: &[u8]) -> Result<()> {
        if self.path != Path::new("-") {
            return self.write(bytes);
        }
        console::print(self.stamp.map_or_else(|| bytes.to_vec(), |stamp| stamp.apply(bytes)))
    }

    /// It need not be there.
    pub fn remove(&self) -> Result<()> {
        self.back_up(self.check(None)?)?;
        let path = self.path.display();
        remove_if_there(self.path)
            .map_err(|error| miette!(help = "check its permissions", "{path}: cannot be removed: {error}"))
    }

    /// No earlier backup is lost either.
    fn back_up(&self, loss: Loss) -> Result<()> {
        if loss != Loss::EarlierRelease && !self.always_backs_up {
            return Ok(());
        }
        let Some(old) = existing(self.path)? else { return Ok(()) };
        let endings = std::iter::once("bak".into()).chain((2u32..).map(|number| format!("bak{number}")));
        let mut names = endings.map(|ending| self.path.with_added_extension(ending));
        let backup = names.find(|name| resolved(name).symlink_metadata().is_err()).unwrap_or_default();
        replace(&backup, &old)?;
        let why =
            if loss == Loss::EarlierRelease { ", since version 0.1 left no way to tell an edit" } else { "" };
        console::say(&format!("note: kept the old {} as {}{why}", self.path.display(), backup.display()));
        Ok(())
    }
}

/// Where a file of this path would be, with its links followed and through folders that are yet to be made.
pub fn resolved(path: &Path) -> PathBuf {
    soft_canonicalize::soft_canonicalize(path).unwrap_or_else(|_| path.into())
}

/// What is at the path already, unless that is nothing worth keeping.
pub fn existing(path: &Path) -> Result<Option<Vec<u8>>> {
    read_existing(&present_or_resolved(path), path)
}

fn present_or_resolved(path: &Path) -> PathBuf {
    if path.exists() { path.into() } else { resolved(path) }
}

/// `path` is `real` as the user spelt it.
fn read_existing(real: &Path, path: &Path) -> Result<Option<Vec<u8>>> {
    if !real.is_file() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    let read = File::open(real).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
    read.map_err(|error| {
        miette!(help = "check its permissions", "{}: exists, but cannot be read: {error}", path.display())
    })?;
    Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
}

pub fn refusal(path: &Path, what_it_is: &str) -> Report {
    miette!(help = "choose another path, or replace it with --force", "{}: {what_it_is}", path.display())
}

pub fn unwritable(path: &Path, error: io::Error) -> Report {
    let help = "check that the folder can be written to and that the disk has room";
    miette!(help = help, "{}: cannot be written: {error}", path.display())
}

/// Refuses a name that says that the file is of another kind. `own` is the usual ending.
pub fn check_ending(path: &Path, own: &str, is_forced: bool) -> Result<()> {
    const ENDINGS: [&str; 12] =
        ["bsp", "vmf", "toml", "json", "hulls", "way", "rcw", "nav", "pddl", "png", "svg", "html"];
    let ending = path.extension().unwrap_or_default();
    let other = ENDINGS.into_iter().find(|it| *it != own && ending.eq_ignore_ascii_case(it));
    let Some(other) = other.filter(|_| !is_forced) else { return Ok(()) };
    let maker = match other {
        "way" | "rcw" | "nav" => "; pack-export's --to says which pack is written",
        "png" | "svg" | "html" => "; level-view draws a level",
        _ => "",
    };
    let help = format!("end the name in .{own}, or insist with --force{maker}");
    Err(miette!(help = help, "{}: what would be written is no .{other} file", path.display()))
}

pub fn check_is_not_standard_output(path: &Path) -> Result<()> {
    if path.starts_with("-") {
        return Err(miette!(help = "name a file or a folder", "-: this cannot go to standard output"));
    }
    Ok(())
}

fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    check_is_not_standard_output(path)?;
    // A device or a pipe must be written to, not replaced.
    let is_special = path.exists() && !path.is_file();
    let written = if is_special { fs::write(path, bytes) } else { write_atomically(&resolved(path), bytes) };
    written.map_err(|error| unwritable(path, error))
}

/// Asks nothing, so it is only for files that have passed the rule, or that lie in a folder of our own.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// Likewise.
pub fn remove_if_there(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
