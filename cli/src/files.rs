//! Reading files within limits, and finding those that belong to a map.

use std::path::{Path, PathBuf};

use miette::{Report, Result, miette};

use crate::output::INPUTS;

pub const HULLS_EXTENSION: &str = "hulls";
pub const LEVEL_ENDING: &str = ".level.json";
/// Far above any real level file: that of a very large map takes a few megabytes.
pub const MOST_LEVEL_BYTES: u64 = 256 << 20;

pub fn is_level_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Names the file that an error is about.
pub fn about<T>(path: &Path, result: Result<T, impl Into<Report>>) -> Result<T> {
    result.map_err(|error| error.into().wrap_err(path.display().to_string()))
}

pub fn read_text(path: &Path, most_bytes: u64) -> Result<String> {
    Ok(INPUTS.read_text(path, most_bytes)?)
}

pub fn read_ascii(path: &Path, most_bytes: u64) -> Result<String> {
    Ok(INPUTS.read_ascii(path, most_bytes)?)
}

pub fn read_bytes(path: &Path, most_bytes: u64) -> Result<Vec<u8>> {
    Ok(INPUTS.read_bytes(path, most_bytes)?)
}

/// The file in the map's folder that has its name and this extension, in any letter case.
pub fn beside(map: &Path, extension: &str) -> Result<Option<PathBuf>> {
    let name = format!("{}.{extension}", name_of(map));
    let exact = map.with_file_name(&name);
    if exact.is_file() {
        return Ok(Some(exact));
    }
    let entries = map.with_file_name(".").read_dir().into_iter().flatten().flatten();
    let mut found: Vec<PathBuf> = entries
        .filter(|entry| entry.file_name().eq_ignore_ascii_case(&name) && entry.path().is_file())
        .map(|entry| map.with_file_name(entry.file_name()))
        .collect();
    found.sort();
    if let [one, other, ..] = found.as_slice() {
        let (one, other) = (one.display(), other.display());
        return Err(miette!(help = "remove or rename one", "{one} and {other} are both for the same map"));
    }
    Ok(found.pop())
}

/// The maps that have a file's name and folder, compiled ones first.
pub fn siblings(path: &Path) -> Vec<PathBuf> {
    ["bsp", "bsp.bz2", "vmf"].into_iter().filter_map(|ending| beside(path, ending).ok().flatten()).collect()
}

/// The name of the map that a file is, or was made from, going by its path.
pub fn name_of(path: &Path) -> String {
    waysmith_map::map_name(path).unwrap_or_else(|| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        stem[..stem.to_ascii_lowercase().trim_end_matches(".level").len()].to_owned()
    })
}
