//! How a map's files are named, and finding them on disk.
//!
//! Everything that belongs to the map `NAME.bsp`, `NAME.bsp.bz2` or `NAME.vmf` lies beside it: `NAME.toml`,
//! `NAME.hulls` and `NAME.level.json`. Names are matched in any letter case.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use waysmith_map::{MapFile, is_vmf, map_name};

use crate::error::{Error, Result};

/// The extension of a map's configuration, `MAP.toml`.
pub const CONFIG_EXTENSION: &str = "toml";
/// The extension of a map's saved prop hulls.
pub const HULLS_EXTENSION: &str = "hulls";
/// The extension of a level file.
pub const LEVEL_EXTENSION: &str = "level.json";

/// Whether a path is to be opened as a level file, which any `.json` is.
pub fn is_level_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Whether a path is that of a map packed for download, a `.bz2`.
pub fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bz2"))
}

/// The name of the map that a file is or belongs to, going by its path.
pub fn name_of(path: &Path) -> String {
    map_name(path).unwrap_or_else(|| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        stem[..stem.to_ascii_lowercase().trim_end_matches(".level").len()].to_owned()
    })
}

/// The file in a map's folder that has the map's name and this extension, if there is one.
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
    if let [first, second, ..] = found.as_slice() {
        return Err(Error::AmbiguousFiles(first.clone(), second.clone()));
    }
    Ok(found.pop())
}

/// The maps that have a file's name and folder, compiled ones first.
pub fn maps_beside(path: &Path) -> Vec<PathBuf> {
    let extensions = ["bsp", "bsp.bz2", "vmf"];
    extensions.into_iter().filter_map(|extension| beside(path, extension).ok().flatten()).collect()
}

/// The result of searching a folder. An error in one part does not hide the files of the others.
#[derive(Debug, Default)]
pub struct Listing {
    /// The files, in the order of their names.
    pub files: Vec<PathBuf>,
    /// What could not be searched, or that nothing was found.
    pub errors: Vec<Error>,
}

/// The maps in a folder and below it, without instances and prefabs. Any other path stands for itself.
pub fn maps_in(path: &Path) -> Listing {
    search(path, |file| map_name(file).is_some())
}

/// Like [`maps_in`], with level files too.
pub fn maps_and_levels_in(path: &Path) -> Listing {
    let ending = format!(".{LEVEL_EXTENSION}");
    search(path, |file| map_name(file).is_some() || lower_case_name(file).ends_with(&ending))
}

fn lower_case_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn search(path: &Path, is_wanted: impl Fn(&Path) -> bool) -> Listing {
    let mut listing = Listing::default();
    if !path.is_dir() {
        listing.files.push(path.into());
        return listing;
    }
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) => {
                // macOS leaves `._NAME` files of metadata beside files on other file systems.
                let is_metadata = lower_case_name(entry.path()).starts_with("._");
                if !entry.file_type().is_dir() && !is_metadata && is_wanted(entry.path()) {
                    listing.files.push(entry.into_path());
                }
            }
            Err(error) => listing.errors.push(Error::UnreadableFolder(error.to_string())),
        }
    }
    remove_instances(path, &mut listing.files);
    if listing.files.is_empty() {
        listing.errors.push(Error::NoMaps { path: path.into() });
    }
    listing
}

/// Removes each `.vmf` that another one includes. Of those in which no player starts, it also removes the prefabs,
/// the spare instances that lie beside used ones, and those in a folder named `instances` or `prefabs`.
fn remove_instances(folder: &Path, files: &mut Vec<PathBuf>) {
    let sources = files.iter().filter(|file| is_vmf(file));
    let sources = BTreeMap::from_iter(
        sources.filter_map(|file| Some((file.clone(), MapFile::read(file).ok()?.inclusion()))),
    );
    let included = BTreeSet::from_iter(sources.values().flat_map(|source| &source.instances));
    let with_maps = sources
        .iter()
        .filter(|(_, source)| source.has_start)
        .filter_map(|(file, _)| file.canonicalize().ok());
    let map_folders =
        BTreeSet::from_iter(with_maps.filter(|it| !included.contains(it)).map(|it| it.with_file_name("")));
    let instance_folders = BTreeSet::from_iter(included.iter().map(|file| file.with_file_name("")));
    let is_instance = |file: &PathBuf| {
        let (Some(source), Ok(resolved)) = (sources.get(file), file.canonicalize()) else { return false };
        let own_folder = resolved.with_file_name("");
        let mut folders = file.strip_prefix(folder).unwrap_or(file).iter();
        let is_spare = (instance_folders.contains(&own_folder) && !map_folders.contains(&own_folder))
            || folders
                .any(|name| name.eq_ignore_ascii_case("instances") || name.eq_ignore_ascii_case("prefabs"));
        included.contains(&resolved) || (!source.has_start && (source.is_part || is_spare))
    };
    files.retain(|file| !is_instance(file));
}
