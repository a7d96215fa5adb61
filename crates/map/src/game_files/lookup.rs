//! Looking up files among a game's mounts.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::folders::{GAME_INFO, absolute_forms, children, find_ignoring_case, is_game_folder, lower_name};
use super::mounts::{Mount, Mounts};
use super::warning::GameWarning;
use crate::Fgd;
use crate::disk::read_file;
use crate::text::text_of;

/// The folders and archives of an installed game.
#[derive(Default)]
pub struct GameFiles {
    mounts: Mounts,
    fgd: OnceLock<Arc<Fgd>>,
    /// A cache of folder listings, from each entry's name in lower case to its path.
    listings: Mutex<HashMap<PathBuf, HashMap<String, PathBuf>>>,
}

impl GameFiles {
    /// Follows the search paths in each folder's `gameinfo.txt`. A folder without one is searched with its
    /// `custom` and `download` content, and the game folders in or beside it.
    pub fn new(game_dirs: &[PathBuf]) -> Self {
        Self { mounts: Mounts::of(game_dirs), ..Self::default() }
    }

    /// The game folder that a map lies in: the one above its `maps`, `mapsrc` or `download/maps` folder.
    pub fn folder_of_map(map: &Path) -> Option<PathBuf> {
        absolute_forms(map).iter().find_map(|path| folder_above(path))
    }

    /// Whether a folder looks as if models or materials could be found in it.
    pub fn may_hold_content(dir: &Path) -> bool {
        Mounts::of(&[dir.to_owned()]).in_order.iter().any(|mount| match mount {
            Mount::Folder(folder) => has_loose_content(folder),
            Mount::Archive { .. } => true,
        })
    }

    /// Whether a game was found, with all that it builds on, so that its stock files can be expected.
    /// This reads the indexes of its archives.
    pub fn has_game(&self) -> bool {
        let is_usable = |mount: &Mount| match mount {
            Mount::Folder(_) => true,
            Mount::Archive { archive, is_add_on } => *is_add_on || archive.is_readable(),
        };
        let Mounts { has_game_folder, warnings, in_order, .. } = &self.mounts;
        *has_game_folder && warnings.is_empty() && in_order.iter().all(is_usable)
    }

    /// What could not be searched. This reads the index of every archive, but a damaged part of one
    /// only shows once a file was needed from it.
    pub fn warnings(&self) -> Vec<GameWarning> {
        let mut warnings = self.mounts.warnings.clone();
        for mount in &self.mounts.in_order {
            if let Mount::Archive { archive, .. } = mount {
                warnings.extend(archive.warnings());
            }
        }
        // Several search paths may need the same app, or the same depot.
        let mut messages = HashSet::new();
        warnings.retain(|warning| messages.insert(warning.to_string()));
        warnings
    }

    /// The FGD files in the game's folders, and in the `bin` folders in and beside them.
    pub fn fgd(&self) -> Arc<Fgd> {
        let read_all = || {
            let mut folders = BTreeSet::new();
            for mount in &self.mounts.in_order {
                let Mount::Folder(folder) = mount else { continue };
                let bins = folder.ancestors().take(2).filter_map(|folder| find_ignoring_case(folder, "bin"));
                folders.extend(bins.chain([folder.clone()]));
            }
            let files = folders
                .iter()
                .flat_map(|folder| children(folder))
                .filter(|it| lower_name(it).ends_with(".fgd"));
            let mut fgd = Fgd::default();
            for bytes in files.filter_map(|file| read_file(&file).ok()) {
                fgd.add(&text_of(&bytes));
            }
            Arc::new(fgd)
        };
        Arc::clone(self.fgd.get_or_init(read_all))
    }

    /// The folders in which the game keeps `.vmf` files.
    pub(crate) fn vmf_folders(&self) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for mount in &self.mounts.in_order {
            if let Mount::Folder(folder) = mount {
                found.extend(["maps", "mapsrc"].iter().filter_map(|name| find_ignoring_case(folder, name)));
            }
        }
        found
    }

    /// The bytes of a file whose path is in lower case with forward slashes. If its first copy cannot be
    /// read, no later one stands in, because that is not the one that the game uses.
    pub(crate) fn read(&self, path: &str) -> Option<Vec<u8>> {
        match self.mount_with(path)? {
            Mount::Folder(folder) => read_file(&self.loose_file(folder, path)?).ok(),
            Mount::Archive { archive, .. } => archive.read(path),
        }
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.mount_with(path).is_some()
    }

    fn mount_with(&self, path: &str) -> Option<&Mount> {
        self.mounts.in_order.iter().find(|mount| match mount {
            Mount::Folder(folder) => self.loose_file(folder, path).is_some(),
            Mount::Archive { archive, .. } => archive.has(path),
        })
    }

    /// Finds a file outside the archives. Each part must match a folder's listing, so a path from a map cannot lead
    /// out.
    fn loose_file(&self, folder: &Path, path: &str) -> Option<PathBuf> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        path.split('/').try_fold(folder.to_owned(), |folder, name| {
            let listing = listings.entry(folder).or_insert_with_key(|folder| {
                children(folder).into_iter().rev().map(|path| (lower_name(&path), path)).collect()
            });
            listing.get(name).cloned()
        })
    }
}

fn folder_above(map: &Path) -> Option<PathBuf> {
    let above_maps = map
        .ancestors()
        .skip(1)
        .filter(|folder| ["maps", "mapsrc"].contains(&lower_name(folder).as_str()))
        .filter_map(Path::parent);
    // The game folder is up to two levels higher for `custom/NAME/maps`.
    let candidates = Vec::from_iter(above_maps.flat_map(|folder| folder.ancestors().take(3)));
    // Archives alone are the weaker sign, because `custom` may hold some.
    let with_game_info = candidates.iter().find(|folder| find_ignoring_case(folder, GAME_INFO).is_some());
    if let Some(game) = with_game_info.or_else(|| candidates.iter().find(|folder| is_game_folder(folder))) {
        return Some(game.to_path_buf());
    }
    let unpacked = map.parent().filter(|folder| lower_name(folder) == "maps")?.parent()?;
    has_loose_content(unpacked).then(|| unpacked.to_owned())
}

fn has_loose_content(folder: &Path) -> bool {
    ["models", "materials"].iter().any(|name| find_ignoring_case(folder, name).is_some())
}
