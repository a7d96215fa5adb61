//! What `gameinfo.txt` says about where files are.

use std::path::Path;

use super::GameWarning;
use super::key_values::KeyValues;

/// Games have a few dozen. Each costs a look into a folder or two.
pub const MOST_SEARCH_PATHS: usize = 1024;

pub struct GameInfo {
    pub app: Option<u32>,
    pub search_paths: Vec<SearchPath>,
}

/// What a search path starts from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Root {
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
    pub root: Root,
    /// From the root, with forward slashes.
    pub folder: String,
    pub target: Target,
}

/// What is mounted of a search path's folder. Names are in lower case.
#[derive(PartialEq)]
pub enum Target {
    Folder,
    /// Its name, without `.vpk`.
    Archive(String),
    Wildcard(String),
}

impl GameInfo {
    pub fn read(file: &Path) -> Result<Self, GameWarning> {
        let unreadable = |cause: String| GameWarning::UnreadableList { file: file.to_owned(), cause };
        let root = KeyValues::read(file)?;
        let file_system = root.block("FileSystem");
        let Some(list) = file_system.and_then(|block| block.block("SearchPaths")) else {
            return Err(unreadable("it has no FileSystem block with SearchPaths in it".into()));
        };
        if !list.is_closed {
            return Err(unreadable("SearchPaths is never closed".into()));
        }
        if list.pairs.len() > MOST_SEARCH_PATHS {
            return Err(unreadable(format!("more than {MOST_SEARCH_PATHS} search paths")));
        }
        let mut search_paths = Vec::new();
        for (ids, location) in &list.pairs {
            let malformed = || unreadable(format!("the search path `{location}` has no valid app number"));
            search_paths.push(SearchPath::parse(ids, location).ok_or_else(malformed)?);
        }
        if !search_paths.iter().any(|path| path.has_id("game")) {
            return Err(unreadable("none of its SearchPaths has the id `game`".into()));
        }
        let app = file_system.and_then(|block| block.value("SteamAppId")?.trim().parse().ok());
        Ok(Self { app, search_paths })
    }
}

impl SearchPath {
    fn parse(ids: &str, location: &str) -> Option<Self> {
        let location = location.replace('\\', "/");
        let (root, path) = if let Some(path) = after(&location, "|gameinfo_path|") {
            (Root::GameInfo, path)
        } else if let Some(path) = after(&location, "|all_source_engine_paths|") {
            (Root::Engine, path)
        } else if let Some(rest) = after(&location, "|appid_") {
            let (app, path) = rest.split_once('|')?;
            (Root::App(app.parse().ok()?), path)
        } else if location.starts_with('/') || location.get(1..3) == Some(":/") {
            (Root::Absolute, &*location)
        } else {
            (Root::Engine, &*location)
        };
        let path = if root == Root::Absolute { path } else { path.trim_start_matches('/') };
        let path = path.trim_end_matches('/');

        let (parent, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let name = name.to_ascii_lowercase();
        let (folder, target) = if name.contains(['*', '?']) {
            (parent, Target::Wildcard(name))
        } else if let Some(stem) = name.strip_suffix(".vpk") {
            (parent, Target::Archive(stem.to_owned()))
        } else {
            (path, Target::Folder)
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
        matches!(self.target, Target::Wildcard(_))
            || self.has_id("download")
            || folder.split('/').any(is_extra)
    }
}

fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
