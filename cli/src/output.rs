//! Writing a command's results under the rule of [`OutputFile`], and telling the user of any backup.

use std::path::Path;
use std::sync::LazyLock;

use miette::{Result, miette};
use waysmith_files::{Backup, Inputs, Loss, OutputFile};

use crate::console;

/// The files that this run has read.
pub static INPUTS: LazyLock<Inputs> = LazyLock::new(Inputs::default);

pub fn to(path: &Path, is_forced: bool) -> OutputFile<'_> {
    OutputFile::new(path, is_forced, &INPUTS)
}

pub fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn write(output: OutputFile, bytes: &[u8]) -> Result<()> {
    mention_backup(output.path(), output.write(bytes)?);
    Ok(())
}

pub fn remove(output: OutputFile) -> Result<()> {
    mention_backup(output.path(), output.remove()?);
    Ok(())
}

pub fn mention_backup(path: &Path, backup: Option<Backup>) {
    let Some(Backup { path: copy, loss }) = backup else { return };
    let why =
        if loss == Loss::EarlierRelease { ", since version 0.1 left no way to tell an edit" } else { "" };
    console::say(&format!("note: kept the old {} as {}{why}", path.display(), copy.display()));
}

/// Refuses a path whose extension is that of another kind of file than the `expected` one.
pub fn check_extension(path: &Path, expected: &str, is_forced: bool) -> Result<()> {
    const KNOWN: [&str; 13] =
        ["bsp", "vmf", "toml", "json", "hulls", "way", "rcw", "nav", "smnav", "pddl", "png", "svg", "html"];
    let extension = path.extension().unwrap_or_default();
    let Some(given) = KNOWN.into_iter().find(|known| extension.eq_ignore_ascii_case(known)) else {
        return Ok(());
    };
    if given == expected || is_forced {
        return Ok(());
    }
    let hint = match given {
        "way" | "rcw" | "nav" | "smnav" => "; pack-export's --to says which pack is written",
        "png" | "svg" | "html" => "; level-view draws a level",
        _ => "",
    };
    let help = format!("end the name in .{expected}, or insist with --force{hint}");
    Err(miette!(help = help, "{}: what would be written is not a .{given} file", path.display()))
}
