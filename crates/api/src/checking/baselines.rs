//! Earlier results to compare with, and which of them is for which map.

use std::path::{Path, PathBuf};

use waysmith_check::{Baseline, Visit};
use waysmith_map::{MapFile, map_name};

use super::checker::CheckOptions;
use crate::error::{Error, Result};
use crate::loader::{Loader, MAX_JSON_BYTES};
use crate::paths::{CONFIG_EXTENSION, beside, maps_in, name_of};
use crate::warning::Warning;

#[derive(Default)]
pub struct Baselines {
    maps: Vec<OldMap>,
    /// One map is compared with one other, whatever their names.
    is_pair: bool,
}

struct OldMap {
    path: PathBuf,
    /// Its part of a stored report. Without one, the map is checked when it is needed.
    stored: Option<Baseline>,
}

impl Baselines {
    /// `path` is a JSON report, a map or a folder of maps, and `checked` are the maps to be compared with it.
    pub fn read(loader: &Loader, path: &Path, checked: &[PathBuf]) -> Result<Self> {
        let is_report = map_name(path).is_none() && !path.is_dir();
        let maps = if is_report { read_report(loader, path)? } else { list_maps(path)? };
        let baselines = Self { is_pair: maps.len() == 1 && checked.len() == 1 && !path.is_dir(), maps };
        if checked.iter().all(|map| baselines.candidates(map).next().is_none()) {
            loader.warn(Warning::UnrelatedBaseline(path.into()));
        }
        Ok(baselines)
    }

    fn candidates(&self, map: &Path) -> impl Iterator<Item = &OldMap> {
        self.maps.iter().filter(|old| self.is_pair || name_of(&old.path).eq_ignore_ascii_case(&name_of(map)))
    }

    /// The baseline of the old map with the same name. Among several, the one whose path has the longest common ending.
    pub fn of(
        &self,
        loader: &Loader,
        map: &Path,
        options: &CheckOptions,
        visit: Option<&Visit>,
    ) -> Result<Option<Baseline>> {
        let common_ending = |old: &Path| {
            old.iter().rev().zip(map.iter().rev()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
        };
        let Some(old) = self.candidates(map).max_by_key(|old| common_ending(&old.path)) else {
            return Ok(None);
        };
        if let Some(stored) = &old.stored {
            return Ok(Some(stored.clone()));
        }
        // An old map that was saved without a `MAP.toml` is played with the files of the new one.
        let played_as = if beside(&old.path, CONFIG_EXTENSION)?.is_some() { &old.path } else { map };
        let loaded = loader.load_map(played_as, MapFile::read(&old.path)?)?;
        Ok(Some(Baseline::of(&loaded.findings(None, options, visit)?)))
    }
}

fn read_report(loader: &Loader, path: &Path) -> Result<Vec<OldMap>> {
    let text = loader.inputs().read_text(path, MAX_JSON_BYTES)?;
    let stored =
        Baseline::all_in(&text).map_err(|reason| Error::InvalidBaseline { path: path.into(), reason })?;
    let old_map =
        |stored: Baseline| OldMap { path: stored.path.replace('\\', "/").into(), stored: Some(stored) };
    Ok(stored.into_iter().map(old_map).collect())
}

fn list_maps(path: &Path) -> Result<Vec<OldMap>> {
    if !path.exists() {
        return Err(Error::MissingBaseline { path: path.into() });
    }
    let listing = maps_in(path);
    if let Some(error) = listing.errors.into_iter().next() {
        return Err(error);
    }
    Ok(listing.files.into_iter().map(|path| OldMap { path, stored: None }).collect())
}
