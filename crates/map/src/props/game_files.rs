//! Finding a file the way the game does: in its folders, then in its VPK archives.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use vpk::VPK;

use crate::file::read_file;

/// The folders and archives of an installed game.
#[derive(Default)]
pub struct GameFiles {
    folders: Vec<PathBuf>,
    /// Opened on first use, because a map without solid props needs none.
    archives: OnceLock<Vec<VPK>>,
    /// The entries of each folder that was looked into, by their names in lower case.
    listings: Mutex<HashMap<PathBuf, HashMap<OsString, PathBuf>>>,
}

impl GameFiles {
    /// Searches each folder, its `custom` and `download` content, and the game folders in and
    /// beside it, such as `hl2` beside `hl2mp`.
    pub fn new(game_dirs: &[PathBuf]) -> Self {
        let mut folders = Vec::new();
        for dir in game_dirs {
            let custom = find_ignoring_case(dir, "custom");
            folders.extend(custom.iter().flat_map(|custom| children(custom)).filter(|child| child.is_dir()));
            folders.extend(custom);
            folders.push(dir.clone());
            folders.extend(find_ignoring_case(dir, "download"));
            let neighbours = if is_game_folder(dir) { children(&dir.join("..")) } else { children(dir) };
            let name = dir.canonicalize().ok().and_then(|dir| dir.file_name().map(ToOwned::to_owned));
            let is_other_game = |other: &PathBuf| {
                is_game_folder(other) && !(is_game_folder(dir) && other.file_name() == name.as_deref())
            };
            folders.extend(neighbours.into_iter().filter(is_other_game));
        }
        Self { folders, ..Self::default() }
    }

    /// The game folder that a map lies in: the one above its `maps`, `mapsrc` or `download/maps` folder.
    pub fn folder_of_map(map: &Path) -> Option<PathBuf> {
        // Either the path as given or the one that its links lead to may pass through the game.
        let as_given = std::path::absolute(map)
            .ok()
            .filter(|path| path.components().all(|part| part != Component::ParentDir));
        as_given.into_iter().chain(map.canonicalize().ok()).find_map(|path| Self::folder_above(&path))
    }

    /// Whether a folder looks as if models or materials could be found in it.
    pub fn may_hold_content(dir: &Path) -> bool {
        let holds = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
            is_archive_index(path) || name == "models" || name == "materials"
        };
        Self::new(&[dir.to_owned()]).folders.iter().any(|folder| children(folder).iter().any(holds))
    }

    fn folder_above(map: &Path) -> Option<PathBuf> {
        let is_named =
            |path: &Path, name| path.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name));

        let above_maps = map
            .ancestors()
            .skip(1)
            .filter(|folder| is_named(folder, "maps") || is_named(folder, "mapsrc"))
            .filter_map(Path::parent);
        // The game folder is up to two levels higher for `custom/NAME/maps`.
        let game =
            above_maps.flat_map(|folder| folder.ancestors().take(3)).find(|folder| is_game_folder(folder));
        let has_content = |folder: &&Path| {
            ["models", "materials"].iter().any(|name| find_ignoring_case(folder, name).is_some())
        };
        let unpacked = map.parent().filter(|folder| is_named(folder, "maps")).and_then(Path::parent);
        game.or(unpacked.filter(has_content)).map(Path::to_owned)
    }

    /// The folders in which the game keeps Hammer sources.
    pub(crate) fn source_folders(&self) -> Vec<PathBuf> {
        let inside = |folder: &PathBuf| ["maps", "mapsrc"].map(|name| find_ignoring_case(folder, name));
        self.folders.iter().flat_map(inside).flatten().collect()
    }

    /// Whether any of the folders is a game's own, and so can be expected to have its stock files.
    pub fn has_game(&self) -> bool {
        self.folders.iter().any(|folder| is_game_folder(folder))
    }

    /// The bytes of a file whose path is in lower case with forward slashes.
    pub(crate) fn read(&self, path: &str) -> Option<Vec<u8>> {
        if let Some(file) = self.loose(path) {
            return read_file(&file).ok();
        }
        self.archives().iter().find_map(|archive| Some(archive.tree.get(path)?.get().ok()?.into_owned()))
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.archives().iter().any(|archive| archive.tree.contains_key(path)) || self.loose(path).is_some()
    }

    /// Each part must match a folder's listing, so a path from a map cannot lead out of it.
    fn loose(&self, path: &str) -> Option<PathBuf> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let mut entry = |folder: PathBuf, name: &str| {
            let listing = listings.entry(folder).or_insert_with_key(|folder| {
                let name = |path: &Path| path.file_name().unwrap_or_default().to_ascii_lowercase();
                children(folder).into_iter().rev().map(|path| (name(&path), path)).collect()
            });
            listing.get(OsStr::new(name)).cloned()
        };
        self.folders.iter().find_map(|folder| path.split('/').try_fold(folder.clone(), &mut entry))
    }

    fn archives(&self) -> &[VPK] {
        self.archives.get_or_init(|| {
            let files = self.folders.iter().flat_map(|folder| children(folder));
            files.filter(|file| is_archive_index(file)).filter_map(|file| vpk::from_path(file).ok()).collect()
        })
    }
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The entry of a folder with this name in any letter case.
pub(crate) fn find_ignoring_case(folder: &Path, name: &str) -> Option<PathBuf> {
    children(folder)
        .into_iter()
        .find(|path| path.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name)))
}

/// True for `NAME_dir.vpk` and a lone `NAME.vpk`, but not for the numbered parts.
fn is_archive_index(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    name.strip_suffix(".vpk").is_some_and(|stem| {
        stem.rsplit_once('_').is_none_or(|(_, part)| part.len() != 3 || part.parse::<u16>().is_err())
    })
}

fn is_game_folder(folder: &Path) -> bool {
    let marks_a_game = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        name == "gameinfo.txt" || name.ends_with("_dir.vpk")
    };
    children(folder).iter().any(marks_a_game)
}
