//! The search paths in `gameinfo.txt`, and the folders in Garry's Mod's `mount.cfg`.

use std::path::Path;

use super::warning::GameWarning;
use crate::disk::read_up_to;
use crate::text::{KeyValues, text_of};

/// Limits the size of the game's and Steam's configuration files.
pub const MAX_CONFIG_BYTES: usize = 1 << 20;

/// Games have a few dozen. Each costs a look into a folder or two.
const MAX_SEARCH_PATHS: usize = 1024;

pub struct GameInfo {
    pub app: Option<u32>,
    pub search_paths: Vec<SearchPath>,
}

/// What a search path starts from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SearchRoot {
    /// The folder of `gameinfo.txt`.
    GameInfo,
    /// The install folder of the engine that runs the game.
    Engine,
    App(u32),
    Absolute,
}

pub struct SearchPath {
    /// In lower case.
    pub ids: Vec<String>,
    pub root: SearchRoot,
    /// From the root, with forward slashes.
    pub folder: String,
    pub target: MountTarget,
}

/// What is mounted of a search path's folder. Names are in lower case.
#[derive(PartialEq)]
pub enum MountTarget {
    Folder,
    /// An archive, by its name without `.vpk`.
    Archive(String),
    Wildcard(String),
}

impl GameInfo {
    pub fn read(file: &Path) -> Result<Self, GameWarning> {
        let unreadable = |cause: String| GameWarning::UnreadableList { file: file.to_owned(), cause };
        let text = read_text(file).map_err(unreadable)?;
        let root = KeyValues::parse_lenient(&text).map_err(unreadable)?;
        let file_system = root.child("FileSystem");
        let Some(list) = file_system.and_then(|block| block.child("SearchPaths")) else {
            return Err(unreadable("it has no FileSystem block with SearchPaths in it".into()));
        };
        if list.is_unclosed {
            return Err(unreadable("SearchPaths is never closed".into()));
        }
        if list.pairs.len() > MAX_SEARCH_PATHS {
            return Err(unreadable(format!("more than {MAX_SEARCH_PATHS} search paths")));
        }
        let mut search_paths = Vec::new();
        for (ids, location) in &list.pairs {
            let malformed = || unreadable(format!("the search path `{location}` has no valid app number"));
            search_paths.push(SearchPath::parse(ids, location).ok_or_else(malformed)?);
        }
        if !search_paths.iter().any(|path| path.has_id("game")) {
            return Err(unreadable("none of its SearchPaths has the id `game`".into()));
        }
        let app = file_system.and_then(|block| block.first("SteamAppId")?.trim().parse().ok());
        Ok(Self { app, search_paths })
    }
}

/// The folders that a `mount.cfg` lists, as they are written.
pub fn read_mount_cfg(file: &Path) -> Result<Vec<String>, GameWarning> {
    let unreadable = |cause: String| GameWarning::UnreadableList { file: file.to_owned(), cause };
    let text = read_text(file).map_err(unreadable)?;
    let list = KeyValues::parse_lenient(&text).map_err(unreadable)?;
    if list.is_unclosed {
        return Err(unreadable("its block is never closed".into()));
    }
    if list.pairs.len() > MAX_SEARCH_PATHS {
        return Err(unreadable(format!("more than {MAX_SEARCH_PATHS} folders")));
    }
    Ok(list
        .pairs
        .iter()
        .filter(|(_, folder)| !folder.is_empty())
        .map(|(_, folder)| (*folder).into())
        .collect())
}

fn read_text(file: &Path) -> Result<String, String> {
    let bytes = read_up_to(file, MAX_CONFIG_BYTES).map_err(|error| error.problem.to_string())?;
    Ok(text_of(&bytes).into_owned())
}

impl SearchPath {
    fn parse(ids: &str, location: &str) -> Option<Self> {
        let location = location.replace('\\', "/");
        let (root, path) = if let Some(path) = strip_prefix_ignoring_case(&location, "|gameinfo_path|") {
            (SearchRoot::GameInfo, path)
        } else if let Some(path) = strip_prefix_ignoring_case(&location, "|all_source_engine_paths|") {
            (SearchRoot::Engine, path)
        } else if let Some(rest) = strip_prefix_ignoring_case(&location, "|appid_") {
            let (app, path) = rest.split_once('|')?;
            (SearchRoot::App(app.parse().ok()?), path)
        } else if location.starts_with('/') || location.get(1..3) == Some(":/") {
            (SearchRoot::Absolute, &*location)
        } else {
            (SearchRoot::Engine, &*location)
        };
        let path = if root == SearchRoot::Absolute { path } else { path.trim_start_matches('/') };
        let path = path.trim_end_matches('/');

        let (parent, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let name = name.to_ascii_lowercase();
        let (folder, target) = if name.contains(['*', '?']) {
            (parent, MountTarget::Wildcard(name))
        } else if let Some(stem) = name.strip_suffix(".vpk") {
            (parent, MountTarget::Archive(stem.to_owned()))
        } else {
            (path, MountTarget::Folder)
        };
        let ids = ids.split('+').map(|id| id.trim().to_ascii_lowercase()).collect();
        Some(Self { ids, root, folder: folder.to_owned(), target })
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.ids.iter().any(|own| own == id)
    }

    /// Whether it is for add-ons, downloads or updates, which a sound installation may well lack.
    pub fn is_optional(&self) -> bool {
        let folder = self.folder.to_ascii_lowercase();
        let is_extra = |name: &str| ["custom", "download", "update"].contains(&name) || name.contains("_dlc");
        matches!(self.target, MountTarget::Wildcard(_))
            || self.has_id("download")
            || folder.split('/').any(is_extra)
    }
}

fn strip_prefix_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
