//! Writing files so that nothing is lost: never half a file, and never over someone's work.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use miette::{Report, Result, miette};

use crate::console;
use crate::files::MOST_LEVEL_BYTES;

/// What is at the path already, unless that is nothing worth keeping.
pub fn existing(path: &Path) -> Result<Option<Vec<u8>>> {
    if !path.is_file() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_LEVEL_BYTES).read_to_end(&mut bytes));
    read.map_err(|error| {
        miette!(help = "check its permissions", "{}: exists, but cannot be read: {error}", path.display())
    })?;
    Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
}

pub fn refusal(path: &Path, what_it_is: &str) -> Report {
    miette!(help = "choose another path, or replace it with --force", "{}: {what_it_is}", path.display())
}

/// Refuses to replace a file that holds anything but these bytes.
pub fn check_same(path: &Path, bytes: &[u8], what_it_is: &str, is_forced: bool) -> Result<()> {
    if !is_forced && existing(path)?.is_some_and(|old| old != bytes) {
        return Err(refusal(path, what_it_is));
    }
    Ok(())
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

/// `-` stands for standard output.
pub fn write_or_print(path: &Path, bytes: &[u8]) -> Result<()> {
    if path == Path::new("-") { console::print(bytes) } else { write(path, bytes) }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.starts_with("-") {
        return Err(miette!(help = "name a file or a folder", "-: this cannot go to standard output"));
    }
    let help = "check that the folder can be written to and that the disk has room";
    try_write(path, bytes)
        .map_err(|error| miette!(help = help, "{}: cannot be written: {error}", path.display()))
}

fn try_write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A device or a pipe must be written to, not replaced.
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    // Likewise a link is followed.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    fs::create_dir_all(path.parent().unwrap_or(&path))?;
    let mut file = AtomicWriteFile::open(&path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// It need not be there.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(miette!(help = "check its permissions", "{}: cannot be removed: {error}", path.display()))
        }
        _ => Ok(()),
    }
}
