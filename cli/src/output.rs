//! Writing a command's results: to a file under the rule of [`Output`], or to standard output.

use std::path::Path;
use std::sync::LazyLock;

use miette::{Result, miette};
use waysmith_files::{Backup, Inputs, Loss, Output};

use crate::console;

/// The files that this run has read.
pub static INPUTS: LazyLock<Inputs> = LazyLock::new(Inputs::default);

pub fn to(path: &Path, is_forced: bool) -> Output<'_> {
    Output::new(path, is_forced, &INPUTS)
}

/// Writes, and tells the user of any backup.
pub fn write(output: Output, bytes: &[u8]) -> Result<()> {
    if let Some(backup) = output.write(bytes)? {
        mention_backup(output.path(), &backup);
    }
    Ok(())
}

/// Like [`write()`], but the path `-` stands for standard output.
pub fn write_or_print(output: Output, bytes: &[u8]) -> Result<()> {
    if output.path() == Path::new("-") {
        console::print(output.with_stamp(bytes))
    } else {
        write(output, bytes)
    }
}

/// Removes a file, if there is one, and tells the user of any backup.
pub fn remove(output: Output) -> Result<()> {
    if let Some(backup) = output.remove()? {
        mention_backup(output.path(), &backup);
    }
    Ok(())
}

fn mention_backup(path: &Path, backup: &Backup) {
    let why = if backup.loss == Loss::EarlierRelease {
        ", since version 0.1 left no way to tell an edit"
    } else {
        ""
    };
    console::say(&format!("note: kept the old {} as {}{why}", path.display(), backup.path.display()));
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
