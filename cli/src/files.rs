//! Reading files within limits, and finding those that belong to a map.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use miette::{Report, Result, miette};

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

fn not_utf8(path: &Path) -> Report {
    miette!(help = "save it as UTF-8", "{}: this is not UTF-8 text", path.display())
}

/// In UTF-8, or in what its byte order mark says, since PowerShell's `>` writes UTF-16.
pub fn read_text(path: &Path, most_bytes: u64) -> Result<String> {
    match UTF_8.decode(&read_bytes(path, most_bytes)?) {
        (text, _, false) => Ok(text.into_owned()),
        (.., true) => Err(not_utf8(path)),
    }
}

/// For a file that is edited, and must otherwise stay the same to the byte.
pub fn read_utf8(path: &Path, most_bytes: u64) -> Result<String> {
    String::from_utf8(read_bytes(path, most_bytes)?).map_err(|_| not_utf8(path))
}

/// For files that are ASCII but for their comments, whose encoding then does not matter.
pub fn read_ascii(path: &Path, most_bytes: u64) -> Result<String> {
    let text = UTF_8.decode(&read_bytes(path, most_bytes)?).0.into_owned();
    if text.contains('\0') { Err(not_utf8(path)) } else { Ok(text) }
}

pub fn read_bytes(path: &Path, most_bytes: u64) -> Result<Vec<u8>> {
    let unreadable = |error| {
        miette!(help = "check the path and its permissions", "{}: cannot be read: {error}", path.display())
    };
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > most_bytes {
        let help = "check that this is the file that you meant";
        return Err(miette!(
            help = help,
            "{}: more than {} MB is too large for its kind",
            path.display(),
            most_bytes >> 20
        ));
    }
    let mut bytes = Vec::new();
    file.take(most_bytes).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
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
