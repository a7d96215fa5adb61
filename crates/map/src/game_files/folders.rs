//! Looking into folders in any letter case, as the game does on every system.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

pub const GAME_INFO: &str = "gameinfo.txt";

/// Lists a folder in alphabetical order, ignoring letter case. An unreadable folder is empty.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| (lower_name(path), path.clone()));
    paths
}

pub fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// The entry of a folder with this name in any letter case.
pub fn find_ignoring_case(folder: &Path, name: &str) -> Option<PathBuf> {
    children(folder)
        .into_iter()
        .find(|path| path.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name)))
}

/// Resolves a path with forward slashes from `start`, ignoring letter case. `None` if nothing is there.
pub fn resolve(start: &Path, path: &str) -> Option<PathBuf> {
    let mut at = start.to_owned();
    for part in Path::new(path).components() {
        match part {
            Component::CurDir => {}
            // The engine removes `..` from the text, without regard to links.
            Component::ParentDir => _ = at.pop(),
            Component::Normal(name) if !at.join(name).exists() => {
                at = find_ignoring_case(&at, name.to_str()?)?;
            }
            part => at.push(part),
        }
    }
    Some(at)
}

/// The absolute path as given, and the one with its symbolic links resolved. Either may pass through a game's folder.
pub fn absolute_forms(path: &Path) -> Vec<PathBuf> {
    let as_given = std::path::absolute(path)
        .ok()
        .filter(|path| path.components().all(|part| part != Component::ParentDir));
    let mut paths = Vec::from_iter(as_given.into_iter().chain(path.canonicalize().ok()));
    paths.dedup();
    paths
}

/// The canonical path, or the given one if there is none.
pub fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Each `NAME_dir.vpk` and lone `NAME.vpk`, without the numbered parts of the former.
pub fn archives_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = children(folder);
    files.retain(|file| lower_name(file).ends_with(".vpk") && !file.is_dir());
    let names: HashSet<String> = files.iter().map(|file| lower_name(file)).collect();
    files.retain(|file| {
        let name = lower_name(file);
        let Some((stem, number)) = name.trim_end_matches(".vpk").rsplit_once('_') else { return true };
        number.parse::<u16>().is_err() || !names.contains(&format!("{stem}_dir.vpk"))
    });
    files
}

pub fn is_game_folder(folder: &Path) -> bool {
    let mut names = children(folder).into_iter().map(|path| lower_name(&path));
    names.any(|name| name == GAME_INFO || name.ends_with("_dir.vpk"))
}
