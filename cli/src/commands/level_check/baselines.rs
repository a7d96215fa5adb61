//! What `--baseline` names, and which part of it is for which map.

use std::path::{Path, PathBuf};
use std::time::Instant;

use miette::{Result, miette};
use waysmith_check::{Baseline, SearchBudget};
use waysmith_map::{MapFile, map_name};

use super::one_map::findings_of;
use crate::files::{MOST_LEVEL_BYTES, beside, name_of, read_text};
use crate::input::Reader;
use crate::{batch, console};

#[derive(Default)]
pub struct Baselines {
    /// Each with its result, if that has been stored.
    maps: Vec<(PathBuf, Option<Baseline>)>,
    /// One map is held against one other, whatever their names.
    is_pair: bool,
}

impl Baselines {
    pub fn read(path: Option<&Path>, checked: &[PathBuf]) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::default()) };
        let maps: Vec<_> = if map_name(path).is_none() && !path.is_dir() {
            let stored = Baseline::all_in(&read_text(path, MOST_LEVEL_BYTES)?).map_err(|fault| {
                let help = "write one with `level-check --format json`, or give the older map";
                miette!(help = help, "{}: this is no report of level-check: {fault}", path.display())
            })?;
            stored.into_iter().map(|map| (map.path.replace('\\', "/").into(), Some(map))).collect()
        } else {
            let mut problems = Vec::new();
            let maps = batch::files_in(path, false, &mut problems);
            problems.into_iter().try_for_each(Err)?;
            if !path.exists() {
                return Err(miette!(
                    help = "check the path",
                    "--baseline {}: there is no such file or folder",
                    path.display()
                ));
            }
            maps.into_iter().map(|map| (map, None)).collect()
        };
        let this = Self { is_pair: maps.len() == 1 && checked.len() == 1 && !path.is_dir(), maps };
        if checked.iter().all(|map| this.namesakes(map).next().is_none()) {
            console::say(&format!(
                "warning: {} has none of these maps, so every finding is new",
                path.display()
            ));
        }
        Ok(this)
    }

    fn namesakes(&self, map: &Path) -> impl Iterator<Item = &(PathBuf, Option<Baseline>)> {
        self.maps.iter().filter(|(old, _)| self.is_pair || name_of(old).eq_ignore_ascii_case(&name_of(map)))
    }

    /// Of the maps with the same name, the one whose path ends most alike. A map with none is all new.
    pub fn of(&self, map: &Path, reader: &Reader, effort: SearchBudget) -> Result<Option<Baseline>> {
        let likeness = |old: &Path| {
            old.iter().rev().zip(map.iter().rev()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
        };
        match self.namesakes(map).max_by_key(|(old, _)| likeness(old)) {
            Some((old, None)) => {
                // An older map that was saved by itself is played as the new one is.
                let settings = if beside(old, "toml")?.is_some() { old } else { map };
                let loaded = reader.load(settings, &MapFile::read(old)?, Instant::now())?;
                Ok(Some(Baseline::of(&findings_of(&loaded, None, effort)?)))
            }
            found => Ok(found.and_then(|(_, stored)| stored.clone())),
        }
    }
}
