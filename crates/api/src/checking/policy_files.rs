//! `level-check.toml`: one file of rule levels and waivers for many maps.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use waysmith_check::{Finding, Policy, PolicyFile};

use super::exclusions::is_excluded;
use crate::config::MAX_TOML_BYTES;
use crate::error::Result;
use crate::loader::Loader;
use crate::paths::{maps_in, name_of};

const FILE_NAME: &str = "level-check.toml";

/// The `level-check.toml` files that apply to some maps. A [`Checker`](crate::Checker) finds them by itself.
pub struct PolicyFiles {
    by_path: BTreeMap<PathBuf, Policy>,
    /// The `exclude` patterns of each file.
    exclusions: BTreeMap<PathBuf, Vec<String>>,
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
        let (mut by_path, mut exclusions) = (BTreeMap::new(), BTreeMap::new());
        for path in BTreeSet::from_iter(path_by_map.values()) {
            let text = loader.inputs().read_text(path, MAX_TOML_BYTES)?;
            let file = PolicyFile::from_toml(&text).map_err(|error| error.in_file(path, &text))?;
            let policy = Policy::new(&file.rules, &file.waivers, path, &text)
                .map_err(|error| error.in_file(path, &text))?;
            exclusions.insert(path.clone(), file.exclude);
            by_path.insert(path.clone(), policy);
        }
        Ok(Self { by_path, exclusions, path_by_map })
    }

    /// The policy for one of the maps, if a file applies to it.
    pub fn of(&self, map: &Path) -> Option<&Policy> {
        self.by_path.get(self.path_by_map.get(map)?)
    }

    /// Whether the file that applies to one of the maps excludes it.
    pub fn excludes(&self, map: &Path) -> bool {
        let Some(file) = self.path_by_map.get(map) else { return false };
        let folder = dunce::canonicalize(file.with_file_name(".")).unwrap_or_default();
        let map_folder = dunce::canonicalize(map.with_file_name(".")).unwrap_or_default();
        let relative = map_folder
            .strip_prefix(folder)
            .unwrap_or(Path::new(""))
            .join(map.file_name().unwrap_or_default());
        is_excluded(&self.exclusions[file], &relative)
    }

    /// A finding for each waiver that is unused, with the index of the map to report it for. `checked` has each map
    /// with the indices of the waivers that it uses.
    pub(super) fn unused_waivers(&self, checked: &[(&Path, &[usize])]) -> Vec<(usize, Finding)> {
        let mut findings = Vec::new();
        for (path, policy) in &self.by_path {
            let is_covered = |index: &usize| self.path_by_map.get(checked[*index].0) == Some(path);
            let covered = Vec::from_iter((0..checked.len()).filter(is_covered));
            let mut unused = BTreeSet::from_iter(0..policy.waiver_count());
            unused.retain(|waiver| covered.iter().all(|index| !checked[*index].1.contains(waiver)));
            if !unused.is_empty() {
                // A waiver may be needed by a map that was not checked, so a run on a few maps stays quiet.
                for map in other_maps(path, covered.iter().map(|index| checked[*index].0)) {
                    for index in policy.waivers_for(&name_of(&map)) {
                        unused.remove(&index);
                    }
                }
            }
            for waiver in unused {
                let is_for = |index: &&usize| {
                    policy.waivers_for(&name_of(checked[**index].0)).any(|own| own == waiver)
                };
                findings.extend(
                    covered
                        .iter()
                        .find(is_for)
                        .or(covered.first())
                        .map(|index| (*index, policy.unused(waiver))),
                );
            }
        }
        findings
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
