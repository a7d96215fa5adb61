//! The one rule for writing. Unless forced, a file is replaced only if Waysmith can tell that it wrote the file and
//! that nobody has changed it since. An input is never replaced, and no file is left half written.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::error::FileError;
use crate::inputs::Inputs;
use crate::stamp::Stamp;

/// No file that Waysmith writes is larger.
const MAX_BYTES: u64 = 4 << 30;
/// The reason for refusing to replace a file when nothing more specific is known about it.
pub const SOMEONES_WORK: &str = "exists, and someone has written or edited it";

/// Who wrote the file that an output would replace.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// Waysmith did, and nobody has changed it since.
    Waysmith,
    /// Version 0.1 did, which stamped too little of the file to rule out an edit. It is replaced, with a backup.
    EarlierRelease,
    /// Anyone else did. The text is the reason for refusing to replace it.
    Other(&'static str),
}

impl Origin {
    pub const UNKNOWN: Self = Self::Other(SOMEONES_WORK);

    pub fn ours_if(is_ours: bool) -> Self {
        if is_ours { Self::Waysmith } else { Self::UNKNOWN }
    }
}

/// What a permitted write would destroy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    /// There is no file, or one that can be generated again.
    Nothing,
    /// The file already has the bytes that are to be written.
    NoChange,
    /// A file of version 0.1, which may have been edited.
    EarlierRelease,
    /// Someone's work, which the write is forced to replace.
    Forced,
}

/// A copy of a replaced file, which the user should be told about.
#[derive(Debug)]
pub struct Backup {
    pub path: PathBuf,
    pub loss: Loss,
}

/// Tells from a file's bytes who wrote it.
type Recogniser<'a> = &'a dyn Fn(&[u8]) -> Origin;

/// A path to write to, with the means to recognise what is there.
#[derive(Clone, Copy)]
pub struct OutputFile<'a> {
    path: &'a Path,
    is_forced: bool,
    /// `None` if this output may replace an input.
    inputs: Option<&'a Inputs>,
    stamp: Option<Stamp>,
    recogniser: Option<Recogniser<'a>>,
    always_backs_up: bool,
}

impl<'a> OutputFile<'a> {
    /// Without a stamp or a recogniser, any existing file with other bytes counts as someone's work.
    pub fn new(path: &'a Path, is_forced: bool, inputs: &'a Inputs) -> Self {
        Self { path, is_forced, inputs: Some(inputs), stamp: None, recogniser: None, always_backs_up: false }
    }

    /// Stamps what is written, and recognises a file whose stamp is intact.
    pub fn stamped(self, stamp: Stamp) -> Self {
        Self { stamp: Some(stamp), ..self }
    }

    /// Recognises files with this function instead of by their stamp.
    pub fn recognised_by(self, recogniser: Recogniser<'a>) -> Self {
        Self { recogniser: Some(recogniser), ..self }
    }

    /// Allows replacing an input that was read in order to update it, such as `MAP.toml` in an edit.
    pub fn updated_in_place(self) -> Self {
        Self { inputs: None, ..self }
    }

    pub fn with_backup(self, always_backs_up: bool) -> Self {
        Self { always_backs_up, ..self }
    }

    pub fn path(&self) -> &'a Path {
        self.path
    }

    /// The bytes as they would be written.
    fn with_stamp<'b>(&self, bytes: &'b [u8]) -> Cow<'b, [u8]> {
        self.stamp.map_or(bytes.into(), |stamp| stamp.apply(bytes).into())
    }

    fn origin(&self, old: &[u8]) -> Origin {
        match self.recogniser {
            Some(recogniser) => recogniser(old),
            None => Origin::ours_if(self.stamp.is_some_and(|stamp| stamp.is_intact(old))),
        }
    }

    /// Applies the rule without writing. `new` is what is to be written, if that is known yet.
    pub fn check(&self, new: Option<&[u8]>) -> Result<Loss, FileError> {
        let real = present_or_resolved(self.path);
        let old = read_existing(&real, self.path)?;
        if old.is_some() && old.as_deref() == new {
            return Ok(Loss::NoChange);
        }
        if self.inputs.is_some_and(|inputs| inputs.contains(&real)) {
            return Err(FileError::OutputIsInput { path: self.path.into() });
        }
        match old.map_or(Origin::Waysmith, |old| self.origin(&old)) {
            Origin::Waysmith => Ok(Loss::Nothing),
            _ if self.is_forced => Ok(Loss::Forced),
            Origin::EarlierRelease => Ok(Loss::EarlierRelease),
            Origin::Other(reason) => Err(FileError::refused(self.path, reason)),
        }
    }

    pub fn write(&self, bytes: &[u8]) -> Result<Option<Backup>, FileError> {
        let new = self.with_stamp(bytes);
        let lacks_only_stamp =
            || self.stamp.is_some() && matches!(self.check(Some(bytes)), Ok(Loss::NoChange));
        let loss = match self.check(Some(&new)) {
            Ok(Loss::NoChange) => return Ok(None),
            Err(_) if lacks_only_stamp() => Loss::Nothing,
            loss => loss?,
        };
        let backup = self.back_up(loss)?;
        replace(self.path, &new)?;
        Ok(backup)
    }

    /// Removes the file, if there is one, under the same rule.
    pub fn remove(&self) -> Result<Option<Backup>, FileError> {
        let backup = self.back_up(self.check(None)?)?;
        remove_if_there(self.path)
            .map_err(|error| FileError::Unremovable { path: self.path.into(), error })?;
        Ok(backup)
    }

    /// Copies the file to the first free name of `.bak`, `.bak2` and so on, if a backup is due.
    fn back_up(&self, loss: Loss) -> Result<Option<Backup>, FileError> {
        if loss != Loss::EarlierRelease && !self.always_backs_up {
            return Ok(None);
        }
        let Some(old) = existing(self.path)? else { return Ok(None) };
        let extensions = std::iter::once("bak".into()).chain((2u32..).map(|number| format!("bak{number}")));
        let mut names = extensions.map(|extension| self.path.with_added_extension(extension));
        let path = names.find(|name| resolved(name).symlink_metadata().is_err()).unwrap_or_default();
        replace(&path, &old)?;
        Ok(Some(Backup { path, loss }))
    }
}

/// Where a file of this path would be, with links followed, even if its folders do not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    soft_canonicalize::soft_canonicalize(path).unwrap_or_else(|_| path.into())
}

/// The contents of the file that an output would replace. An empty file, a device or a pipe counts as none.
pub fn existing(path: &Path) -> Result<Option<Vec<u8>>, FileError> {
    read_existing(&present_or_resolved(path), path)
}

fn present_or_resolved(path: &Path) -> PathBuf {
    if path.exists() { path.into() } else { resolved(path) }
}

/// `shown` is `real` as the user spelt it.
fn read_existing(real: &Path, shown: &Path) -> Result<Option<Vec<u8>>, FileError> {
    if !real.is_file() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    File::open(real)
        .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes))
        .map_err(|error| FileError::OldOutputUnreadable { path: shown.into(), error })?;
    Ok(if bytes.is_empty() { None } else { Some(bytes) })
}

fn replace(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    FileError::unless_real_path(path)?;
    // A device or a pipe must be written to, not replaced.
    let is_special = path.exists() && !path.is_file();
    let written = if is_special { fs::write(path, bytes) } else { write_atomically(&resolved(path), bytes) };
    written.map_err(|error| FileError::unwritable(path, error))
}

/// Writes without applying the rule. It is for files that have passed it, or that lie in a folder of Waysmith's own.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// Removes without applying the rule, like [`write_atomically`].
pub fn remove_if_there(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
