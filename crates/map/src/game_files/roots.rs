//! The folders that search paths start from. The engine knows where it was started; here that is inferred.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::folders::{absolute_forms, canonical, lower_name, resolve};
use super::game_info::{GameInfo, SearchPath, SearchRoot};
use super::steam;
use super::warning::GameWarning;

pub struct SearchRoots {
    /// The folders to try for each root, in order.
    folders: HashMap<SearchRoot, Vec<PathBuf>>,
    pub warnings: Vec<GameWarning>,
}

impl SearchRoots {
    /// `given` are all the folders that the user gave, of which another may stand in for the base game.
    pub fn find(info: &GameInfo, file: &Path, game_dir: &Path, given: &[PathBuf]) -> Self {
        let finder = RootFinder::new(info, file, game_dir, given);
        let mut roots = Self { folders: HashMap::new(), warnings: Vec::new() };
        for path in info.search_paths.iter().filter(|path| path.has_id("game")) {
            roots.folders.entry(path.root).or_insert_with(|| match path.root {
                SearchRoot::GameInfo => finder.own.clone(),
                SearchRoot::Absolute => vec![PathBuf::new()],
                SearchRoot::Engine => finder.engine_folders(&mut roots.warnings),
                SearchRoot::App(app) => Vec::from_iter(finder.app_folder(app, &mut roots.warnings)),
            });
        }
        roots
    }

    /// The folder of a search path, if it exists.
    pub fn folder_of(&self, path: &SearchPath) -> Option<PathBuf> {
        let mut found = self.folders.get(&path.root)?.iter().filter_map(|root| resolve(root, &path.folder));
        found.find(|folder| folder.is_dir())
    }
}

struct RootFinder<'a> {
    info: &'a GameInfo,
    file: &'a Path,
    dir: &'a Path,
    /// The absolute forms of `dir`.
    own: Vec<PathBuf>,
    /// The folder above, which is the install folder of a game or a dedicated server.
    parents: Vec<PathBuf>,
    /// The other folders that were given, and those above them.
    others: Vec<PathBuf>,
}

impl<'a> RootFinder<'a> {
    fn new(info: &'a GameInfo, file: &'a Path, dir: &'a Path, given: &[PathBuf]) -> Self {
        let own = absolute_forms(dir);
        let mut parents = Vec::from_iter(own.iter().filter_map(|own| own.parent()).map(Path::to_owned));
        // What lies beside a mod there is only other mods.
        if parents.iter().any(|folder| lower_name(folder) == "sourcemods") {
            parents.clear();
        }
        let mut others = Vec::new();
        for other in given.iter().filter(|other| canonical(other) != canonical(dir)) {
            for other in absolute_forms(other) {
                others.extend(other.ancestors().take(2).map(Path::to_owned));
            }
        }
        Self { info, file, dir, own, parents, others }
    }

    fn engine_folders(&self, warnings: &mut Vec<GameWarning>) -> Vec<PathBuf> {
        let base = self.base_folders(SearchRoot::Engine);
        if let Some(install) = install_with(&self.parents, &base) {
            return vec![install];
        }
        if base.is_empty() && !self.parents.is_empty() {
            return self.parents.clone();
        }
        let in_steam = self.info.app.and_then(|app| steam::install_folder(app, self.dir));
        let Some(first) = base.first() else { return Vec::from_iter(in_steam) };
        let install = install_with(in_steam.as_slice(), &base).or_else(|| install_with(&self.others, &base));
        if install.is_none() {
            let file = self.file.to_owned();
            warnings.push(match self.info.app {
                Some(app) if in_steam.is_none() => GameWarning::AppNotInstalled { file, app },
                _ => GameWarning::BaseGameMissing { file, folder: first.to_string() },
            });
        }
        // A game that was copied out of its installation still names its own folder from above.
        self.parents.iter().cloned().chain(install).collect()
    }

    fn app_folder(&self, app: u32, warnings: &mut Vec<GameWarning>) -> Option<PathBuf> {
        let base = self.base_folders(SearchRoot::App(app));
        // A dedicated server has no Steam, and holds the folders of the app that the mod runs on.
        let server = if self.info.app == Some(app) { &self.parents[..] } else { &[] };
        let install = steam::install_folder(app, self.dir)
            .or_else(|| install_with(server, &base))
            .or_else(|| install_with(&self.others, &base));
        let file = self.file.to_owned();
        if install.is_none() {
            warnings.push(GameWarning::AppNotInstalled { file, app });
        } else if let Some(first) = base.first()
            && install_with(install.as_slice(), &base).is_none()
        {
            warnings.push(GameWarning::BaseGameMissing { file, folder: first.to_string() });
        }
        install
    }

    /// The folders of other games that are named from a root. An install folder is known by having one.
    fn base_folders(&self, root: SearchRoot) -> Vec<&'a str> {
        let is_of_another_game = |folder: &&str| {
            let Some(first) = folder.split('/').find(|part| !["", "."].contains(part)) else { return false };
            root != SearchRoot::Engine
                || !self.own.iter().any(|own| lower_name(own).eq_ignore_ascii_case(first))
        };
        let paths = self.info.search_paths.iter();
        let needed = paths.filter(|path| path.root == root && path.has_id("game") && !path.is_optional());
        needed.map(|path| path.folder.trim_end_matches('/')).filter(is_of_another_game).collect()
    }
}

/// The first of the install folders that has any of these folders in it.
fn install_with(installs: &[PathBuf], folders: &[&str]) -> Option<PathBuf> {
    installs.iter().find(|install| folders.iter().any(|folder| resolve(install, folder).is_some())).cloned()
}
