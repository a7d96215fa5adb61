//! `level-check.toml`: one file of rule levels and waivers for many maps.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use miette::Result;
use waysmith_check::{MapReport, Policy, PolicyFile};

use crate::author::{MOST_BYTES, in_place};
use crate::batch;
use crate::files::{name_of, read_text};

const FILE_NAME: &str = "level-check.toml";

pub struct SharedFiles {
    by_path: BTreeMap<PathBuf, Policy>,
    /// For each map that has one.
    of_map: BTreeMap<PathBuf, PathBuf>,
}

impl SharedFiles {
    pub fn find(maps: &[PathBuf], given: Option<&Path>) -> Result<Self> {
        let of_map = maps
            .iter()
            .filter_map(|map| Some((map.clone(), given.map(Path::to_owned).or_else(|| nearest(map))?)));
        let of_map = BTreeMap::from_iter(of_map);
        let read = |path: &PathBuf| {
            let text = read_text(path, MOST_BYTES)?;
            let policy = PolicyFile::from_toml(&text)
                .and_then(|file| Policy::new(&file.rules, &file.waivers, path, &text));
            Ok((path.clone(), policy.map_err(|mistake| in_place(path, &text, mistake))?))
        };
        let by_path = BTreeSet::from_iter(of_map.values()).into_iter().map(read).collect::<Result<_>>()?;
        Ok(Self { by_path, of_map })
    }

    pub fn of(&self, map: &Path) -> Option<&Policy> {
        self.by_path.get(self.of_map.get(map)?)
    }

    /// A waiver is unused only if every map that it is for has been checked, so that a run on a few stays quiet.
    pub fn waive(&self, checked: &mut [(&Path, &mut MapReport)]) {
        for (path, policy) in &self.by_path {
            let mut own =
                Vec::from_iter(checked.iter_mut().filter(|(map, _)| self.of_map.get(*map) == Some(path)));
            let used = own.iter_mut().flat_map(|(map, report)| policy.waive(&name_of(map), report));
            let mut unused = &BTreeSet::from_iter(0..policy.waiver_count()) - &BTreeSet::from_iter(used);
            if !unused.is_empty() {
                let done = BTreeSet::from_iter(own.iter().filter_map(|(map, _)| map.canonicalize().ok()));
                let all = batch::files_in(&path.with_file_name("."), false, &mut Vec::new());
                for other in all.iter().filter(|map| map.canonicalize().is_ok_and(|map| !done.contains(&map)))
                {
                    policy.waivers_for(&name_of(other)).for_each(|index| _ = unused.remove(&index));
                }
            }
            for index in unused {
                let home =
                    own.iter().position(|(map, _)| policy.waivers_for(&name_of(map)).any(|it| it == index));
                own.get_mut(home.unwrap_or(0))
                    .into_iter()
                    .for_each(|(_, report)| report.findings.push(policy.unused(index)));
            }
        }
    }
}

/// Above the map, up to the top of its repository. The path is from the current folder, if it lies below that.
fn nearest(map: &Path) -> Option<PathBuf> {
    let folder = dunce::canonicalize(map.with_file_name(".")).ok()?;
    let top =
        folder.ancestors().position(|folder| folder.join(".git").exists()).map_or(usize::MAX, |up| up + 1);
    let file =
        folder.ancestors().take(top).map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file())?;
    let here = dunce::canonicalize(".").ok();
    Some(here.and_then(|here| file.strip_prefix(here).ok().map(Path::to_owned)).unwrap_or(file))
}
