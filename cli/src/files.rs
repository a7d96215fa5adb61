//! Reading files within limits, and finding those that belong to a map.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use miette::{Report, Result, miette};

use crate::output;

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

/// The one place where people's text is decoded. It is UTF-8, or what its byte order mark says, since PowerShell's `>`
/// writes UTF-16. The mark is dropped, and the flag says whether any byte was no text.
fn decode_checked(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    (text, is_malformed)
}

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    decode_checked(bytes).0
}

/// The bytes for a new version of a text, with a byte order mark if the old one had one.
pub fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    [if Encoding::for_bom(old).is_some() { "\u{feff}" } else { "" }, text].concat().into_bytes()
}

/// Whether a file says this, whatever its line endings.
pub fn has_text(bytes: &[u8], text: &str) -> bool {
    decode(bytes).lines().eq(text.lines())
}

pub fn read_text(path: &Path, most_bytes: u64) -> Result<String> {
    let bytes = read_bytes(path, most_bytes)?;
    let (text, is_malformed) = decode_checked(&bytes);
    if is_malformed {
        let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).unwrap_or(0) + 1;
        return Err(miette!(help = "save it as UTF-8", "{}: line {line} is not UTF-8 text", path.display()));
    }
    Ok(text.into_owned())
}

/// For files that are ASCII but for their comments, whose encoding then does not matter.
pub fn read_ascii(path: &Path, most_bytes: u64) -> Result<String> {
    let text = decode(&read_bytes(path, most_bytes)?).into_owned();
    if text.contains('\0') {
        return Err(miette!(help = "save it as UTF-8", "{}: this is not UTF-8 text", path.display()));
    }
    Ok(text)
}

/// The file then counts as an input, which no output may replace.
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
    output::protect(path);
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
