//! `level-check.toml`: one file of rule levels and waivers for many maps.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use waysmith_check::{MapReport, Policy, PolicyFile};

use crate::config::MAX_TOML_BYTES;
use crate::error::Result;
use crate::loader::Loader;
use crate::paths::{maps_in, name_of};

const FILE_NAME: &str = "level-check.toml";

/// The `level-check.toml` files that apply to some maps. A [`Checker`](crate::Checker) finds them by itself.
pub struct PolicyFiles {
    by_path: BTreeMap<PathBuf, Policy>,
    /// The path of the file that applies to each map that has one.
    path_by_map: BTreeMap<PathBuf, PathBuf>,
}

impl PolicyFiles {
    /// Reads the `given` file for all maps, or else the nearest one above each map, up to the top of its repository.
    pub fn find(loader: &Loader, maps: &[PathBuf], given: Option<&Path>) -> Result<Self> {
        let mut path_by_map = BTreeMap::new();
        for map in maps {
            if let Some(path) = given.map(Path::to_owned).or_else(|| nearest(map)) {
                path_by_map.insert(map.clone(), path);
            }
        }
        let mut by_path = BTreeMap::new();
        for path in BTreeSet::from_iter(path_by_map.values()) {
            let text = loader.inputs().read_text(path, MAX_TOML_BYTES)?;
            let policy = PolicyFile::from_toml(&text)
                .and_then(|file| Policy::new(&file.rules, &file.waivers, path, &text))
                .map_err(|error| error.in_file(path, &text))?;
            by_path.insert(path.clone(), policy);
        }
        Ok(Self { by_path, path_by_map })
    }

    /// The policy for one of the maps, if a file applies to it.
    pub fn of(&self, map: &Path) -> Option<&Policy> {
        self.by_path.get(self.path_by_map.get(map)?)
    }

    /// Applies each file's waivers to the reports of its maps, and adds a finding for each waiver that is unused.
    pub(super) fn waive(&self, checked: &mut [(&Path, &mut MapReport)]) {
        for (path, policy) in &self.by_path {
            let mut covered = Vec::from_iter(
                checked.iter_mut().filter(|(map, _)| self.path_by_map.get(*map) == Some(path)),
            );
            let mut unused = BTreeSet::from_iter(0..policy.waiver_count());
            for (map, report) in &mut covered {
                for index in policy.waive(&name_of(map), report) {
                    unused.remove(&index);
                }
            }
            if !unused.is_empty() {
                // A waiver may be needed by a map that was not checked, so a run on a few maps stays quiet.
                for map in other_maps(path, covered.iter().map(|(map, _)| *map)) {
                    for index in policy.waivers_for(&name_of(&map)) {
                        unused.remove(&index);
                    }
                }
            }
            for index in unused {
                let is_for = |map: &Path| policy.waivers_for(&name_of(map)).any(|waiver| waiver == index);
                let position = covered.iter().position(|(map, _)| is_for(map)).unwrap_or(0);
                if let Some((_, report)) = covered.get_mut(position) {
                    report.findings.push(policy.unused(index));
                }
            }
        }
    }
}

/// The maps in a policy file's folder and below that are not among `checked`.
fn other_maps<'a>(policy_file: &Path, checked: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let checked = BTreeSet::from_iter(checked.filter_map(|map| map.canonicalize().ok()));
    let mut maps = maps_in(&policy_file.with_file_name(".")).files;
    maps.retain(|map| map.canonicalize().is_ok_and(|map| !checked.contains(&map)));
    maps
}

/// The path is relative to the current folder, if the file lies below that.
fn nearest(map: &Path) -> Option<PathBuf> {
    for folder in dunce::canonicalize(map.with_file_name(".")).ok()?.ancestors() {
        let file = folder.join(FILE_NAME);
        if file.is_file() {
            let here = dunce::canonicalize(".").ok();
            let relative = here.and_then(|here| file.strip_prefix(here).ok().map(Path::to_owned));
            return Some(relative.unwrap_or(file));
        }
        if folder.join(".git").exists() {
            break;
        }
    }
    None
}
